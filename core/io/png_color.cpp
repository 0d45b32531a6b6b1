// Colour tags to and from PNG's colour chunks. The code points are those of ITU-T H.273.
#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "core/io/png.h"
#include "core/io/tag_note.h"

namespace isolume {
namespace {

struct CicpPrimaries {
  uint8_t code;
  std::string_view primaries;  // as parse_primaries reads them
};

constexpr std::array<CicpPrimaries, 8> kCicpPrimaries{{
    {1, "rec709"},
    {9, "rec2020"},
    {10, "xyz"},
    {11, "dci_p3"},
    {12, "display_p3"},
    {5, "0.64,0.33,0.29,0.6,0.15,0.06,0.3127,0.329"},     // BT.601, 625 lines
    {6, "0.63,0.34,0.31,0.595,0.155,0.07,0.3127,0.329"},  // BT.601, 525 lines
    {2, "rec709"},                                        // unspecified
}};

struct TransferCode {
  uint32_t code;
  Transfer transfer;
};

// Reading takes the first entry with a code, and writing the first with a transfer.
constexpr std::array<TransferCode, 12> kCicpTransfers{{{1, Transfer::bt709},
                                                       {4, Transfer::gamma22},
                                                       {8, Transfer::linear},
                                                       {13, Transfer::srgb},
                                                       {16, Transfer::pq},
                                                       {18, Transfer::hlg},
                                                       {1, Transfer::bt1886},
                                                       {18, Transfer::hlg_scene},
                                                       {6, Transfer::bt709},
                                                       {14, Transfer::bt709},
                                                       {15, Transfer::bt709},
                                                       {2, Transfer::srgb}}};

// A gamma of 1/2.2 is what most programs write for sRGB.
constexpr std::array<TransferCode, 5> kPngGammas{{{45455, Transfer::srgb},
                                                  {45455, Transfer::gamma22},
                                                  {41667, Transfer::bt1886},
                                                  {38462, Transfer::gamma26},
                                                  {100000, Transfer::linear}}};

constexpr double kPngUnit = 100000;

ColorSpace space_from_cicp(const std::array<uint8_t, 4>& cicp) {
  const auto primaries = std::ranges::find(kCicpPrimaries, cicp[0], &CicpPrimaries::code);
  const auto transfer = std::ranges::find(kCicpTransfers, cicp[1], &TransferCode::code);
  if (primaries == kCicpPrimaries.end() || transfer == kCicpTransfers.end() || cicp[2] != 0) {
    fail("its cICP chunk (primaries {}, transfer {}, matrix {}) is no colour space known here; set 'space'",
         cicp[0], cicp[1], cicp[2]);
  }
  if (cicp[3] != 1) fail("its cICP chunk says that the codes are narrow range; convert it to full range");
  return {transfer->transfer, parse_primaries(primaries->primaries)};
}

ColorSpace space_from_chunks(const PngColor& color) {
  if (color.cicp) return space_from_cicp(*color.cicp);
  ColorSpace space{Transfer::srgb, {}};
  if (color.srgb) return space;
  const auto gamma = std::ranges::find_if(kPngGammas, [&](const TransferCode& known) {
    return color.gamma && std::abs(int64_t{*color.gamma} - known.code) <= 100;
  });
  if (gamma != kPngGammas.end()) space.transfer = gamma->transfer;
  if (color.chromaticities) {
    std::array<double, 8> xy{};
    for (size_t i = 0; i < 8; ++i) xy[i] = (*color.chromaticities)[(i + 2) % 8] / kPngUnit;
    space.primaries = recognise_primaries(xy);
  }
  return space;
}

}  // namespace

PngColor png_color_for(const ColorTag& tag) {
  const ColorSpace& space = tag.space;
  PngColor color{.srgb = space == ColorSpace{Transfer::srgb, {}}};
  const auto primaries = std::ranges::find_if(kCicpPrimaries, [&](const CicpPrimaries& known) {
    return parse_primaries(known.primaries) == space.primaries;
  });
  const auto transfer = std::ranges::find(kCicpTransfers, space.transfer, &TransferCode::transfer);
  if (!color.srgb && primaries != kCicpPrimaries.end() && transfer != kCicpTransfers.end()) {
    color.cicp = {primaries->code, static_cast<uint8_t>(transfer->code), 0, 1};
  }
  const auto gamma = std::ranges::find(kPngGammas, space.transfer, &TransferCode::transfer);
  if (gamma != kPngGammas.end()) color.gamma = gamma->code;
  if (color.gamma && std::ranges::min(space.primaries.xy) >= 0) {
    color.chromaticities.emplace();
    for (size_t i = 0; i < 8; ++i) {
      (*color.chromaticities)[(i + 2) % 8] =
          static_cast<uint32_t>(std::lround(space.primaries.xy[i] * kPngUnit));
    }
  }
  const ColorTag stored{space, tag.light, Alpha::straight, tag.hdr};
  if (tag_from_png(color) != stored) color.note = tag_note(stored);
  return color;
}

ColorTag tag_from_png(const PngColor& color) {
  ColorTag tag = color.note.empty() ? tag_for(space_from_chunks(color)) : parse_tag_note(color.note);
  if (color.note.empty()) tag.light = Light::display;  // linear codes too: they end at white
  tag.alpha = Alpha::straight;
  return tag;
}

}  // namespace isolume
