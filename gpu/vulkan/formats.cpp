#include "gpu/vulkan/formats.h"

#include <algorithm>

#include "core/fail.h"
#include "gpu/layout.h"

namespace isolume::gpu::vulkan {
namespace {

constexpr int kPackedBits = 10;

#define NAMED(name) VK_FORMAT_##name, #name
constexpr std::array<PixelFormat, 17> kPixelFormats{{
    {NAMED(R32_SFLOAT), Format::float32, 1},
    {NAMED(R32G32_SFLOAT), Format::float32, 2},
    {NAMED(R32G32B32_SFLOAT), Format::float32, 3},
    {NAMED(R32G32B32A32_SFLOAT), Format::float32, 4},
    {NAMED(R16G16_SFLOAT), Format::half, 2},
    {NAMED(R16G16B16A16_SFLOAT), Format::half, 4},
    {NAMED(B10G11R11_UFLOAT_PACK32), Format::r11g11b10, 3},
    {NAMED(E5B9G9R9_UFLOAT_PACK32), Format::rgb9e5, 3},
    {NAMED(R8G8B8A8_UNORM), Format::uint8, 4, 8},
    {NAMED(R8G8B8A8_SRGB), Format::uint8, 4, 8},
    {NAMED(B8G8R8A8_UNORM), Format::uint8, 4, 8, true},
    {NAMED(B8G8R8A8_SRGB), Format::uint8, 4, 8, true},
    {NAMED(R16G16B16A16_UNORM), Format::uint16, 4, 16},
    {NAMED(A2B10G10R10_UNORM_PACK32), Format::uint16, 4, kPackedBits},
    {NAMED(A2R10G10B10_UNORM_PACK32), Format::uint16, 4, kPackedBits, true},
    {NAMED(D32_SFLOAT), Format::float32, 1, 0, false, VK_IMAGE_ASPECT_DEPTH_BIT},
    {NAMED(D32_SFLOAT_S8_UINT), Format::float32, 1, 0, false,
     VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT},
}};
#undef NAMED

// `what` ends in "must be".
template <class Fits>
const PixelFormat& fitting_format(VkFormat wanted, const Fits& fits,
                                  const std::function<std::string()>& what) {
  std::string given = fmt::format("VkFormat {}", static_cast<int>(wanted));
  std::vector<std::string> names;
  for (const PixelFormat& format : kPixelFormats) {
    if (format.vulkan == wanted && fits(format)) return format;
    if (format.vulkan == wanted) given = format.name;
    if (fits(format)) names.emplace_back(format.name);
  }
  fail("{} {}, not {}", what(), names.empty() ? "of a format that is not supported" : join(names, " or "),
       given);
}

struct RepackConstants {
  std::array<uint32_t, 4> alpha;
  uint32_t pixels, source_words, target_words, blue_first;
};

std::array<uint32_t, 4> opaque_alpha(const PixelFormat& format) {
  if (format.format == Format::float32) return {0, 0, 0, 0x3f800000};
  if (format.format == Format::uint8) return {0xff000000};
  return {0, (format.format == Format::half ? 0x3c00U : (1U << static_cast<uint32_t>(format.bits)) - 1)
                 << 16U};
}

}  // namespace

size_t PixelFormat::bytes(const Shape& size) const {
  return bits == kPackedBits ? 4 * size.pixels() : Shape{size.width, size.height, channels, format}.bytes();
}

bool PixelFormat::is_laid_out_as(const Shape& shape) const {
  return shape.channels == channels && !blue_first && bits != kPackedBits;
}

const PixelFormat& input_format(VkFormat format, std::string_view role) {
  return fitting_format(
      format, [](const PixelFormat& one) { return one.bits != kPackedBits; },
      [&] { return fmt::format("the {} buffer must be", role); });
}

const PixelFormat& output_format(VkFormat format, const GraphImage& output) {
  const Shape& shape = output.shape;
  const int bits = output.tag ? output.tag->bits : 0;
  const auto holds = [&](const PixelFormat& one) {
    return one.format == shape.format && one.bits == bits && one.aspects == VK_IMAGE_ASPECT_COLOR_BIT &&
           (one.channels == shape.channels || (one.channels == 4 && shape.channels == 3));
  };
  return fitting_format(format, holds, [&] {
    return fmt::format("the pipeline gives {}{}, so the output must be", describe(shape),
                       bits != 0 ? fmt::format(" with {}-bit codes", bits) : "");
  });
}

std::vector<Launch> repack(Program& program, Buffer& source, const Shape& shape, Buffer& target,
                           const PixelFormat& format) {
  // Within the least that a device may bind (2^27 bytes) or dispatch (65535 groups).
  constexpr size_t kPiecePixels = size_t{1} << 22U, kGroupPixels = 256;
  const size_t source_bytes = device_pixel_bytes(shape), target_bytes = format.bytes({1, 1});
  std::vector<Launch> launches;
  for (size_t first = 0; first < shape.pixels(); first += kPiecePixels) {
    const size_t count = std::min(kPiecePixels, shape.pixels() - first);
    const RepackConstants constants{
        shape.channels < format.channels ? opaque_alpha(format) : std::array<uint32_t, 4>{},
        static_cast<uint32_t>(count), static_cast<uint32_t>(source_bytes / 4),
        static_cast<uint32_t>(target_bytes / 4), format.blue_first};
    const auto* bytes = reinterpret_cast<const std::byte*>(&constants);
    launches.push_back({&program,
                        {bytes, bytes + sizeof constants},
                        {{&source, first * source_bytes, count * source_bytes},
                         {&target, first * target_bytes, count * target_bytes}},
                        {static_cast<int>((count - 1) / kGroupPixels + 1), 1},
                        first == 0});
  }
  return launches;
}

}  // namespace isolume::gpu::vulkan
