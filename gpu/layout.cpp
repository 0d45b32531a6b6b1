#include "gpu/layout.h"

#include <algorithm>
#include <cstring>

#include "core/threads.h"

namespace isolume::gpu {
namespace {

template <size_t Bytes, bool ToDevice>
void move_padded_row(std::byte* host, std::byte* device, int width) {
  constexpr size_t kPadded = (Bytes + 3) / 4 * 4;
  for (int x = 0; x < width; ++x, host += Bytes, device += kPadded) {
    if constexpr (ToDevice) {
      // Whole words, since upload memory may be write-combined.
      std::byte pixel[kPadded]{};
      std::memcpy(pixel, host, Bytes);
      std::memcpy(device, pixel, kPadded);
    } else {
      std::memcpy(host, device, Bytes);
    }
  }
}

template <bool ToDevice>
void move_rows(const Image& image, std::byte* device) {
  const Shape& shape = image.shape();
  const size_t row_bytes = device_row_bytes(shape);
  const int grain = static_cast<int>(std::max(size_t{1}, (size_t{1} << 19) / row_bytes));
  parallel_pieces(shape.height, grain, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      std::byte *host = image.row(y), *row = device + static_cast<size_t>(y) * row_bytes;
      switch (shape.pixel_bytes()) {
        case 1:
          move_padded_row<1, ToDevice>(host, row, shape.width);
          break;
        case 2:
          move_padded_row<2, ToDevice>(host, row, shape.width);
          break;
        case 3:
          move_padded_row<3, ToDevice>(host, row, shape.width);
          break;
        case 6:
          move_padded_row<6, ToDevice>(host, row, shape.width);
          break;
        default:
          std::memcpy(ToDevice ? row : host, ToDevice ? host : row, row_bytes);
      }
    }
  });
}

}  // namespace

void copy_to_device_layout(const Image& image, std::byte* device) { move_rows<true>(image, device); }

void copy_from_device_layout(const std::byte* device, const Image& image) {
  move_rows<false>(image, const_cast<std::byte*>(device));
}

}  // namespace isolume::gpu
