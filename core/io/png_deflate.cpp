#include <libdeflate.h>

#include <memory>

#include "core/io/png.h"

namespace isolume {

std::string deflate_png_rows(const uint8_t* rows, size_t size) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor(
      libdeflate_alloc_compressor(2), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string stream(libdeflate_zlib_compress_bound(compressor.get(), size), '\0');
  stream.resize(libdeflate_zlib_compress(compressor.get(), rows, size, stream.data(), stream.size()));
  return stream;
}

}  // namespace isolume
