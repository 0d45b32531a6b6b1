// OpenEXR files made with the library itself, in shapes that isolume does not write.
#pragma once

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfTiledOutputPart.h>

#include <filesystem>
#include <list>
#include <map>
#include <string>
#include <vector>

namespace isolume::test {

// A part whose sample at (x, y) is the channel's number plus `slope` times (x + 10 y).
struct TestPart {
  std::map<std::string, float> channels;
  std::string name = "main";
  std::string view;
  Imf::Header header{1, 1};
  Imf::PixelType type = Imf::FLOAT;
  float slope = 0;
};

template <class Sample>
const void* fill_plane(std::list<std::vector<char>>& planes, const TestPart& part, float first) {
  const Imath::Box2i& window = part.header.dataWindow();
  planes.emplace_back(sizeof(Sample) * (window.size().x + 1) * (window.size().y + 1));
  auto* sample = reinterpret_cast<Sample*>(planes.back().data());
  for (int y = window.min.y; y <= window.max.y; ++y) {
    for (int x = window.min.x; x <= window.max.x; ++x) {
      *sample++ = static_cast<Sample>(first + part.slope * static_cast<float>(x + 10 * y));
    }
  }
  return planes.back().data();
}

inline std::filesystem::path put_exr(const std::filesystem::path& path, const std::vector<TestPart>& parts) {
  std::vector<Imf::Header> headers;
  for (const TestPart& part : parts) {
    Imf::Header& header = headers.emplace_back(part.header);
    header.setName(part.name);
    header.setType(header.hasTileDescription() ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
    if (!part.view.empty()) header.setView(part.view);
    for (const auto& [name, first] : part.channels) header.channels().insert(name, Imf::Channel(part.type));
  }
  Imf::MultiPartOutputFile file(path.c_str(), headers.data(), static_cast<int>(headers.size()));
  for (int index = 0; const TestPart& part : parts) {
    const Imath::Box2i& window = part.header.dataWindow();
    std::list<std::vector<char>> planes;
    Imf::FrameBuffer buffer;
    const auto fill = part.type == Imf::HALF   ? fill_plane<Imath::half>
                      : part.type == Imf::UINT ? fill_plane<uint32_t>
                                               : fill_plane<float>;
    for (const auto& [name, first] : part.channels) {
      buffer.insert(name, Imf::Slice::Make(part.type, fill(planes, part, first), window));
    }
    if (part.header.hasTileDescription()) {
      Imf::TiledOutputPart tiles(file, index++);
      tiles.setFrameBuffer(buffer);
      for (int level = 0; level < tiles.numLevels(); ++level) {
        tiles.writeTiles(0, tiles.numXTiles(level) - 1, 0, tiles.numYTiles(level) - 1, level);
      }
    } else {
      Imf::OutputPart rows(file, index++);
      rows.setFrameBuffer(buffer);
      rows.writePixels(window.size().y + 1);
    }
  }
  return path;
}

}  // namespace isolume::test
