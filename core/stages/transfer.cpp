#include "core/stages/transfer.h"

#include "core/color/oklab.h"
#include "core/color/portable_math.h"
#include "core/math/convert.h"
#include "core/stages/chain/chain.h"

namespace isolume {
namespace {

// signal = slope * light under `cut`, else gain * light^exponent - (gain - 1).
struct PowerLaw {
  double cut, slope, gain, exponent;
  double at(double light) const { return gain * portable::pow(light, exponent) - (gain - 1); }
};

PowerLaw power_law(Transfer transfer) {
  switch (transfer) {
    case Transfer::srgb:
      return {0.0031308, 12.92, 1.055, 1 / 2.4};
    case Transfer::bt709:
      return {0.018, 4.5, 1.099, 0.45};
    case Transfer::bt1886:
      return {0, 0, 1, 1 / 2.4};
    case Transfer::gamma22:
      return {0, 0, 1, 1 / 2.2};
    default:
      return {0, 0, 1, 1 / 2.6};
  }
}

// As scalar::LogCurve, but with the base-10 logarithm of the makers' white papers.
struct LogLaw {
  double cut, slope, offset, gain, bias, log10_gain, log_offset;
  double log2_gain() const { return log10_gain / portable::log2(10); }
};

LogLaw log_law(Transfer transfer) {
  switch (transfer) {
    case Transfer::slog3:
      return {0.01125,     (171.2102946929 - 95) / 0.01125 / 1023,
              95.0 / 1023, 1 / 0.19,
              0.01 / 0.19, 261.5 / 1023,
              420.0 / 1023};
    case Transfer::vlog:
      return {0.01, 5.6, 0.125, 1, 0.00873, 0.241514, 0.598206};
    case Transfer::logc3:  // at EI 800
      return {0.010591, 5.367655, 0.092809, 5.555556, 0.052272, 0.247190, 0.385537};
    case Transfer::flog:
      return {0.00089, 8.735631, 0.092864, 0.555556, 0.009468, 0.344676, 0.790453};
    case Transfer::dlog:
      return {0.0078, 6.025, 0.0929, 0.9892, 0.0108, 0.256663, 0.584555};
    default:  // ACEScct, Academy S-2016-001
      return {0.0078125, 10.5402377416545,           0.0729055341958355, 1,
              0,         portable::log2(10) / 17.52, 9.72 / 17.52};
  }
}

scalar::OklabConstants oklab_constants(const Primaries& primaries) {
  const Matrix3 to_lms = kRec709ToLms * rgb_to_rgb(primaries, {});
  return {constant(to_lms), constant(inverse(to_lms)), constant(kConeRootsToOklab),
          constant(inverse(kConeRootsToOklab))};
}

// Some curves jump at their cut, so each float has to fall on the side that its real value does.
float cut_constant(double cut) {
  const float nearest = constant(cut);
  return nearest < cut ? std::nextafter(nearest, 1.0F) : nearest;
}

Pass transfer_pass(const char* kernel, Constants constants = {}) {
  return {.kernel = {"transfer", kernel}, .constants = std::move(constants)};
}

}  // namespace

scalar::PowerCurve power_encoding(Transfer transfer, bool extended) {
  const PowerLaw law = power_law(transfer);
  const float high = extended ? 64 : 1;
  return {cut_constant(law.cut),
          constant(law.slope),
          constant(law.gain),
          constant(law.exponent),
          extended ? -high : 0,
          high,
          high};
}

scalar::PowerCurve power_decoding(Transfer transfer) {
  const PowerLaw law = power_law(transfer);
  const double cut = transfer == Transfer::srgb ? 0.04045 : law.at(law.cut);
  return {cut_constant(cut), constant(law.slope == 0 ? 0 : 1 / law.slope), constant(1 / law.gain),
          constant(1 / law.exponent)};
}

scalar::LogCurve log_encoding(Transfer transfer) {
  const LogLaw law = log_law(transfer);
  return {cut_constant(law.cut), constant(law.slope),       constant(law.offset),    constant(law.gain),
          constant(law.bias),    constant(law.log2_gain()), constant(law.log_offset)};
}

scalar::LogCurve log_decoding(Transfer transfer) {
  const LogLaw law = log_law(transfer);
  // Where the two parts do not quite meet, the makers switch at the log part's value.
  const double cut = law.log2_gain() * portable::log2(law.cut * law.gain + law.bias) + law.log_offset;
  return {cut_constant(cut),  constant(1 / law.slope),       constant(law.offset),    constant(1 / law.gain),
          constant(law.bias), constant(1 / law.log2_gain()), constant(law.log_offset)};
}

Pass matrix_pass(const Matrix3& matrix) {
  return transfer_pass("apply_matrix", scalar::MatrixConstants{constant(matrix)});
}

Pass encode_pass(Transfer transfer, double white_nits, bool extended) {
  switch (transfer) {
    case Transfer::srgb:
      return transfer_pass("encode_srgb", power_encoding(transfer, extended));
    case Transfer::pq:
      return transfer_pass("encode_pq", scalar::PeakScale{constant(white_nits / kPqPeakNits)});
    case Transfer::hlg:
      return transfer_pass("encode_hlg", scalar::PeakScale{constant(white_nits / kHlgPeakNits)});
    case Transfer::hlg_scene:
      return transfer_pass("encode_hlg_scene");
    case Transfer::oklab:
      return {.kernel = {"convert", "encode_oklab"}, .constants = oklab_constants({})};
    default:
      return is_log(transfer) ? transfer_pass("encode_log", log_encoding(transfer))
                              : transfer_pass("encode_power", power_encoding(transfer, extended));
  }
}

Pass decode_pass(Transfer transfer, double white_nits) {
  switch (transfer) {
    case Transfer::pq:
      return transfer_pass("decode_pq", scalar::PeakScale{constant(kPqPeakNits / white_nits)});
    case Transfer::hlg:
      return transfer_pass("decode_hlg", scalar::PeakScale{constant(kHlgPeakNits / white_nits)});
    case Transfer::hlg_scene:
      return transfer_pass("decode_hlg_scene");
    case Transfer::oklab:
      return {.kernel = {"convert", "decode_oklab"}, .constants = oklab_constants({})};
    default:
      return is_log(transfer) ? transfer_pass("decode_log", log_decoding(transfer))
                              : transfer_pass("decode_power", power_decoding(transfer));
  }
}

Pass gamut_pass(const Primaries& primaries, double ceiling, double knee) {
  scalar::OklabConstants constants = oklab_constants(primaries);
  constants.ceiling = constant(ceiling);
  constants.ceiling_lightness = constant(portable::cbrt(ceiling));
  constants.knee = constant(knee);
  constants.search_end = constant(1 / knee);
  return {.kernel = {"convert", "compress_gamut"}, .constants = constants, .costly = true};
}

}  // namespace isolume
