// The Vulkan formats that an engine's pixels may have.
#pragma once

#include <string_view>

#include "core/graph/graph.h"
#include "gpu/device.h"
#include "gpu/vulkan/engine_handles.h"

namespace isolume::gpu::vulkan {

struct PixelFormat {
  VkFormat vulkan;
  std::string_view name;
  Format format;
  int channels;
  int bits = 0;  // of its codes
  bool blue_first = false;
  VkImageAspectFlags aspects = VK_IMAGE_ASPECT_COLOR_BIT;

  size_t bytes(const Shape& size) const;
  // Shaders can use a buffer of this format as an image of that shape.
  bool is_laid_out_as(const Shape& shape) const;
};

// Each refuses, naming `role` or the output, a format that does not fit.
const PixelFormat& input_format(VkFormat format, std::string_view role);
const PixelFormat& output_format(VkFormat format, const GraphImage& output);

// Launches of common/repack.comp that turn pixels of `shape` into `format`, or BGRA codes into RGBA.
std::vector<Launch> repack(Program& program, Buffer& source, const Shape& shape, Buffer& target,
                           const PixelFormat& format);

}  // namespace isolume::gpu::vulkan
