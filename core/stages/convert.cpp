#include "core/stages/convert.h"

#include "core/stages/gamut.h"

namespace isolume {

ISOLUME_DEFINE_STAGE(Convert, ISOLUME_CONVERT_SETTINGS, "convert", "Converts to another colour space.")

void Convert::prepare(std::string_view /*name*/) const {
  for (const std::string& space : {to, source.value_or(to)}) parse_space(space, Transfer::linear);
}

void Convert::expand(Chain& chain) const {
  if (source) {
    ColorTag tag = tag_for(parse_space(*source, Transfer::linear));
    tag.alpha = chain.tag().alpha;
    chain.retag(tag);
  }
  const ColorSpace target = parse_space(to, Transfer::linear);
  const bool sdr = is_sdr_display(target.transfer);
  if (sdr && !chain.alone()) chain.require_sdr(to, "tonemap it first");
  if (target.transfer == Transfer::oklab || target.primaries == parse_primaries("xyz")) chain.may_add_color();
  if (gamut == "compress") compress_gamut(chain, target.primaries, gamut_knee, sdr);
  chain.convert(target);
}

std::vector<Stage> Convert::samples() {
  return {Convert{.to = "acescg"}, Convert{.to = "oklab"}, Convert{.to = "rec2020", .source = "oklab"},
          Convert{.to = "srgb", .source = "rec2020", .gamut = "compress", .gamut_knee = 0.8}};
}

}  // namespace isolume
