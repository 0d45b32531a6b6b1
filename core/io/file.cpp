#include "core/io/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>
#include <vector>

#include "core/io/bytes.h"

namespace isolume {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_errno(int code = errno) { throw std::system_error(code, std::generic_category()); }

struct StreamCloser {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, StreamCloser>;

Stream open_stream(const fs::path& path, const char* mode) {
  Stream stream(std::fopen(path.c_str(), mode));
  if (!stream) throw_errno();
  return stream;
}

// A full disk may show only when the stream is closed.
void write_and_close(Stream stream, std::string_view bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), bytes.size(), 1, stream.get()) != 1) throw_errno();
  if (std::fclose(stream.release()) != 0) throw_errno();
}

// Unlike fs::canonical, it follows a link whose target does not exist yet.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

// What a write has made so far; removed, newest first, unless the write succeeds.
struct Leftovers {
  std::vector<fs::path> paths;
  ~Leftovers() {
    std::error_code ignored;
    for (; !paths.empty(); paths.pop_back()) fs::remove(paths.back(), ignored);
  }
};

void make_folders(const fs::path& folder, Leftovers& made) {
  if (folder.empty() || fs::exists(folder)) return;
  make_folders(folder.parent_path(), made);
  if (fs::create_directory(folder)) made.paths.push_back(folder);
}

void replace_file(const fs::path& path, std::string_view bytes) {
  const fs::file_status old = fs::status(path);  // also refuses a loop of links
  if (fs::exists(old) && !fs::is_regular_file(old)) return write_and_close(open_stream(path, "wbe"), bytes);
  if (fs::exists(old) && ::access(path.c_str(), W_OK) != 0) throw_errno();

  const fs::path target = follow_links(path);
  Leftovers made;
  make_folders(target.parent_path(), made);
  const fs::path temporary =
      target.parent_path() / fmt::format(".isolume-{}-{:08x}.tmp", ::getpid(), std::random_device{}());
  Stream stream = open_stream(temporary, "wbxe");
  made.paths.push_back(temporary);
  std::error_code no_permissions_here;  // FAT and some network file systems
  if (fs::exists(old)) fs::permissions(temporary, old.permissions() & fs::perms::all, no_permissions_here);
  write_and_close(std::move(stream), bytes);
  fs::rename(temporary, target);
  made.paths.clear();
}

}  // namespace

std::string read_file(const fs::path& path) try {
  const Stream stream = open_stream(path, "rbe");
  std::string bytes;
  std::array<char, 1 << 14> block{};
  while (const size_t count = std::fread(block.data(), 1, block.size(), stream.get())) {
    bytes.append(block.data(), count);
  }
  if (std::ferror(stream.get()) != 0) throw_errno();
  return bytes;
} catch (const std::system_error& error) {
  fail("{}: cannot read it: {}", path.string(), error.code().message());
}

void write_file(const fs::path& path, std::string_view bytes) try {
  replace_file(path, bytes);
} catch (const std::system_error& error) {
  fail("{}: cannot write it: {}", path.string(), error.code().message());
}

MappedFile::MappedFile(const fs::path& path) try {
  if (fs::is_other(path)) fail("{}: cannot read it: it is a pipe or a device, not a file", path.string());
  const size_t size = fs::file_size(path);
  if (size == 0) fail("{}: the file is empty", path.string());
  const Stream stream = open_stream(path, "rbe");
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, ::fileno(stream.get()), 0);
  if (start == MAP_FAILED) throw_errno();
  mapping_.reset(start, [size](void* mapped) { ::munmap(mapped, size); });
  bytes_ = {static_cast<const char*>(start), size};
} catch (const std::system_error& error) {
  fail("{}: cannot read it: {}", path.string(), error.code().message());
}

std::string lower_extension(const fs::path& path) { return ascii_lower(path.extension().string()); }

}  // namespace isolume
