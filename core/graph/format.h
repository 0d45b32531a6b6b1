#pragma once

namespace isolume {

// How samples are stored. The numbers are those of gpu/shaders/common/image.glsl.
enum class Format : unsigned char {
  float32 = 0,
  half = 1,
  uint8 = 2,
  uint16 = 3,
  rgb9e5 = 4,     // one 32-bit word a pixel
  r11g11b10 = 5,  // one 32-bit word a pixel
  uint32 = 6,     // counters and histograms
};

}  // namespace isolume
