// The passes between colour spaces.
#pragma once

#include "core/color/matrix.h"
#include "core/graph/graph.h"
#include "core/math/transfer.h"

namespace isolume {

inline constexpr double kPqPeakNits = 10000;
inline constexpr double kHlgPeakNits = 1000;

Pass matrix_pass(const Matrix3& matrix);
// An SDR curve clips to 0..1, or to +-64 if `extended`. `transfer` is not linear.
Pass encode_pass(Transfer transfer, double white_nits, bool extended);
Pass decode_pass(Transfer transfer, double white_nits);

// Moves colours into the gamut of `primaries`, with channels from 0 to `ceiling`.
Pass gamut_pass(const Primaries& primaries, double ceiling, double knee);

scalar::PowerCurve power_encoding(Transfer transfer, bool extended);
scalar::PowerCurve power_decoding(Transfer transfer);
scalar::LogCurve log_encoding(Transfer transfer);
scalar::LogCurve log_decoding(Transfer transfer);

}  // namespace isolume
