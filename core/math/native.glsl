// math="native": the device's own functions in place of those of core/math/exact.h, on the same domains.
float reciprocal(float x) { return 1.0 / in_root_domain(x); }
float rough_rsqrt(float x) { return inversesqrt(in_root_domain(x)); }
float exact_sqrt(float x) { return sqrt(max(x, 0.0)); }
float exact_cbrt(float x) { return sign(x) * pow(in_root_domain(abs(x)), 0.333333343); }
float exact_exp2(float x) { return exp2(clamp(x, -125.0, 127.0)); }
float exact_log2(float x) { return log2(max(x, 1.17549435e-38)); }
