// Compares what an OpenEXR file's headers promise with what it holds, following "OpenEXR File Layout". The
// library allocates whatever an attribute asks for, and takes a chunk that is too short as if it were whole.
#include <ImathFun.h>
#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfHuf.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>
#include <ImfVersion.h>
#include <libdeflate.h>

#include <algorithm>
#include <climits>

#include "core/fail.h"
#include "core/io/bytes.h"
#include "core/io/exr.h"
#include "core/io/exr_library.h"

namespace isolume {
namespace {

[[noreturn]] void fail_exr_promise() {
  fail("the header promises more than the file holds; it is cut short, unfinished or damaged");
}

std::string_view exr_field(std::string_view file, uint64_t at, uint64_t size) {
  if (at > file.size() || size > file.size() - at) fail_exr_promise();
  return file.substr(at, size);
}

// Reads the header that starts at `at`, and moves past it.
Imf::Header take_exr_header(std::string_view file, size_t& at, int version) {
  const size_t start = at;
  while (exr_field(file, at, 1)[0] != '\0') {
    for (int names = 0; names < 2; ++names) at = std::min(file.find('\0', at), file.size()) + 1;
    at += 4 + size_t{little_endian(exr_field(file, at, 4))};
  }
  Imf::StdISStream stream;
  stream.str(std::string(file.substr(start, ++at - start)));
  Imf::Header header;
  header.readFrom(stream, version);
  return header;
}

void check_exr_window(const Imath::Box2i& window) {
  check_image_size(int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1);
}

// The size of a chunk: a tile, or a band of rows.
Imath::V2i chunk_extent(const Imf::Header& header, bool tiled) {
  constexpr std::array kRows{1, 1, 1, 16, 32, 16, 32, 32, 32, 256};  // by compression
  if (!tiled) return {header.dataWindow().size().x + 1, kRows.at(header.compression())};
  const Imf::TileDescription& tile = header.tileDescription();
  check_image_size(tile.xSize, tile.ySize);
  return {static_cast<int>(tile.xSize), static_cast<int>(tile.ySize)};
}

uint64_t unpacked_size(const Imf::Header& header, const Imath::Box2i& chunk) {
  uint64_t size = 0;
  for (auto entry = header.channels().begin(); entry != header.channels().end(); ++entry) {
    const Imf::Channel& channel = entry.channel();
    const int columns = (chunk.size().x + 1) / channel.xSampling;
    const int rows =
        Imath::divp(chunk.max.y, channel.ySampling) - Imath::divp(chunk.min.y - 1, channel.ySampling);
    size += uint64_t{channel.type == Imf::HALF ? 2U : 4U} * static_cast<uint64_t>(int64_t{columns} * rows);
  }
  return size;
}

bool inflates_to(std::string_view packed, uint64_t size) {
  if (size > packed.size() * kBestDeflateRatio) return false;
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!decompressor) throw std::bad_alloc();
  const auto unpacked = std::make_unique_for_overwrite<char[]>(size);
  return libdeflate_zlib_decompress(decompressor.get(), packed.data(), packed.size(), unpacked.get(), size,
                                    nullptr) == LIBDEFLATE_SUCCESS;
}

uint64_t run_length_size(std::string_view packed) {
  uint64_t size = 0;
  for (size_t at = 0; at < packed.size();) {
    const int count = (static_cast<uint8_t>(packed[at]) ^ 0x80) - 0x80;  // a signed byte
    size += static_cast<uint64_t>(count < 0 ? -count : count + 1);
    at += static_cast<size_t>(count < 0 ? 1 - count : 2);
  }
  return size;
}

// The Huffman decoder of PIZ complains of unread input, but reads zeros when its input runs out. So a whole
// chunk is one that it refuses when asked for a little less than all of it.
bool piz_holds(std::string_view packed, uint64_t size) {
  constexpr uint64_t kMostWordsAByte = 255;
  constexpr uint64_t kWordsReadAhead = 32 * kMostWordsAByte;
  const uint32_t first = little_endian(exr_field(packed, 0, 2));
  const uint32_t last = little_endian(exr_field(packed, 2, 2));
  const uint64_t length_at = 4 + (first <= last ? last - first + 1 : 0);  // after the bitmap of values in use
  const std::string_view codes =
      exr_field(packed, length_at + 4, little_endian(exr_field(packed, length_at, 4)));
  if (size / 2 > std::min<uint64_t>(codes.size() * kMostWordsAByte, INT_MAX)) return false;
  if (size / 2 <= kWordsReadAhead) return true;
  const uint64_t asked = size / 2 - kWordsReadAhead;
  const auto words = std::make_unique_for_overwrite<uint16_t[]>(asked);
  try {
    Imf::hufUncompress(codes.data(), static_cast<int>(codes.size()), words.get(), static_cast<int>(asked));
  } catch (const Iex::BaseExc&) {
    return true;
  }
  return false;
}

bool chunk_is_whole(std::string_view packed, uint64_t size, Imf::Compression compression) {
  if (packed.size() == size) return true;  // stored as it is
  if (compression == Imf::PIZ_COMPRESSION) return piz_holds(packed, size);
  if (compression == Imf::RLE_COMPRESSION) return run_length_size(packed) == size;
  if (compression == Imf::ZIP_COMPRESSION || compression == Imf::ZIPS_COMPRESSION)
    return inflates_to(packed, size);
  return compression != Imf::NO_COMPRESSION;  // the other decoders notice by themselves
}

// `table` is where the part's chunk offsets start; those of the full-size level come first.
void check_exr_chunks(std::string_view file, uint64_t table, const Imf::Header& header, bool tiled,
                      bool multi_part) {
  const Imath::Box2i& window = header.dataWindow();
  const Imath::V2i extent = chunk_extent(header, tiled);
  const int across = window.size().x / extent.x + 1;
  const int count = across * (window.size().y / extent.y + 1);
  const auto offset_of = [&](int index) {
    const std::string_view field = exr_field(file, table + 8 * static_cast<uint64_t>(index), 8);
    return uint64_t{little_endian(field.substr(4))} << 32 | little_endian(field.substr(0, 4));
  };
  int farthest = 0;
  for (int index = 0; index < count; ++index) {
    if (offset_of(index) < table || offset_of(index) >= file.size()) fail_exr_promise();
    if (offset_of(index) > offset_of(farthest)) farthest = index;
  }
  // A wrong size in the header shows in the first chunk or the last, and a cut in the farthest.
  for (const int index : {0, count - 1, farthest}) {
    const uint64_t size_at = offset_of(index) + (multi_part ? 4 : 0) + (tiled ? 16 : 4);
    const std::string_view packed = exr_field(file, size_at + 4, little_endian(exr_field(file, size_at, 4)));
    const Imath::V2i corner = window.min + Imath::V2i(index % across, index / across) * extent;
    const Imath::Box2i chunk(corner, {std::min(corner.x + extent.x - 1, window.max.x),
                                      std::min(corner.y + extent.y - 1, window.max.y)});
    if (!chunk_is_whole(packed, unpacked_size(header, chunk), header.compression())) fail_exr_promise();
  }
}

void check_exr_parts(std::string_view file) {
  const auto version = static_cast<int>(little_endian(exr_field(file, 4, 4)));
  const bool multi_part = Imf::isMultiPart(version);
  size_t at = 8;
  std::vector<Imf::Header> headers{take_exr_header(file, at, version)};
  while (multi_part && exr_field(file, at, 1)[0] != '\0')
    headers.push_back(take_exr_header(file, at, version));

  uint64_t table = at + (multi_part ? 1 : 0);
  for (const Imf::Header& header : headers) {
    if (header.compression() > Imf::DWAB_COMPRESSION) {
      fail("its compression is newer than DWAB, and is not read here; save it with ZIP, PIZ or DWA");
    }
    check_exr_window(header.displayWindow());
    check_exr_window(header.dataWindow());
    const bool tiled = multi_part ? Imf::isTiled(header.type()) : Imf::isTiled(version);
    if (!header.hasType() || !Imf::isDeepData(header.type())) {
      header.sanityCheck(tiled, multi_part);
      check_exr_chunks(file, table, header, tiled, multi_part);
    }
    if (multi_part) table += uint64_t{8} * static_cast<uint32_t>(header.chunkCount());
  }
}

}  // namespace

void check_exr(std::string_view bytes) {
  calling_openexr([&] { check_exr_parts(bytes); });
}

}  // namespace isolume
