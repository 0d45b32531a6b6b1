// Colour spaces, and the tag that says what an image's numbers mean.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace isolume {

// CIE 1931 xy of red, green, blue and white, in that order.
struct Primaries {
  std::array<double, 8> xy{0.64, 0.33, 0.30, 0.60, 0.15, 0.06, 0.3127, 0.3290};  // Rec.709, D65
  bool operator==(const Primaries&) const = default;
};

// A name ("rec709", "display_p3", "dci_p3", "rec2020", "acescg", "aces2065_1", "xyz", or a camera gamut), or
// eight numbers with commas between them.
Primaries parse_primaries(std::string_view text);
// What parse_primaries reads back as the same primaries.
std::string primaries_name(const Primaries& primaries);
// Primaries as a file states them: a named set where they differ from it only by the file's rounding.
Primaries recognise_primaries(const std::array<double, 8>& xy);

enum class Transfer : unsigned char {
  linear,
  srgb,
  bt709,
  bt1886,
  gamma22,
  gamma26,
  pq,
  hlg,        // display light: the BT.2100 EOTF of a 1000-nit display
  hlg_scene,  // scene light: the BT.2100 OETF alone
  acescct,
  slog3,
  vlog,
  logc3,
  flog,
  dlog,
  oklab,  // not a curve: the channels are L, a, b
};

Transfer parse_transfer(std::string_view name);
std::string_view transfer_name(Transfer transfer);
bool is_log(Transfer transfer);          // holds scene light
bool is_sdr_display(Transfer transfer);  // holds display light from black to white and no more
bool is_hdr_display(Transfer transfer);
// The primaries that go with a transfer unless others are named: Rec.2020 for PQ, a camera's own for its log.
std::optional<Primaries> usual_primaries(Transfer transfer);

struct ColorSpace {
  Transfer transfer = Transfer::linear;
  Primaries primaries;
  bool operator==(const ColorSpace&) const = default;
};

// "transfer/primaries", or one of the two. A transfer alone takes its usual primaries, else Rec.709.
// Primaries alone take `implied`, except those that are only used linear (ACES, XYZ).
ColorSpace parse_space(std::string_view text, Transfer implied);
std::string space_name(const ColorSpace& space);

enum class Light : unsigned char { scene, display };
enum class Alpha : unsigned char { premultiplied, straight };

inline constexpr double kReferenceWhiteNits = 203;  // Report ITU-R BT.2408

struct ColorTag {
  ColorSpace space;
  Light light = Light::scene;
  Alpha alpha = Alpha::premultiplied;
  bool hdr = false;  // display light that may exceed 1
  int bits = 0;      // samples are full-range codes of this many bits; 0 for real numbers
  bool operator==(const ColorTag&) const = default;
};

// The tag that `space` implies: linear and log hold scene light, the others display light.
ColorTag tag_for(const ColorSpace& space);
std::string describe(const ColorTag& tag);  // "display-referred srgb/rec709"

}  // namespace isolume
