#include "core/stages/decode.h"

#include "core/stages/chain/chain.h"

namespace isolume {

ISOLUME_DEFINE_STAGE(Decode, ISOLUME_DECODE_SETTINGS, "decode", "Turns an encoded signal into linear light.")

void Decode::prepare(std::string_view /*name*/) const {
  if (primaries) parse_primaries(*primaries);
}

void Decode::expand(Chain& chain) const {
  if (bits && chain.frame().tag.bits != 0) chain.set_code_bits(*bits);
  const Transfer curve = parse_transfer(transfer);
  const Primaries own =
      primaries ? parse_primaries(*primaries) : usual_primaries(curve).value_or(chain.tag().space.primaries);
  ColorTag tag = tag_for({curve, own});
  tag.alpha = chain.tag().alpha;
  chain.retag(tag);
  chain.convert({Transfer::linear, own});
}

std::vector<Stage> Decode::samples() { return {Decode{}, Decode{.transfer = "pq", .white_nits = 100}}; }

}  // namespace isolume
