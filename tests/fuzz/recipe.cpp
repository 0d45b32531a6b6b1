// Any text is refused in one line, or gives a pipeline that survives being written and read again. The
// recipes are self-contained, so no file is opened.
#include "bindings/cpp/recipe/recipe.h"

#include "tests/fuzz/fuzz.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace isolume;
  std::optional<Pipeline> pipeline;
  try {
    pipeline = parse_recipe({reinterpret_cast<const char*>(data), size});
  } catch (const Error& error) {
    const std::string_view message = error.what();
    fuzz::require(message.starts_with("line ") &&
                  message.find_first_of("\r\n\x1b") == std::string_view::npos);
    return 0;
  }
  const std::string text = format_recipe(*pipeline);
  fuzz::require(format_recipe(parse_recipe(text)) == text);
  return 0;
}
