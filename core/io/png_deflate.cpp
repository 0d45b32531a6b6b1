// libdeflate compresses strips in parallel, each as a finished stream (RFC 1951). To join them, zlib finds
// each strip's last block, which is then marked as not the last: the method of zlib's example gzjoin.
#define ZLIB_CONST
#include <libdeflate.h>
#include <zlib.h>

#include <memory>
#include <vector>

#include "core/fail.h"
#include "core/io/bytes.h"
#include "core/io/png.h"
#include "core/threads.h"

namespace isolume {
namespace {

constexpr size_t kDeflateStripBytes = size_t{1} << 18;
constexpr int kDeflateLevel = 4;  // lower levels miss the repeats of a tiled dither: 70% larger files

std::string deflate_strip(const uint8_t* bytes, size_t size) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(kDeflateLevel), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  const size_t most = libdeflate_deflate_compress_bound(compressor.get(), size);
  const auto packed = std::make_unique_for_overwrite<char[]>(most);
  return {packed.get(), libdeflate_deflate_compress(compressor.get(), bytes, size, packed.get(), most)};
}

// The positions of a stream's last block: its first bit, and the bit after it.
std::pair<size_t, size_t> last_block_bits(const std::string& stream) {
  z_stream state{.next_in = reinterpret_cast<const Bytef*>(stream.data()),
                 .avail_in = static_cast<uInt>(stream.size())};
  if (inflateInit2(&state, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup(&state, inflateEnd);
  const auto discarded = std::make_unique_for_overwrite<Bytef[]>(kDeflateStripBytes);
  state.next_out = discarded.get();
  state.avail_out = kDeflateStripBytes;
  // Each call stops at the end of a block. data_type then holds the unused bits of the last byte, and flags.
  constexpr int kLastBlock = 64;
  for (size_t start = 0;;) {
    if (const int result = inflate(&state, Z_BLOCK); result != Z_OK) fail("zlib failed: {}", zError(result));
    const size_t end = 8 * state.total_in - static_cast<size_t>(state.data_type & 7);
    if ((state.data_type & kLastBlock) != 0) return {start, end};
    start = end;
  }
}

// Lets another stream follow: clears the "final" bit, and reaches a byte boundary with an empty stored block.
void leave_open(std::string& stream) {
  const auto [start, end] = last_block_bits(stream);
  constexpr size_t kBlockHeaderBits = 3;
  stream.resize((end + kBlockHeaderBits + 7) / 8);
  stream[start / 8] = static_cast<char>(stream[start / 8] & ~(1 << start % 8));
  stream[end / 8] = static_cast<char>(stream[end / 8] & ((1 << end % 8) - 1));
  stream.append("\0\0\xff\xff", 4);
}

}  // namespace

std::string deflate_png_rows(const uint8_t* rows, size_t size) {
  struct Strip {
    std::string stream;
    size_t size = 0;
    uint32_t checksum = 0;
  };
  std::vector<Strip> strips((size + kDeflateStripBytes - 1) / kDeflateStripBytes);
  parallel_pieces(static_cast<int>(strips.size()), 1, [&](int first, int /*end*/) {
    const auto index = static_cast<size_t>(first);
    Strip& strip = strips[index];
    const uint8_t* bytes = rows + index * kDeflateStripBytes;
    strip.size = std::min(kDeflateStripBytes, size - index * kDeflateStripBytes);
    strip.checksum = libdeflate_adler32(1, bytes, strip.size);
    strip.stream = deflate_strip(bytes, strip.size);
    if (index + 1 < strips.size()) leave_open(strip.stream);
  });

  std::string stream = "\x78\x5e";  // RFC 1950: deflate with a 32 KiB window
  uLong checksum = 1;
  for (const Strip& strip : strips) {
    stream += strip.stream;
    checksum = adler32_combine(checksum, strip.checksum, static_cast<z_off_t>(strip.size));
  }
  return stream + big_endian_bytes(static_cast<uint32_t>(checksum));
}

}  // namespace isolume
