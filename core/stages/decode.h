#pragma once

#include "core/stages/chain/stage.h"

namespace isolume {

// clang-format off
#define ISOLUME_DECODE_SETTINGS(SETTING) \
  SETTING(std::string, transfer, "srgb", one_of("srgb bt709 bt1886 gamma22 gamma26 pq hlg hlg_scene acescct slog3 vlog logc3 flog dlog linear"), "", "The curve that the numbers are encoded with, whatever the frame's tag says.") \
  SETTING(std::optional<std::string>, primaries, {}, unlimited(), "", "Their primaries. If not set: the transfer's usual ones, else as tagged.") \
  SETTING(std::optional<int>, bits, {}, between(8, 16), "", "The depth of integer input, such as 10 for what Encode(bits=10) gives; if not set, the frame's, or all the bits of its type.") \
  SETTING(std::optional<double>, white_nits, {}, between(10, 10000), "nits", "The luminance of 1.0 in HDR, one value for the whole pipeline; 203 if no stage sets it.")
// clang-format on

struct Decode {
  ISOLUME_STAGE(ISOLUME_DECODE_SETTINGS);
  void prepare(std::string_view name) const;
  static std::vector<Stage> samples();
};

}  // namespace isolume
