#pragma once

#include "core/stages/chain/stage.h"

namespace isolume {

// clang-format off
#define ISOLUME_ENCODE_SETTINGS(SETTING) \
  SETTING(std::string, transfer, "srgb", one_of("srgb bt709 bt1886 gamma22 gamma26 pq hlg hlg_scene acescct slog3 vlog logc3 flog dlog linear"), "", "The output's curve.") \
  SETTING(std::optional<std::string>, primaries, {}, unlimited(), "", "The output's primaries. If not set: the transfer's usual ones (Rec.2020 for pq and hlg), Rec.709 for an SDR curve, and for linear those that the light is in.") \
  SETTING(int, bits, 8, between(8, 32), "", "8 gives uint8, 9 to 16 full-range codes in uint16, 32 float32.") \
  SETTING(std::optional<std::string>, format, {}, one_of("float32 half rgb9e5 r11g11b10"), "", "A float format, in place of bits.") \
  SETTING(std::string, dither, "auto", one_of("auto none bayer noise blue_noise"), "", "Added after the curve and seeded by the frame's index; none rounds to nearest. auto is blue_noise, but none after a colour map or for integer input that keeps its encoding and depth.") \
  SETTING(std::string, gamut, "clip", one_of("clip compress"), "", "compress brings colours into the gamut at constant OKLab lightness and hue.") \
  SETTING(double, gamut_knee, 1, between(0.5, 1), "", "The share of the gamut's chroma that compress leaves alone.") \
  SETTING(std::optional<double>, white_nits, {}, between(10, 10000), "nits", "The luminance of 1.0 in HDR, one value for the whole pipeline; 203 if no stage sets it.")
// clang-format on

struct Encode {
  ISOLUME_STAGE(ISOLUME_ENCODE_SETTINGS);
  void prepare(std::string_view name) const;
  static std::vector<Stage> samples();
};

}  // namespace isolume
