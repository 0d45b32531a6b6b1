#include "core/io/exr.h"
#include "core/io/file.h"
#include "core/io/image_file.h"
#include "core/io/png.h"
#include "core/threads.h"

namespace isolume {

void check_writable(const std::filesystem::path& path, const Shape& shape,
                    const std::optional<ColorTag>& tag) {
  naming_file(path, [&] {
    const std::string extension = lower_extension(path);
    if (extension == ".png") return check_png_holds(shape, tag);
    if (extension == ".exr") return check_exr_holds(shape);
    fail("a picture is written as .png or .exr; end the name with one of them");
  });
}

void write(const std::filesystem::path& path, const Picture& picture) {
  const DelayForks no_fork_in_here;
  if (!picture.image) fail("{}: the picture has no pixels", path.string());
  check_writable(path, picture.image.shape(), picture.tag);
  const auto encode = lower_extension(path) == ".png" ? encode_png : encode_exr;
  write_file(path, naming_file(path, [&] { return encode(picture); }));
}

}  // namespace isolume
