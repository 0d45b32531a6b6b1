#include "core/color/portable_math.h"

#include <cmath>
#include <numbers>

namespace isolume::portable {
namespace {

using std::numbers::pi;

// x + s x^3/3 + s^2 x^5/5 + ...: atanh for s = 1, atan for s = -1. |x| <= 0.2.
double odd_series(double x, double sign) {
  double sum = 0;
  for (int n = 21; n > 0; n -= 2) sum = 1.0 / n + sign * x * x * sum;
  return x * sum;
}

}  // namespace

double exp2(double x) {
  const double whole = std::floor(x + 0.5);
  const double rest = (x - whole) * std::numbers::ln2;
  double sum = 1;
  for (int n = 13; n > 0; --n) sum = 1 + sum * (rest / n);
  return std::ldexp(sum, static_cast<int>(whole));
}

double log2(double x) {
  int exponent = 0;
  double mantissa = std::frexp(x, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  return exponent + 2 * std::numbers::log2e * odd_series((mantissa - 1) / (mantissa + 1), 1);
}

double pow(double x, double y) { return x > 0 ? exp2(y * log2(x)) : 0; }

double cbrt(double x) { return std::copysign(pow(std::abs(x), 1.0 / 3), x); }

double sin(double radians) {
  const double x = radians - 2 * pi * std::floor(radians / (2 * pi) + 0.5);
  double sum = 1;
  for (int n = 31; n > 1; n -= 2) sum = 1 - sum * x * x / (n * (n - 1));
  return x * sum;
}

double cos(double radians) { return sin(radians + pi / 2); }

double atan2(double y, double x) {
  if (y == 0) return x < 0 ? pi : 0;
  // Adding its length to x halves a vector's angle.
  for (int halvings = 0; halvings < 4; ++halvings) {
    const double length = std::sqrt(x * x + y * y);
    x = x >= 0 ? x + length : y * y / (length - x);
  }
  return 16 * odd_series(y / x, -1);
}

}  // namespace isolume::portable
