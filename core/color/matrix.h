// Colour matrices in float64, on the host. Row-major, acting on column vectors. The sums are written out, so
// that their order, and with it every bit of a constant, is the same in every build.
#pragma once

#include <array>

#include "core/color/space.h"

namespace isolume {

using Vector3 = std::array<double, 3>;

struct Matrix3 {
  std::array<Vector3, 3> rows{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

Vector3 operator*(const Matrix3& matrix, const Vector3& vector);
Matrix3 operator*(const Matrix3& left, const Matrix3& right);
Matrix3 diagonal(const Vector3& scale);
double determinant(const Matrix3& matrix);
Matrix3 inverse(const Matrix3& matrix);

// Linear RGB to XYZ relative to the primaries' own white, whose Y is 1.
Matrix3 rgb_to_xyz(const Primaries& primaries);
Vector3 luminance_weights(const Primaries& primaries);
// The Bradford transform of XYZ from one white (x, y) to another.
Matrix3 bradford(const std::array<double, 2>& from, const std::array<double, 2>& to);
// Linear RGB to linear RGB. White maps to white through Bradford; to or from XYZ nothing is adapted.
Matrix3 rgb_to_rgb(const Primaries& from, const Primaries& to);

}  // namespace isolume
