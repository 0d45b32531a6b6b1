#pragma once

#include "core/stages/chain/chain.h"

namespace isolume {

// Converts to linear light in `primaries` and compresses into their gamut: channels from 0 up to 1 if
// `sdr_output` or the light is SDR, up to the display's peak if that is known, and otherwise without a top.
void compress_gamut(Chain& chain, const Primaries& primaries, double knee, bool sdr_output);

}  // namespace isolume
