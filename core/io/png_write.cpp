#include <libdeflate.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "core/fail.h"
#include "core/io/bytes.h"
#include "core/io/image_file.h"
#include "core/io/png.h"
#include "core/io/tag_note.h"
#include "core/threads.h"

namespace isolume {
namespace {

// How a picture's samples are stored in the file.
struct PngLayout {
  explicit PngLayout(const Picture& picture)
      : depth(picture.image.format() == Format::uint8 ? 8 : 16),
        bits(picture.tag && picture.tag->bits != 0 ? picture.tag->bits : depth),
        channels(static_cast<size_t>(picture.image.channels())) {
    if (channels == 4 && picture.tag && picture.tag->alpha == Alpha::premultiplied) channels = 3;
    pixel_bytes = channels * static_cast<size_t>(depth / 8);
    row_bytes = pixel_bytes * static_cast<size_t>(picture.image.width());
  }

  int depth;
  int bits;  // of the picture's codes, which are scaled to `depth`
  size_t channels;
  size_t pixel_bytes;
  size_t row_bytes;
};

template <class Sample>
void pack_png_samples(const Image& image, int y, const PngLayout& layout, uint8_t* out) {
  const Sample* in = image.row<Sample>(y);
  const uint32_t top = (1U << layout.bits) - 1;
  const uint32_t full = (1U << layout.depth) - 1;
  for (int x = 0; x < image.width(); ++x, in += image.channels()) {
    for (size_t channel = 0; channel < layout.channels; ++channel) {
      uint32_t code = in[channel];
      if (code > top) fail("the code {} at {},{} does not fit the tag's {} bits", code, x, y, layout.bits);
      if (top != full) code = (code * full + top / 2) / top;
      if constexpr (sizeof(Sample) == 2) *out++ = static_cast<uint8_t>(code >> 8);
      *out++ = static_cast<uint8_t>(code);
    }
  }
}

void pack_png_row(const Image& image, int y, const PngLayout& layout, uint8_t* out) {
  if (layout.depth == 16) return pack_png_samples<uint16_t>(image, y, layout, out);
  if (layout.bits != 8 || layout.row_bytes != image.shape().row_bytes()) {
    return pack_png_samples<uint8_t>(image, y, layout, out);
  }
  std::memcpy(out, image.row(y), layout.row_bytes);
}

uint8_t byte_distance(uint8_t a, uint8_t b) { return static_cast<uint8_t>(std::max(a, b) - std::min(a, b)); }

// The Paeth predictor in 8-bit arithmetic, which vectorises twice as wide as the specification's form.
uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
  const uint8_t to_left = byte_distance(above, corner);
  const uint8_t to_above = byte_distance(left, corner);
  // With both neighbours on one side of the corner, the corner is the farthest.
  const uint8_t to_corner = (above < corner) == (left < corner) ? 255 : byte_distance(to_left, to_above);
  const uint8_t nearer = to_left <= to_above ? left : above;
  return std::min(to_left, to_above) <= to_corner ? nearer : corner;
}

// Filters rows in turn, each with the filter that leaves the least sum of absolute differences.
class RowFilter {
 public:
  explicit RowFilter(const PngLayout& layout)
      : step_(layout.pixel_bytes),
        size_(layout.row_bytes),
        row_(step_ + size_),
        above_(row_),
        trial_(size_) {}

  // Where the next row goes. The row before it becomes the row above.
  uint8_t* next_row() {
    row_.swap(above_);
    return row_.data() + step_;
  }

  // Writes the filter's number, then the filtered row.
  void filter(uint8_t* out) {
    least_ = UINT32_MAX;
    attempt(1, out, [](uint8_t left, uint8_t, uint8_t) { return left; });
    attempt(2, out, [](uint8_t, uint8_t above, uint8_t) { return above; });
    attempt(3, out,
            [](uint8_t left, uint8_t above, uint8_t) { return static_cast<uint8_t>((left + above) / 2); });
    attempt(4, out, [](uint8_t left, uint8_t above, uint8_t corner) { return paeth(left, above, corner); });
  }

 private:
  template <class Predictor>
  void attempt(uint8_t number, uint8_t* out, const Predictor& predict) {
    const uint8_t* left = row_.data();
    const uint8_t* corner = above_.data();
    uint8_t* __restrict trial = trial_.data();
    const size_t step = step_;
    const size_t size = size_;
    uint32_t cost = 0;
    for (size_t i = 0; i < size; ++i) {
      trial[i] = static_cast<uint8_t>(left[i + step] - predict(left[i], corner[i + step], corner[i]));
      cost += static_cast<uint32_t>(std::abs(static_cast<uint8_t>(trial[i] ^ 128U) - 128));
    }
    if (cost >= least_) return;
    least_ = cost;
    out[0] = number;
    std::memcpy(out + 1, trial, size);
  }

  size_t step_;
  size_t size_;
  std::vector<uint8_t> row_;  // both rows start with a pixel of zeros
  std::vector<uint8_t> above_;
  std::vector<uint8_t> trial_;
  uint32_t least_ = 0;
};

std::string compress_png_pixels(const Image& image, const PngLayout& layout) {
  const size_t stride = layout.row_bytes + 1;
  const size_t size = stride * static_cast<size_t>(image.height());
  const auto rows = std::make_unique_for_overwrite<uint8_t[]>(size);
  parallel_pieces(image.height(), 32, [&](int begin, int end) {
    RowFilter filter(layout);
    if (begin > 0) pack_png_row(image, begin - 1, layout, filter.next_row());
    for (int y = begin; y < end; ++y) {
      pack_png_row(image, y, layout, filter.next_row());
      filter.filter(&rows[static_cast<size_t>(y) * stride]);
    }
  });
  return deflate_png_rows(rows.get(), size);
}

void add_chunk(std::string& file, std::string_view type, std::string_view data) {
  file.append(big_endian_bytes(static_cast<uint32_t>(data.size()))).append(type).append(data);
  const size_t checked = type.size() + data.size();
  file += big_endian_bytes(libdeflate_crc32(0, file.data() + file.size() - checked, checked));
}

void add_color_chunks(std::string& file, const PngColor& color) {
  if (color.cicp) add_chunk(file, "cICP", std::string(color.cicp->begin(), color.cicp->end()));
  if (color.srgb) add_chunk(file, "sRGB", std::string(1, '\0'));  // perceptual intent
  if (color.gamma) add_chunk(file, "gAMA", big_endian_bytes(*color.gamma));
  if (color.chromaticities) {
    std::string data;
    for (const uint32_t value : *color.chromaticities) data += big_endian_bytes(value);
    add_chunk(file, "cHRM", data);
  }
  if (!color.note.empty()) add_chunk(file, "tEXt", std::string(kTagNoteName) + '\0' + color.note);
}

}  // namespace

void check_png_holds(const Shape& shape, const std::optional<ColorTag>& tag) {
  if (shape.format != Format::uint8 && shape.format != Format::uint16) {
    fail("PNG holds 8- or 16-bit codes, not {}; {}", format_name(shape.format),
         tag ? "end the pipeline with Encode(bits=8) or Encode(bits=16), or write an EXR"
             : "write an EXR, or map the data to colours with Colormap");
  }
  if (shape.channels == 2) fail("PNG holds grey, RGB or RGBA, not 2 channels of data");
  if (tag && (tag->bits < 0 || tag->bits > (shape.format == Format::uint8 ? 8 : 16))) {
    fail("{} samples cannot hold codes of {} bits", format_name(shape.format), tag->bits);
  }
}

std::string encode_png(const Picture& picture) {
  const Image& image = picture.image;
  if (!image) fail("the picture has no pixels");
  check_png_holds(image.shape(), picture.tag);
  const PngLayout layout(picture);
  const std::string pixels = compress_png_pixels(image, layout);

  std::string file(kPngSignature);
  file.reserve(pixels.size() + 1024);
  const auto color_type = static_cast<char>(layout.channels == 1 ? 0 : layout.channels == 3 ? 2 : 6);
  add_chunk(file, "IHDR",
            big_endian_bytes(static_cast<uint32_t>(image.width())) +
                big_endian_bytes(static_cast<uint32_t>(image.height())) +
                std::string{static_cast<char>(layout.depth), color_type, 0, 0, 0});
  if (layout.bits != layout.depth) {
    add_chunk(file, "sBIT", std::string(layout.channels, static_cast<char>(layout.bits)));
  }
  if (picture.tag) add_color_chunks(file, png_color_for(*picture.tag));
  if (const float aspect = picture.placement.pixel_aspect; aspect != 1 && aspect > 1e-3F && aspect < 1e3F) {
    const auto rows_a_unit = static_cast<uint32_t>(std::lround(aspect * 1e6));
    add_chunk(file, "pHYs", big_endian_bytes(1000000) + big_endian_bytes(rows_a_unit) + '\0');
  }
  constexpr size_t kLongestChunk = size_t{1} << 22;  // some readers refuse chunks over 8 MB
  for (size_t at = 0; at < pixels.size(); at += kLongestChunk) {
    add_chunk(file, "IDAT", std::string_view(pixels).substr(at, kLongestChunk));
  }
  add_chunk(file, "IEND", "");
  return file;
}

}  // namespace isolume
