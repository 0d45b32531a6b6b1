// OpenEXR files. Errors do not name the file; the caller does.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/graph/frame.h"
#include "core/io/exr_layers.h"

namespace isolume {

inline constexpr std::string_view kExrSignature = "\x76\x2f\x31\x01";
inline constexpr std::string_view kExrDataNote = "data";  // the tag note of a picture that has no tag

// Refuses a file that is past the size limits, or holds less than its headers promise.
void check_exr(std::string_view bytes);

class ExrReader {
 public:
  // `bytes` are those of the file at `path`.
  ExrReader(const std::filesystem::path& path, std::string_view bytes);
  ~ExrReader();

  const ExrLayers& layers() const;
  Placement placement(const ExrLayer& layer) const;
  // `with_space` false leaves the chromaticities unread, for a caller that overrides them.
  ColorTag tag(const ExrLayer& layer, bool with_space) const;

  // Each returns an image the size of the display window, which decode() fills.
  Image want_color(const ExrLayer& layer);
  Image want_data(const ExrLayer& layer, int channels, bool as_float32 = false);
  // Decompresses each part once, however many images are wanted from it.
  void decode();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

void check_exr_holds(const Shape& shape);
std::string encode_exr(const Picture& picture);

}  // namespace isolume
