// Radiance pictures: Ward, "Real Pixels", Graphics Gems II. stb_image is not used here because it takes one
// orientation, no XYZE and no PRIMARIES, and does not notice where a file is cut short.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "core/fail.h"
#include "core/io/bytes.h"
#include "core/io/plain_formats.h"

namespace isolume {
namespace {

using Rgbe = std::array<uint8_t, 4>;

std::string_view take_radiance_line(std::string_view& bytes) {
  constexpr size_t kLongestLine = 1 << 16;
  const size_t end = bytes.substr(0, kLongestLine).find('\n');
  if (end == std::string_view::npos) fail("the Radiance header does not end");
  const std::string_view line = bytes.substr(0, end);
  bytes.remove_prefix(end + 1);
  return trimmed(line);
}

Primaries radiance_primaries(std::string_view numbers) {
  std::array<double, 8> xy{};
  for (double& value : xy) value = word_as_real(take_word(numbers)).value_or(NAN);
  // Zeros stand for "unknown".
  return xy == std::array<double, 8>{} ? Primaries{} : recognise_primaries(xy);
}

// Reads up to the empty line.
Primaries take_radiance_header(std::string_view& bytes, bool with_space) {
  Primaries primaries;
  bool xyz = false;
  for (auto line = take_radiance_line(bytes); !line.empty(); line = take_radiance_line(bytes)) {
    if (with_space && line.starts_with("PRIMARIES=")) primaries = radiance_primaries(line.substr(10));
    if (!line.starts_with("FORMAT=")) continue;
    const std::string_view format = trimmed(line.substr(7));
    xyz = format == "32-bit_rle_xyze";
    if (!xyz && format != "32-bit_rle_rgbe")
      fail("the Radiance format '{}' is not RGBE or XYZE", printable(format));
  }
  return xyz ? parse_primaries("xyz") : primaries;
}

// Half of a resolution line such as "-Y 480 +X 640". Radiance's +Y is up.
struct RadianceAxis {
  bool vertical;
  bool reversed;
  int64_t size;

  int place(int64_t index) const { return static_cast<int>(reversed ? size - 1 - index : index); }
};

RadianceAxis take_radiance_axis(std::string_view& line) {
  const std::string_view name = take_word(line);
  const std::optional<int64_t> size = word_as_integer(take_word(line));
  if (!size || (name != "-Y" && name != "+Y" && name != "-X" && name != "+X")) {
    fail("the Radiance header has no size line such as '-Y 480 +X 640'");
  }
  return {name[1] == 'Y', name == "+Y" || name == "-X", *size};
}

class RadianceScanlines {
 public:
  RadianceScanlines(std::string_view bytes, int64_t length)
      : bytes_(bytes), pixels_(static_cast<size_t>(length)) {}

  const std::vector<Rgbe>& next() {
    const bool planar = pixels_.size() >= 8 && pixels_.size() < 0x8000 && bytes_.size() >= 4 &&
                        bytes_.starts_with("\2\2") && static_cast<uint8_t>(bytes_[2]) < 0x80;
    planar ? read_planes() : read_pixels();
    return pixels_;
  }

 private:
  std::string_view take(size_t count) {
    if (bytes_.size() < count) fail("the header promises more pixels than the file holds");
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }

  void check_run(size_t at, size_t count) const {
    if (count == 0 || count > pixels_.size() - at)
      fail("the Radiance file is damaged: a run does not fit its row");
  }

  // Each component in turn, as runs and literal spans.
  void read_planes() {
    if (big_endian(take(4).substr(2)) != pixels_.size()) fail("a row's length is not the one in the header");
    for (size_t component = 0; component < 4; ++component) {
      for (size_t at = 0; at < pixels_.size();) {
        const auto code = static_cast<uint8_t>(take(1)[0]);
        const bool run = code > 128;
        const size_t count = run ? code - 128U : code;
        check_run(at, count);
        const std::string_view values = take(run ? 1 : count);
        for (size_t i = 0; i < count; ++i)
          pixels_[at++][component] = static_cast<uint8_t>(values[run ? 0 : i]);
      }
    }
  }

  // Whole pixels, of which (1, 1, 1, n) repeats the one before; a second such gives the count's next byte.
  void read_pixels() {
    int shift = 0;
    for (size_t at = 0; at < pixels_.size();) {
      const std::string_view pixel = take(4);
      if (!pixel.starts_with("\1\1\1") || at == 0) {
        std::memcpy(pixels_[at++].data(), pixel.data(), 4);
        shift = 0;
        continue;
      }
      const size_t count = size_t{static_cast<uint8_t>(pixel[3])} << shift;
      if (count != 0 || shift != 0) check_run(at, count);
      std::fill_n(&pixels_[at], count, pixels_[at - 1]);
      at += count;
      shift += 8;
    }
  }

  std::string_view bytes_;
  std::vector<Rgbe> pixels_;
};

}  // namespace

bool is_radiance(std::string_view bytes) { return bytes.starts_with("#?"); }

Frame decode_radiance(std::string_view bytes, bool with_space) {
  const Primaries primaries = take_radiance_header(bytes, with_space);
  std::string_view resolution = take_radiance_line(bytes);
  const RadianceAxis outer = take_radiance_axis(resolution);
  const RadianceAxis inner = take_radiance_axis(resolution);
  if (outer.vertical == inner.vertical) fail("the Radiance size line names one axis twice");
  const int64_t width = (outer.vertical ? inner : outer).size;
  const int64_t height = (outer.vertical ? outer : inner).size;
  check_image_size(width, height);

  // A dry run first, so that a file that is cut short takes no memory.
  RadianceScanlines trial(bytes, inner.size);
  for (int64_t line = 0; line < outer.size; ++line) trial.next();

  std::array<float, 256> steps{};
  for (int exponent = 1; exponent < 256; ++exponent) steps[exponent] = std::ldexp(1.0F, exponent - 136);
  Frame frame(Image({static_cast<int>(width), static_cast<int>(height), 3}));
  frame.tag.space.primaries = primaries;
  RadianceScanlines scanlines(bytes, inner.size);
  for (int64_t line = 0; line < outer.size; ++line) {
    for (int64_t index = 0; const Rgbe& pixel : scanlines.next()) {
      int x = inner.place(index++);
      int y = outer.place(line);
      if (inner.vertical) std::swap(x, y);
      float* out = frame.color.row<float>(y) + ptrdiff_t{3} * x;
      for (size_t channel = 0; channel < 3; ++channel)
        out[channel] = static_cast<float>(pixel[channel]) * steps[pixel[3]];
    }
  }
  return frame;
}

}  // namespace isolume
