// Interprets a custom pass's program. Each operation runs over a whole tile before the next starts, so
// finding out what to do costs little beside doing it.
#include "reference/lanes/tile.h"

namespace isolume::ISOLUME_LANES {

// What only a custom pass does to lanes.
LANE_FN word operator<<(word a, word count) { return word(a.values << count.values); }
LANE_FN word operator>>(word a, word count) { return word(a.values >> count.values); }
LANE_FN integer operator>>(integer a, integer count) { return integer(a.values >> count.values); }
LANE_FN word operator/(word a, word b) { return word(a.values / b.values); }

}  // namespace isolume::ISOLUME_LANES

#include "core/shader/custom/operation.h"

namespace isolume::ISOLUME_LANES {
namespace {

using custom::Op;
using custom::Operation;

// The words of a register, one group of lanes after another. A uniform one has a single group, and step 0.
struct Register {
  uint32_t* words;
  int step;

  LANE_FN word next() {
    const word value = word::load(words);
    words += step;
    return value;
  }
};

template <word (*Function)(word)>
[[gnu::noinline]] KERNEL_FN void run_unary(uint32_t* target, int count, Register a) {
#pragma GCC unroll 2
  for (int i = 0; i < count; i += kLanes) Function(a.next()).store(target + i);
}

template <word (*Function)(word, word)>
[[gnu::noinline]] KERNEL_FN void run_binary(uint32_t* target, int count, Register a, Register b) {
#pragma GCC unroll 2
  for (int i = 0; i < count; i += kLanes) Function(a.next(), b.next()).store(target + i);
}

template <word (*Function)(word, word, word)>
[[gnu::noinline]] KERNEL_FN void run_ternary(uint32_t* target, int count, Register a, Register b,
                                             Register c) {
#pragma GCC unroll 2
  for (int i = 0; i < count; i += kLanes) Function(a.next(), b.next(), c.next()).store(target + i);
}

// Most loads are of neighbours in one row, and need no gather.
KERNEL_FN void run_load(uint32_t* target, int count, Register xs, Register ys, const Surface& image,
                        int channel) {
  if (channel >= (image.channels == 1 ? 3 : image.channels)) {
    for (int i = 0; i < count; i += kLanes) bits_of(channel == 3 ? 1.0F : 0.0F).store(target + i);
    return;
  }
  const float* const values = plane_row(image, 0, image.channels == 1 ? 0 : channel);
  const ptrdiff_t stride = image.row_bytes / 4;
  const integer last_x = image.width - 1, last_y = image.height - 1;
  for (int i = 0; i < count; i += kLanes) {
    const integer x = min(max(integer(xs.next()), integer(0)), last_x),
                  y = min(max(integer(ys.next()), integer(0)), last_y);
    real loaded;
    if (lane_bits(x - lane_index() != x.values[0] || y != y.values[0]) == 0) {
      loaded = real::load(values + y.values[0] * stride + x.values[0]);
    } else {
      for (int lane = 0; lane < kLanes; ++lane)
        loaded.values[lane] = values[y.values[lane] * stride + x.values[lane]];
    }
    bits_of(loaded).store(target + i);
  }
}

// Runs the program on as many pixels at a time as its registers leave room for.
class Interpreter {
 public:
  Interpreter(Tile& tile, const PassCall& call)
      : tile_(tile), call_(call), uniforms_(call.program.uniform_registers) {
    const int varying = call.program.registers - uniforms_;
    const int room = (custom::kMostRegisters - uniforms_) / (varying > 0 ? varying : 1) * kWidestLanes;
    width_ = room < kTileWidth ? room : kTileWidth;
  }

  void run() {
    for (first_ = 0; first_ < tile_.count; first_ += width_) {
      count_ = tile_.count - first_ < width_ ? tile_.count - first_ : width_;
      for (int index = 0; index < call_.program.operation_count; ++index) {
        const Operation& operation = call_.program.operations[index];
        if (operation.op == Op::repeat) {
          index = static_cast<int>(operation.number) - 1;
        } else if (operation.op != Op::loop) {
          prefetch();
          execute(operation);
        } else if (!holds_anywhere(at(operation.operands[0]))) {
          index = static_cast<int>(operation.number);
        }
      }
    }
  }

 private:
  static constexpr int kWidestLanes = 16;

  LANE_FN Register at(int number) {
    if (number < uniforms_) return {words_ + ptrdiff_t{number} * kWidestLanes, 0};
    return {words_ + ptrdiff_t{uniforms_} * kWidestLanes + ptrdiff_t{number - uniforms_} * width_, kLanes};
  }

  LANE_FN void prefetch() {
    for (int line = 0; line < 4 && tile_.ahead < tile_.ahead_end; ++line, tile_.ahead += 64) {
      __builtin_prefetch(tile_.ahead, 0, 2);
    }
  }

  // Lanes past the last pixel have no say.
  KERNEL_FN bool holds_anywhere(Register truth) const {
    for (int i = 0; i < count_; i += kLanes) {
      if (lane_bits(truth.next() != 0U && lane_index() < count_ - i) != 0) return true;
    }
    return false;
  }

  KERNEL_FN void execute(const Operation& operation) {
    const auto operand = [&](int index) { return at(operation.operands[index]); };
    const auto number = static_cast<int>(operation.number);
    if (operation.op == Op::fault) {
      if (call_.counter && holds_anywhere(operand(0))) __atomic_store_n(call_.counter, 1, __ATOMIC_RELAXED);
      return;
    }
    if (operation.op == Op::output) {
      if (number == 3 && call_.variant == 0) return;
      Register a = operand(0);
      float* const channel = plane(tile_, number) + first_;
      for (int i = 0, count = count_; i < count; i += kLanes)
        settle(real_from_bits(a.next())).store(channel + i);
      return;
    }
    uint32_t* const target = at(operation.target).words;
    const int count = operation.target < uniforms_ ? 1 : count_;
    const auto fill = [&](auto value_at) {
      for (int i = 0; i < count; i += kLanes) value_at(i).store(target + i);
    };
    switch (operation.op) {
#define ISOLUME_UNARY(name, result) \
  case Op::name:                    \
    return run_unary<op_##name>(target, count, operand(0));
#define ISOLUME_BINARY(name, result) \
  case Op::name:                     \
    return run_binary<op_##name>(target, count, operand(0), operand(1));
      CUSTOM_OPERATIONS(ISOLUME_UNARY, ISOLUME_BINARY, ISOLUME_UNARY, ISOLUME_BINARY)
#undef ISOLUME_UNARY
#undef ISOLUME_BINARY
      case Op::literal:
        return word(operation.number).store(target);
      case Op::constant:
        return word(static_cast<const uint32_t*>(call_.constants)[number]).store(target);
      case Op::row:
        return word(static_cast<uint32_t>(tile_.y)).store(target);
      case Op::column:
        return fill([x = tile_.x + first_](int i) { return word(lane_index() + (x + i)); });
      case Op::color:
        return fill([channel = plane(tile_, number) + first_](int i) { return word::load(channel + i); });
      case Op::load:
        return run_load(target, count, operand(0), operand(1), call_.reads[number / 4], number % 4);
      case Op::lookup:
        return fill([table = call_.program.table + number, a = operand(0)](int) mutable {
          word entries = a.next();
          for (int lane = 0; lane < kLanes; ++lane) entries.values[lane] = table[entries.values[lane]];
          return entries;
        });
      case Op::select:
        return run_ternary<op_select>(target, count, operand(0), operand(1), operand(2));
      case Op::multiply_add:
        return run_ternary<op_multiply_add>(target, count, operand(0), operand(1), operand(2));
      case Op::clamp:
        return run_ternary<op_clamp>(target, count, operand(0), operand(1), operand(2));
      case Op::copy:
        return fill([a = operand(0)](int) mutable { return a.next(); });
      default:
        return;
    }
  }

  alignas(64) uint32_t words_[custom::kMostRegisters * kWidestLanes];
  Tile& tile_;
  const PassCall& call_;
  int uniforms_, width_, first_ = 0, count_ = 0;
};

void run_program(Tile& tile, const PassCall& call) {
  // Once a pixel has used up the loop budget the run has failed, and the rest need not wait for theirs.
  if (call.counter && __atomic_load_n(call.counter, __ATOMIC_RELAXED) != 0) return;
  Interpreter(tile, call).run();
}

}  // namespace

const KernelEntry* custom_kernels() {
  static constexpr KernelEntry kKernels[]{
      {"custom", run_program, nullptr},
      {},
  };
  return kKernels;
}

}  // namespace isolume::ISOLUME_LANES
