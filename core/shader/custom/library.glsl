// What a custom pass can call; docs/custom-passes.md lists it. It is lowered along with the user's text, so
// it is held to the same rules.

// A call to one of these is one operation of the program. Their bodies are never run.
float isolume_inverse(float x) { return x; }
float isolume_sqrt(float x) { return x; }
float isolume_cbrt(float x) { return x; }
float isolume_exp2(float x) { return x; }
float isolume_log2(float x) { return x; }
float isolume_pow(float x, float y) { return x; }
float isolume_sin_turns(float x) { return x; }
float isolume_cos_turns(float x) { return x; }
uint isolume_hash(uint x) { return x; }
int isolume_constant(int word) { return 0; }
float isolume_parameter(int word) { return 0.0; }
float isolume_color(int channel) { return 0.0; }
ivec2 isolume_place() { return ivec2(0); }
ivec2 isolume_size(int image) { return ivec2(0); }
vec4 isolume_load(int image, ivec2 xy) { return vec4(0.0); }
void isolume_output(vec4 color) {}

// Overloads that apply a function of floats to each component.
#define isolume_each(f) \
  vec2 f(vec2 a) { return vec2(f(a.x), f(a.y)); } \
  vec3 f(vec3 a) { return vec3(f(a.xy), f(a.z)); } \
  vec4 f(vec4 a) { return vec4(f(a.xyz), f(a.w)); }
#define isolume_each_pair(f) \
  vec2 f(vec2 a, vec2 b) { return vec2(f(a.x, b.x), f(a.y, b.y)); } \
  vec3 f(vec3 a, vec3 b) { return vec3(f(a.xy, b.xy), f(a.z, b.z)); } \
  vec4 f(vec4 a, vec4 b) { return vec4(f(a.xyz, b.xyz), f(a.w, b.w)); } \
  vec2 f(vec2 a, float b) { return f(a, vec2(b)); } \
  vec3 f(vec3 a, float b) { return f(a, vec3(b)); } \
  vec4 f(vec4 a, float b) { return f(a, vec4(b)); } \
  vec2 f(float a, vec2 b) { return f(vec2(a), b); } \
  vec3 f(float a, vec3 b) { return f(vec3(a), b); } \
  vec4 f(float a, vec4 b) { return f(vec4(a), b); }
#define isolume_unary(f, result) float f(float x) { return result; } isolume_each(f)
#define isolume_binary(f, result) float f(float x, float y) { return result; } isolume_each_pair(f)

isolume_unary(reciprocal, isolume_inverse(x))
isolume_binary(exact_divide, x * isolume_inverse(y))
isolume_unary(exact_sqrt, isolume_sqrt(x))
isolume_unary(exact_inversesqrt, isolume_inverse(isolume_sqrt(x)))
isolume_unary(exact_cbrt, isolume_cbrt(x))
isolume_unary(exact_exp2, isolume_exp2(x))
isolume_unary(exact_log2, isolume_log2(x))
isolume_unary(exact_exp, isolume_exp2(x * 1.44269504))
isolume_unary(exact_log, isolume_log2(x) * 0.693147181)
isolume_binary(exact_pow, isolume_pow(x, y))
isolume_unary(sin_turns, isolume_sin_turns(x))
isolume_unary(cos_turns, isolume_cos_turns(x))
isolume_unary(exact_sin, isolume_sin_turns(x * 0.159154943))
isolume_unary(exact_cos, isolume_cos_turns(x * 0.159154943))
isolume_unary(exact_tan, exact_divide(exact_sin(x), exact_cos(x)))
isolume_unary(exact_tanh, sign(x) * (1.0 - 2.0 * reciprocal(exact_exp(2.0 * min(abs(x), 16.0)) + 1.0)))
isolume_unary(saturated, clamp(x, 0.0, 1.0))
isolume_unary(smooth_ramp, saturated(x) * saturated(x) * (3.0 - 2.0 * saturated(x)))
uint hash_word(uint x) { return isolume_hash(x); }

// The polynomial is Abramowitz and Stegun's 4.4.49.
float exact_atan(float y, float x) {
  float t = exact_divide(min(abs(x), abs(y)), max(abs(x), abs(y)));
  float s = t * t;
  float high = -0.0752896400 + s * (0.0429096138 + s * (-0.0161657367 + s * 0.0028662257));
  float angle = t * (1.0 + s * (-0.3333314528 + s * (0.1999355085 + s * (-0.1420889944 + s * (0.1065626393 + s * high)))));
  if (abs(y) > abs(x)) angle = 1.57079633 - angle;
  if (x < 0.0) angle = 3.14159265 - angle;
  return y < 0.0 ? -angle : angle;
}
isolume_each_pair(exact_atan)
isolume_unary(exact_atan, exact_atan(x, 1.0))
isolume_unary(exact_asin, exact_atan(x, exact_sqrt((1.0 - x) * (1.0 + x))))
isolume_unary(exact_acos, exact_atan(exact_sqrt((1.0 - x) * (1.0 + x)), x))

// The quotient may be one off, which the remainder shows.
float exact_mod(float x, float y) {
  float period = abs(y);
  float rest = x - period * floor(exact_divide(x, period));
  if (rest < 0.0) rest += period;
  if (rest >= period) rest -= period;
  return y < 0.0 && rest != 0.0 ? rest - period : rest;
}
isolume_each_pair(exact_mod)

float exact_dot(float a, float b) { return a * b; }
float exact_dot(vec2 a, vec2 b) { return a.x * b.x + a.y * b.y; }
float exact_dot(vec3 a, vec3 b) { return exact_dot(a.xy, b.xy) + a.z * b.z; }
float exact_dot(vec4 a, vec4 b) { return exact_dot(a.xyz, b.xyz) + a.w * b.w; }
vec3 exact_cross(vec3 a, vec3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

#define isolume_of_any(T) \
  T exact_mix(T a, T b, T t) { return a * (1.0 - t) + b * t; } \
  T exact_smoothstep(T low, T high, T x) { return smooth_ramp(exact_divide(x - low, high - low)); } \
  float exact_length(T a) { return exact_sqrt(exact_dot(a, a)); } \
  float exact_distance(T a, T b) { return exact_length(a - b); } \
  T exact_normalize(T a) { return exact_divide(a, exact_length(a)); } \
  T exact_reflect(T ray, T normal) { return ray - 2.0 * exact_dot(normal, ray) * normal; }
#define isolume_of_vector(T) \
  isolume_of_any(T) \
  T exact_mix(T a, T b, float t) { return exact_mix(a, b, T(t)); } \
  T exact_smoothstep(float low, float high, T x) { return exact_smoothstep(T(low), T(high), x); }
isolume_of_any(float)
isolume_of_vector(vec2)
isolume_of_vector(vec3)
isolume_of_vector(vec4)

// A name in quotes is one of these. See kOwnImages in program.h for the first three.
struct Image {
  int number;
};

ivec2 size_of(Image image) { return isolume_size(image.number); }
vec4 image_at(Image image, ivec2 xy) { return isolume_load(image.number, xy); }

vec4 image_sample(Image image, vec2 uv) {
  vec2 place = clamp(uv, 0.0, 1.0) * vec2(size_of(image)) - 0.5;
  ivec2 corner = ivec2(floor(place));
  vec2 t = fract(place);
  return exact_mix(exact_mix(image_at(image, corner), image_at(image, corner + ivec2(1, 0)), t.x),
                   exact_mix(image_at(image, corner + ivec2(0, 1)), image_at(image, corner + 1), t.x), t.y);
}

vec4 color_at(ivec2 xy) { return image_at(Image(0), xy); }
vec4 color_sample(vec2 uv) { return image_sample(Image(0), uv); }
float depth_at(ivec2 xy) { return image_at(Image(1), xy).x; }
vec3 normal_at(ivec2 xy) { return image_at(Image(2), xy).xyz; }

ivec2 pixel_xy = isolume_place();
ivec2 frame_size = size_of(Image(0));
vec2 pixel_uv = exact_divide(vec2(pixel_xy) + 0.5, vec2(frame_size));
uint frame_index = uint(isolume_constant(isolume_frame_index_word));
