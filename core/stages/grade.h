#pragma once

#include "core/stages/chain/stage.h"

namespace isolume {

// clang-format off
#define ISOLUME_GRADE_SETTINGS(SETTING) \
  SETTING(double, temperature, 6500, between(2500, 15000), "K", "The light to correct for; higher makes the picture warmer.") \
  SETTING(double, tint, 0, between(-1, 1), "", "From green to magenta; 1 is a Duv of 0.01.") \
  SETTING(Numbers, mixer, {}, list_of(9, -8, 8), "", "A 3x3 channel mixer; a row for each output channel.") \
  SETTING(double, shadows, 0, between(-2, 2), "stops", "Gain that fades in over the four stops below middle grey.") \
  SETTING(double, highlights, 0, between(-2, 2), "stops", "Gain that fades in over the four stops above middle grey.") \
  SETTING(double, contrast, 1, between(0.1, 4), "", "Slope in log space about middle grey (0.18).") \
  SETTING(Rgb, lift, kZeros, between(-1, 1), "", "Moves the signal's 0 and leaves its 1. The signal is that of space: in log, small values go far.") \
  SETTING(Rgb, gamma, kOnes, between(0.1, 10), "", "Above 1 brightens the mid-tones.") \
  SETTING(Rgb, gain, kOnes, between(0, 16), "", "Multiplies the signal. In ACEScct 1.1 is about a stop at white; use Exposure for a linear gain.") \
  SETTING(Rgb, slope, kOnes, between(0, 16), "", "ASC CDL slope.") \
  SETTING(Rgb, offset, kZeros, between(-4, 4), "", "ASC CDL offset.") \
  SETTING(Rgb, power, kOnes, between(0.1, 10), "", "ASC CDL power.") \
  SETTING(double, cdl_saturation, 1, between(0, 4), "", "ASC CDL saturation.") \
  SETTING(double, saturation, 1, between(0, 4), "", "About luminance, in linear light.") \
  SETTING(double, vibrance, 0, between(-1, 1), "", "Saturation that spares colours which are saturated already.") \
  SETTING(std::string, space, "auto", one_of("auto srgb acescct linear"), "", "The curve under lift, gamma, gain and the CDL. auto: acescct on scene light, srgb on display light, linear when called alone.")
// clang-format on

struct Grade {
  ISOLUME_STAGE(ISOLUME_GRADE_SETTINGS);
  static std::vector<Stage> samples();
};

}  // namespace isolume
