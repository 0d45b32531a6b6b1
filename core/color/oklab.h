// OKLab (Ottosson 2020) in float64, with his matrices for linear sRGB.
#pragma once

#include "core/color/matrix.h"

namespace isolume {

inline constexpr Matrix3 kRec709ToLms{{{{0.4122214708, 0.5363325363, 0.0514459929},
                                        {0.2119034982, 0.6806995451, 0.1073969566},
                                        {0.0883024619, 0.2817188376, 0.6299787005}}}};

inline constexpr Matrix3 kConeRootsToOklab{{{{0.2104542553, 0.7936177850, -0.0040720468},
                                             {1.9779984951, -2.4285922050, 0.4505937099},
                                             {0.0259040371, 0.7827717662, -0.8086757660}}}};

Vector3 oklab_to_linear(const Vector3& lab);  // Rec.709

// From and to sRGB-encoded Rec.709. The way back clips to 0..1.
Vector3 srgb_to_oklab(const Vector3& srgb);
Vector3 oklab_to_srgb(const Vector3& lab);

}  // namespace isolume
