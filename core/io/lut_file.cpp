#include "core/io/lut_file.h"

#include "core/io/cube.h"
#include "core/io/file.h"

namespace isolume {

LutTable read_lut(const std::filesystem::path& path, std::string_view) {
  const MappedFile file(path);
  return naming_file(path, [&] { return parse_cube(file.bytes()); });
}

void write_lut(const std::filesystem::path& path, const LutTable& lut, std::string_view) {
  write_file(path, naming_file(path, [&] {
               lut.check();
               if (lower_extension(path) != ".cube") fail("a LUT is written as .cube");
               return format_cube(lut);
             }));
}

}  // namespace isolume
