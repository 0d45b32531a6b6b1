// PROGRAM is the pass's registers, and a statement for each operation of core/shader/custom/operation.h.
// VARIANT: the image has alpha.
#ifndef CUSTOM_MACROS
#define CUSTOM_MACROS
#define channel_0(p) p.color.r
#define channel_1(p) p.color.g
#define channel_2(p) p.color.b
#define channel_3(p) p.alpha
#define op_constant(index, part) K.words[index].part
#define op_color(channel) bits_of(channel(p))
#define op_column() uint(at.x)
#define op_row() uint(at.y)
#define op_load(image, channel, x, y) bits_of(channel(load(image, ivec2(x, y))))
#define op_lookup(first, index) MEMBER(STEP, _table)[first + index]
#define op_output(channel, value) channel(result) = real_from_bits(value)
#endif

#ifdef TABLE_WORDS
const uint MEMBER(STEP, _table)[] = uint[](TABLE_WORDS);
#endif

rgba STEP(rgba p, ivec2 at) {
#ifdef COUNTER
  // Once a pixel has used up the loop budget the run has failed, and the rest need not wait for theirs.
  if (cell(COUNTER, 0) != 0u) return p;
#endif
  rgba result = p;
  uint fault = 0u;
  PROGRAM
#ifdef COUNTER
  if (fault != 0u) atomicOr(cell(COUNTER, 0), 1u);
#endif
  return make_rgba(result.color, VARIANT != 0 ? settle(result.alpha) : p.alpha);
}
