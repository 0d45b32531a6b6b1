// float64 functions for constants and tables. They use only operations that IEEE 754 rounds correctly, so
// their results do not depend on the C library. Relative error is under 1e-13.
#pragma once

namespace isolume::portable {

double exp2(double x);
double log2(double x);           // x > 0
double pow(double x, double y);  // 0 for x <= 0
double cbrt(double x);
double sin(double radians);  // |radians| up to a few turns
double cos(double radians);
double atan2(double y, double x);

}  // namespace isolume::portable
