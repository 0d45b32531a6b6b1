// Follows the first scan's Huffman codes (ITU-T T.81, annexes B, C and F) without decoding any pixel. Where
// a scan ends early stb_image carries on with zeros, however large the header says that the picture is.
#include <algorithm>
#include <map>
#include <vector>

#include "core/fail.h"
#include "core/io/bytes.h"
#include "core/io/plain_formats.h"

namespace isolume {
namespace {

class JpegBytes {
 public:
  explicit JpegBytes(std::string_view bytes) : rest_(bytes) {}
  std::string_view rest() const { return rest_; }
  std::string_view take(size_t count) {
    if (count > rest_.size()) fail("the JPEG file is cut short or damaged");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  int byte() { return static_cast<uint8_t>(take(1)[0]); }
  int word() { return static_cast<int>(big_endian(take(2))); }

 private:
  std::string_view rest_;
};

struct HuffmanTable {
  std::string_view counts;  // how many codes have 1, 2, ... 16 bits
  std::string_view symbols;
};

class ScanBits {
 public:
  explicit ScanBits(JpegBytes bytes) : bytes_(bytes) {}

  void restart() { left_ = 0; }

  void skip(int count) {
    for (; count > left_; refill()) count -= left_;
    left_ -= count;
  }

  int symbol(const HuffmanTable& table) {
    size_t offset = 0;  // of the code, from the first one of its length
    size_t shorter = 0;
    for (const char count_byte : table.counts) {
      skip(1);
      offset = 2 * offset + ((byte_ >> left_) & 1);
      const size_t count = static_cast<uint8_t>(count_byte);
      if (offset < count) return static_cast<uint8_t>(table.symbols[shorter + offset]);
      offset -= count;
      shorter += count;
    }
    fail("the JPEG file is damaged: a code is in no Huffman table");
  }

 private:
  void refill() {
    left_ = 8;
    while ((byte_ = bytes_.byte()) == 0xff) {
      int marker = bytes_.byte();
      while (marker == 0xff) marker = bytes_.byte();
      if (marker == 0) return;
      if (marker < 0xd0 || marker > 0xd7) fail("the header promises more pixels than the file holds");
    }
  }

  JpegBytes bytes_;
  int byte_ = 0;
  int left_ = 0;
};

class JpegWalk {
 public:
  std::string_view walk(JpegBytes file) {
    for (file.take(2);;) {
      while (file.byte() != 0xff) {
      }
      int marker = file.byte();
      while (marker == 0xff) marker = file.byte();
      JpegBytes segment(file.take(static_cast<size_t>(file.word() - 2)));
      if (marker == 0xda) {
        follow_scan(segment, ScanBits(file));
        if (file.rest().find("\xff\xd9") == std::string_view::npos) fail("the JPEG file is cut short");
        return exif_;
      }
      read_segment(marker, segment);
    }
  }

 private:
  struct Sampling {
    int across = 1;
    int down = 1;
  };

  void read_segment(int marker, JpegBytes segment) {
    constexpr std::string_view kExif{"Exif\0\0", 6};
    if (marker == 0xe1 && exif_.empty() && segment.rest().starts_with(kExif))
      exif_ = segment.rest().substr(6);
    if (marker == 0xdd) restart_interval_ = segment.word();
    if (marker >= 0xc0 && marker <= 0xcf && marker != 0xc4) read_frame_header(marker, segment);
    while (marker == 0xc4 && !segment.rest().empty()) {
      HuffmanTable& table = tables_[segment.byte()];
      table.counts = segment.take(16);
      size_t symbols = 0;
      for (const char count : table.counts) symbols += static_cast<uint8_t>(count);
      table.symbols = segment.take(symbols);
    }
  }

  void read_frame_header(int marker, JpegBytes segment) {
    if (marker > 0xc2 || segment.byte() != 8) {
      fail("only baseline and progressive JPEG of 8 bits is read; convert the file to PNG");
    }
    progressive_ = marker == 0xc2;
    height_ = segment.word();
    width_ = segment.word();
    check_image_size(width_, height_);
    for (int count = segment.byte(); count > 0; --count, segment.byte()) {
      Sampling& sampling = components_[segment.byte()];
      const int factors = segment.byte();
      sampling = {std::max(factors >> 4, 1), std::max(factors & 15, 1)};
      finest_ = {std::max(finest_.across, sampling.across), std::max(finest_.down, sampling.down)};
    }
  }

  void follow_block(ScanBits& bits, const HuffmanTable& dc, const HuffmanTable& ac) const {
    bits.skip(bits.symbol(dc));
    for (int coefficient = 1;
         !progressive_ && coefficient < 64;) {  // a progressive file starts with DC alone
      const int run_and_size = bits.symbol(ac);
      if (run_and_size == 0) return;
      bits.skip(run_and_size & 15);
      coefficient += (run_and_size >> 4) + 1;
    }
  }

  void follow_scan(JpegBytes header, ScanBits bits) {
    std::vector<std::pair<HuffmanTable, HuffmanTable>> blocks;  // of one coded unit
    Sampling alone;                                             // a scan of one component has a block a unit
    const int count = header.byte();
    if (count < 1 || count > 4 || width_ == 0) fail("the JPEG file is damaged: its scan has no components");
    for (int index = 0; index < count; ++index) {
      const Sampling sampling = components_[header.byte()];
      const int tables = header.byte();
      if (count == 1) alone = sampling;
      blocks.insert(blocks.end(), static_cast<size_t>(count == 1 ? 1 : sampling.across * sampling.down),
                    {tables_[tables >> 4], tables_[16 + (tables & 15)]});
    }
    const auto units_in = [](int length, int finest) { return (length + 8 * finest - 1) / (8 * finest); };
    const int units =
        units_in(width_ * alone.across, finest_.across) * units_in(height_ * alone.down, finest_.down);
    for (int unit = 0; unit < units; ++unit) {
      if (restart_interval_ != 0 && unit % restart_interval_ == 0) bits.restart();
      for (const auto& [dc, ac] : blocks) follow_block(bits, dc, ac);
    }
  }

  std::map<int, HuffmanTable> tables_;  // by class (0 for DC, 16 for AC) plus number
  std::map<int, Sampling> components_;
  Sampling finest_;
  std::string_view exif_;
  int width_ = 0;
  int height_ = 0;
  int restart_interval_ = 0;
  bool progressive_ = false;
};

}  // namespace

std::string_view check_jpeg(std::string_view bytes) { return JpegWalk().walk(JpegBytes(bytes)); }

}  // namespace isolume
