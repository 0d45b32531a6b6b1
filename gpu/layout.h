// How an image lies in a device buffer: rows top first with no gaps, each pixel padded to whole 32-bit words.
#pragma once

#include "core/graph/image.h"

namespace isolume::gpu {

inline size_t device_pixel_bytes(const Shape& shape) { return (shape.pixel_bytes() + 3) / 4 * 4; }
inline size_t device_row_bytes(const Shape& shape) {
  return device_pixel_bytes(shape) * static_cast<size_t>(shape.width);
}
inline size_t device_bytes(const Shape& shape) { return device_pixel_bytes(shape) * shape.pixels(); }

void copy_to_device_layout(const Image& image, std::byte* device);
void copy_from_device_layout(const std::byte* device, const Image& image);

}  // namespace isolume::gpu
