#include "core/stages/gamut.h"

#include "core/stages/transfer.h"

namespace isolume {

void compress_gamut(Chain& chain, const Primaries& primaries, double knee, bool sdr_output) {
  chain.convert({Transfer::linear, primaries});
  const bool sdr = sdr_output || (chain.tag().light == Light::display && !chain.tag().hdr);
  const double ceiling = sdr ? 1 : chain.peak_nits() > 0 ? chain.peak_nits() / chain.white_nits() : 0x1p32;
  chain.apply("gamut", gamut_pass(primaries, ceiling, knee));
}

}  // namespace isolume
