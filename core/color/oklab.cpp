#include "core/color/oklab.h"

#include <algorithm>

#include "core/color/portable_math.h"

namespace isolume {
namespace {

Vector3 each(Vector3 values, double (*function)(double)) {
  std::ranges::transform(values, values.begin(), function);
  return values;
}

}  // namespace

Vector3 srgb_to_oklab(const Vector3& srgb) {
  const Vector3 light =
      each(srgb, [](double v) { return v <= 0.04045 ? v / 12.92 : portable::pow((v + 0.055) / 1.055, 2.4); });
  return kConeRootsToOklab * each(kRec709ToLms * light, portable::cbrt);
}

Vector3 oklab_to_linear(const Vector3& lab) {
  static const Matrix3 to_roots = inverse(kConeRootsToOklab);
  static const Matrix3 to_rgb = inverse(kRec709ToLms);
  return to_rgb * each(to_roots * lab, [](double root) { return root * root * root; });
}

Vector3 oklab_to_srgb(const Vector3& lab) {
  return each(oklab_to_linear(lab), [](double v) {
    // The round trip leaves a residue of about 1e-15 where a channel was 0.
    if (v < 1e-12) return 0.0;
    return v <= 0.0031308 ? v * 12.92 : std::min(1.055 * portable::pow(v, 1 / 2.4) - 0.055, 1.0);
  });
}

}  // namespace isolume
