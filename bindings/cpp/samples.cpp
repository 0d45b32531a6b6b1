#include "bindings/cpp/samples.h"

#include "core/fail.h"
#include "core/math/exact.h"
#include "core/math/formats.h"
#include "core/scene/demo_scene.h"
#include "core/stages/all.h"
#include "core/threads.h"

namespace isolume {
namespace {

std::vector<Value> alternatives(const Setting& setting) {
  if (setting.kind == SettingKind::flag) return {false, true};
  return {setting.limits.choices.begin(), setting.limits.choices.end()};
}

float noise_value(uint32_t key) {
  const uint32_t bits = scalar::hash_word(key), extra = scalar::hash_word(bits);
  const uint32_t sign = extra % 16 == 0 ? 0x80000000U : 0;
  return scalar::real_from_bits(sign | (107 + (extra >> 8U) % 40) << 23U | (bits & 0x7fffffU));
}

// One value in 32 becomes something that arithmetic must not meet.
float spoiled(float value, uint32_t key) {
  constexpr std::array kAwkward{0x7fc00000U, 0xffc00001U, 0x7f800001U, 0x7f800000U, 0xff800000U, 0x80000000U,
                                0U,          1U,          0x807fffffU, 0x00800000U, 0x7f7fffffU, 0xff7fffffU};
  const uint32_t bits = scalar::hash_word(~key);
  return bits % 32 == 0 ? scalar::real_from_bits(kAwkward[(bits >> 8U) % kAwkward.size()]) : value;
}

// Replaces each sample with value(sample, key), where keys count the samples from `first_key`.
template <class Function>
void rewrite(const Image& image, uint32_t first_key, Function value) {
  const int row_samples = image.width() * image.channels();
  parallel_pieces(image.height(), 64, [&](int begin, int end) {
    for (int y = begin; y < end; ++y) {
      float* row = image.row<float>(y);
      for (int i = 0; i < row_samples; ++i)
        value(row[i], first_key + static_cast<uint32_t>(y * row_samples + i));
    }
  });
}

}  // namespace

std::vector<StageSample> stage_samples() {
  std::vector<StageSample> samples;
  for (const StageType* type : stage_types()) {
    const std::vector<Stage> own = type->samples();
    for (size_t i = 0; i < own.size(); ++i) {
      samples.push_back({i == 0 ? type->name : fmt::format("{}/sample={}", type->name, i + 1), own[i]});
    }
    for (const Setting& setting : type->settings) {
      for (const Value& value : alternatives(setting)) {
        if (value == own.front().get(setting.name)) continue;
        const auto* text = std::get_if<std::string>(&value);
        samples.push_back({fmt::format("{}/{}={}", type->name, setting.name, text ? *text : describe(value)),
                           own.front().with({{setting.name, value}})});
      }
    }
  }
  return samples;
}

Pipeline sample_chain() {
  return {Ssao{}, Exposure{.ev = 0.25}, Bloom{}, Tonemap{}, Lut::samples().front(), Encode{}};
}

Frame hard_frame(HardInput input, int width, int height, int channels, uint32_t seed) {
  Frame frame = demo_frame(width, height);
  frame.color = Image({width, height, channels});
  frame.ambient = {};
  frame.index = seed;
  const uint32_t start = scalar::hash_word(seed);
  rewrite(frame.color, start, [&](float& sample, uint32_t key) {
    if (input == HardInput::halves) {
      // Pixel n's channels take half number n, and that number times two odd factors.
      const uint32_t pixel = (key - start) / static_cast<uint32_t>(channels),
                     channel = (key - start) % static_cast<uint32_t>(channels);
      sample = scalar::unpack_half(pixel * (1 + 24690 * channel));
    } else {
      sample = input == HardInput::noise ? noise_value(key) : spoiled(noise_value(key), key);
    }
  });
  if (input == HardInput::non_finite) {
    for (const Image& buffer : {frame.depth, frame.normal}) {
      rewrite(buffer, ~start, [](float& sample, uint32_t key) {
        sample = spoiled(key % 61 == 0 ? noise_value(key) : sample, key);
      });
    }
  }
  return frame;
}

}  // namespace isolume
