// math="native": the device's own functions in place of those of core/math/exact.h, on the same domains.
float reciprocal(float x) { return 1.0 / in_root_domain(x); }
float rough_rsqrt(float x) { return inversesqrt(in_root_domain(x)); }
float exact_sqrt(float x) { return sqrt(max(x, 0.0)); }
float exact_cbrt(float x) { return sign(x) * pow(in_root_domain(abs(x)), 0.333333343); }
float exact_exp2(float x) { return exp2(clamp(x, -125.0, 127.0)); }
float exact_log2(float x) { return log2(max(x, 1.17549435e-38)); }
float exact_pow(float x, float y) {
  return x < 7.88860905e-31 ? 0.0 : clamp(pow(x, y), 2.35098870e-38, 1.70141183e+38);
}
float exact_divide(float a, float b) { return (b < 0.0 ? -a : a) / in_root_domain(abs(b)); }
// Without NoContraction a compiler may fold away the exact version's (x + c) - c.
float sin_turns(float turns) { return sin(6.28318548 * (turns - roundEven(turns))); }
