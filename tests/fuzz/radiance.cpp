// Any bytes are refused, or give a valid frame.
#include "core/io/plain_formats.h"
#include "tests/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace isolume;
  const auto frame = fuzz::parsed(data, size, [](std::string_view bytes) { return decode_radiance(bytes); });
  if (frame) frame->check();
  return 0;
}
