// Any bytes are refused, or give a frame no larger than the file.
#include "core/io/plain_formats.h"
#include "tests/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace isolume;
  if (const auto frame = fuzz::parsed(data, size, decode_pfm)) {
    frame->check();
    fuzz::require(frame->color.shape().bytes() < size);
  }
  return 0;
}
