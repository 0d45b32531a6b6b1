// Whole files: reading one, replacing one, and naming one in an error.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/fail.h"

namespace isolume {

// Every byte of a file or a pipe.
std::string read_file(const std::filesystem::path& path);

// Replaces the file whole or not at all, through a temporary file beside it. Missing folders are made. A
// symbolic link is followed, an old file's permissions are kept, and a device or pipe is written directly.
void write_file(const std::filesystem::path& path, std::string_view bytes);

// A file's bytes, loaded as they are touched: refusing a header costs nothing however large the file is.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  std::string_view bytes() const { return bytes_; }

 private:
  std::shared_ptr<void> mapping_;
  std::string_view bytes_;
};

std::string lower_extension(const std::filesystem::path& path);  // ".cube" for "Look.CUBE"

// Calls `action`, and puts the file's name before the message of an Error that it raises.
template <class Action>
auto naming_file(const std::filesystem::path& path, const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    fail("{}: {}", path.string(), error.what());
  }
}

}  // namespace isolume
