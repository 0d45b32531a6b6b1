#include "core/color/matrix.h"

namespace isolume {
namespace {

Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot(const Vector3& a, const Vector3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Vector3 xyz_of_white(const std::array<double, 2>& xy) {
  return {xy[0] / xy[1], 1, (1 - xy[0] - xy[1]) / xy[1]};
}

std::array<double, 2> white_of(const Primaries& primaries) { return {primaries.xy[6], primaries.xy[7]}; }

}  // namespace

Vector3 operator*(const Matrix3& matrix, const Vector3& vector) {
  return {dot(matrix.rows[0], vector), dot(matrix.rows[1], vector), dot(matrix.rows[2], vector)};
}

Matrix3 operator*(const Matrix3& left, const Matrix3& right) {
  Matrix3 product;
  for (size_t column = 0; column < 3; ++column) {
    const Vector3 mapped =
        left * Vector3{right.rows[0][column], right.rows[1][column], right.rows[2][column]};
    for (size_t row = 0; row < 3; ++row) product.rows[row][column] = mapped[row];
  }
  return product;
}

Matrix3 diagonal(const Vector3& scale) { return {{{{scale[0], 0, 0}, {0, scale[1], 0}, {0, 0, scale[2]}}}}; }

double determinant(const Matrix3& matrix) {
  return dot(matrix.rows[0], cross(matrix.rows[1], matrix.rows[2]));
}

Matrix3 inverse(const Matrix3& matrix) {
  const double scale = determinant(matrix);
  Matrix3 result;
  for (size_t column = 0; column < 3; ++column) {
    const Vector3 cofactors = cross(matrix.rows[(column + 1) % 3], matrix.rows[(column + 2) % 3]);
    for (size_t row = 0; row < 3; ++row) result.rows[row][column] = cofactors[row] / scale;
  }
  return result;
}

// SMPTE RP 177.
Matrix3 rgb_to_xyz(const Primaries& primaries) {
  const auto& p = primaries.xy;
  const Matrix3 chromaticities{
      {{{p[0], p[2], p[4]}, {p[1], p[3], p[5]}, {1 - p[0] - p[1], 1 - p[2] - p[3], 1 - p[4] - p[5]}}}};
  return chromaticities * diagonal(inverse(chromaticities) * xyz_of_white(white_of(primaries)));
}

Vector3 luminance_weights(const Primaries& primaries) { return rgb_to_xyz(primaries).rows[1]; }

Matrix3 bradford(const std::array<double, 2>& from, const std::array<double, 2>& to) {
  if (from == to) return {};
  const Matrix3 cones{{{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}}};
  const Vector3 source = cones * xyz_of_white(from);
  const Vector3 target = cones * xyz_of_white(to);
  return inverse(cones) * diagonal({target[0] / source[0], target[1] / source[1], target[2] / source[2]}) *
         cones;
}

Matrix3 rgb_to_rgb(const Primaries& from, const Primaries& to) {
  if (from == to) return {};
  const Primaries xyz = parse_primaries("xyz");
  const Matrix3 adapt = from == xyz || to == xyz ? Matrix3{} : bradford(white_of(from), white_of(to));
  return inverse(rgb_to_xyz(to)) * adapt * rgb_to_xyz(from);
}

}  // namespace isolume
