#include "core/stages/exposure.h"

#include "core/color/portable_math.h"
#include "core/math/exposure.h"
#include "core/stages/chain/chain.h"

namespace isolume {
namespace {

// Each sampled pixel adds at most 256, and the sum has to fit 31 bits.
constexpr size_t kMostMeteredPixels = size_t{1} << 21;

ImageId add_histogram(const Exposure& exposure, Chain& chain) {
  const ImageId color = chain.color();
  const Shape shape = chain.color_shape();
  const bool spot = exposure.metering == "spot";
  const auto row_stride = static_cast<int>((shape.pixels() - 1) / kMostMeteredPixels + 1);
  const scalar::HistogramConstants constants{
      .luminance = constant(luminance_weights(chain.tag().space.primaries)),
      .step_x = constant(2.0 / shape.width),
      .origin_x = constant(1.0 / shape.width - 1),
      .step_y = constant(2.0 / shape.height),
      .origin_y = constant(1.0 / shape.height - 1),
      // The spot is a quarter of the frame across, or wide enough to hold a pixel.
      .falloff = constant(spot ? std::min(16.0, std::min(shape.width, shape.height) * 0.4)
                          : exposure.metering == "center" ? 1
                                                          : 0),
      .least_weight = spot ? 0.0F : 1.0F,
      .ignored_up_to = exposure.ignore_black ? 0.0F : -0x1p33F,
      .row_stride = row_stride};
  const int side = scalar::kHistogramGroupSide;
  return chain.add(
      "histogram",
      {.kernel = {"exposure", "exposure_histogram"},
       .constants = constants,
       .source = color,
       .gather_groups = {{ceil_divide(shape.width, side), ceil_divide(shape.height, side * row_stride)}}},
      {scalar::kHistogramBins, 1, 1, Format::uint32});
}

}  // namespace

ISOLUME_DEFINE_STAGE(Exposure, ISOLUME_EXPOSURE_SETTINGS, "exposure",
                     "Scales scene light: by stops, as a physical camera would, or from a meter.")

void Exposure::prepare(std::string_view name) const {
  if (aperture.has_value() != shutter.has_value() || (!aperture && iso != Exposure{}.iso)) {
    fail("{}: a physical camera needs both aperture and shutter", name);
  }
  if (aperture && mode == "auto") fail("{}: mode auto and a physical camera exclude each other", name);
  if (low_percentile >= high_percentile) fail("{0}.low_percentile must be below {0}.high_percentile", name);
  if (min_ev > max_ev) fail("{0}.min_ev must not be above {0}.max_ev", name);
}

void Exposure::expand(Chain& chain) const {
  chain.require_scene_light();
  if (mode == "manual") {
    double gain = portable::exp2(ev);
    // Saturation-based speed (ISO 12232): the sensor is full at 1.2 * 2^EV100 cd/m2.
    if (aperture && shutter) gain /= 1.2 * *aperture * *aperture / *shutter * 100 / iso;
    chain.apply("", {.kernel = {"exposure", "expose"}, .constants = scalar::GainConstants{constant(gain)}});
    return;
  }
  const scalar::MeterConstants constants{constant(low_percentile / 100),
                                         constant(high_percentile / 100),
                                         constant(portable::log2(key)),
                                         constant(min_ev),
                                         constant(max_ev),
                                         constant(ev)};
  const ImageId histogram = add_histogram(*this, chain);
  const ImageId meter = chain.add_report(
      "meter", {.kernel = {"exposure", "exposure_meter"}, .constants = constants, .reads = {histogram}},
      {1, 1, 3});
  chain.apply("", {.kernel = {"exposure", "expose_metered"}, .reads = {meter}});
}

std::vector<Stage> Exposure::samples() {
  return {Exposure{.ev = 0.5, .mode = "auto"}, Exposure{.aperture = 2.8, .shutter = 0.5, .iso = 400}};
}

}  // namespace isolume
