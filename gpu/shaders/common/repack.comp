#version 450
// Between the pixels of image.glsl and the Vulkan formats that lay the same codes out in another way.
layout(local_size_x = 256) in;

layout(std140, binding = 0) uniform Constants {
  uvec4 alpha;  // bits to set in each word of a source pixel that has no alpha
  uint pixels;
  uint source_words;
  uint target_words;  // fewer than source_words for 10:10:10:2, from 16-bit samples that hold 10-bit codes
  uint blue_first;
} constants;

layout(std430, binding = 1) restrict readonly buffer Source { uint source[]; };
layout(std430, binding = 2) restrict writeonly buffer Target { uint target[]; };

void main() {
  uint pixel = gl_GlobalInvocationID.x;
  if (pixel >= constants.pixels) return;
  uvec4 w = constants.alpha;
  for (uint i = 0u; i < constants.source_words; ++i) w[i] |= source[pixel * constants.source_words + i];
  if (constants.target_words < constants.source_words) {
    uvec2 ends = uvec2(w.x, w.y) & 0x3ffu;
    if (constants.blue_first != 0u) ends = ends.yx;
    w.x = ends.x | ((w.x >> 16) << 10) | (ends.y << 20) | ((w.y >> 24) << 30);
  } else if (constants.blue_first != 0u) {
    w.x = (w.x & 0xff00ff00u) | ((w.x >> 16) & 0xffu) | ((w.x & 0xffu) << 16);
  }
  for (uint i = 0u; i < constants.target_words; ++i) target[pixel * constants.target_words + i] = w[i];
}
