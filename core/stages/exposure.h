#pragma once

#include "core/stages/chain/stage.h"

namespace isolume {

// clang-format off
#define ISOLUME_EXPOSURE_SETTINGS(SETTING) \
  SETTING(double, ev, 0, between(-32, 32), "stops", "Gain, on top of a physical or automatic exposure.") \
  SETTING(std::string, mode, "manual", one_of("manual auto"), "", "auto meters the frame, on the device.") \
  SETTING(std::optional<double>, aperture, {}, between(0.5, 128), "f-number", "With shutter: a physical camera, for a frame in cd/m2.") \
  SETTING(std::optional<double>, shutter, {}, between(1e-6, 3600), "seconds", "Exposure time of the physical camera.") \
  SETTING(double, iso, 100, between(1, 1e7), "", "Sensitivity of the physical camera.") \
  SETTING(std::string, metering, "average", one_of("average center spot"), "", "How auto weights the pixels.") \
  SETTING(double, low_percentile, 50, between(0, 100), "%", "auto ignores pixels darker than this.") \
  SETTING(double, high_percentile, 95, between(0, 100), "%", "auto ignores pixels brighter than this.") \
  SETTING(bool, ignore_black, true, unlimited(), "", "auto ignores pixels that are exactly black, such as an empty background.") \
  SETTING(double, key, 0.18, between(0.001, 100), "", "What auto brings the geometric mean of the rest to.") \
  SETTING(double, min_ev, -16, between(-20, 20), "stops", "The least gain that auto may choose.") \
  SETTING(double, max_ev, 16, between(-20, 20), "stops", "The most gain that auto may choose.")
// clang-format on

struct Exposure {
  ISOLUME_STAGE(ISOLUME_EXPOSURE_SETTINGS);
  void prepare(std::string_view name) const;
  static std::vector<Stage> samples();
};

}  // namespace isolume
