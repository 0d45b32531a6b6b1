#include <algorithm>
#include <cstring>

#include "bindings/cpp/verify/wording.h"
#include "core/fail.h"
#include "core/io/image_file.h"

namespace isolume {
namespace {

using wording::escaped;

constexpr size_t kMostSections = 200;
constexpr size_t kMostMaps = 300;

// Every rule is under .isolume-verify, so that a notebook's own page keeps its look.
constexpr std::string_view kStyle = R"(<style>
.isolume-verify { font: 14px/1.45 system-ui, sans-serif; max-width: 76em; }
.isolume-verify table { border-collapse: collapse; margin: .6em 0; font-variant-numeric: tabular-nums; }
.isolume-verify th, .isolume-verify td { padding: .15em .7em; text-align: right; border-bottom: 1px solid #8884; }
.isolume-verify .text { text-align: left; }
.isolume-verify .good { color: #1a8a3c; }
.isolume-verify .bad { color: #d9382c; }
.isolume-verify code { overflow-wrap: anywhere; }
.isolume-verify details { border-top: 1px solid #8886; padding: .5em 0; }
.isolume-verify summary { cursor: pointer; font-weight: 600; }
.isolume-verify figure { display: inline-block; margin: .4em .8em .4em 0; width: 256px; vertical-align: top; }
.isolume-verify img { image-rendering: pixelated; display: block; }
.isolume-verify .key { padding: .1em .6em; margin-right: .2em; white-space: nowrap; }
</style>
)";

struct Shade {
  int up_to_level;  // of Difference::map
  std::array<uint8_t, 3> color;
  std::string_view meaning;
};

constexpr std::array<Shade, 5> kShades{{{0, {24, 24, 32}, "agrees"},
                                        {1, {64, 132, 230}, "1 ULP"},
                                        {4, {60, 200, 170}, "2 to 15"},
                                        {12, {250, 210, 60}, "16 to 4095"},
                                        {64, {255, 80, 70}, "more"}}};

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t group = 0;
    for (size_t i = 0; i < count; ++i) group |= uint32_t{static_cast<uint8_t>(bytes[at + i])} << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[group >> (18 - 6 * i) & 63U] : '=';
  }
  return text;
}

std::string map_figure(std::string_view name, const Difference& difference) {
  const Image& map = *difference.map;
  const Image colored({map.width(), map.height(), 3, Format::uint8});
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const Shade& shade =
          *std::ranges::lower_bound(kShades, map.row<uint8_t>(y)[x], {}, &Shade::up_to_level);
      std::memcpy(colored.row(y) + ptrdiff_t{3} * x, shade.color.data(), 3);
    }
  }
  const auto shown = [&](int side) {
    return std::max(side * kDifferenceMapSide / std::max(map.width(), map.height()), 8);
  };
  return fmt::format(
      R"(<figure><img alt="Where {0} differs" width="{1}" height="{2}" src="data:image/png;base64,{3}">)"
      "<figcaption>{0}: {4} of {5} pixels</figcaption></figure>\n",
      escaped(name), shown(map.width()), shown(map.height()),
      base64(encode_png({colored, Frame(colored).tag})), difference.failing, difference.pixels);
}

std::string map_key() {
  std::string html = "<p>";
  for (const auto& [level, color, meaning] : kShades) {
    html += fmt::format(R"(<span class="key" style="background: #{:02x}{:02x}{:02x}; color: {}">{}</span>)",
                        color[0], color[1], color[2], level == 0 ? "white" : "black", meaning);
  }
  return html + " Each map shows its pass alone, with both sides on the same inputs.</p>\n";
}

// `is_bad` is given the index of a row below the headings.
std::string html_table(const wording::Rows& rows, size_t text_columns,
                       const std::function<bool(size_t)>& is_bad) {
  std::string html = "<table>\n";
  for (size_t row = 0; row < rows.size(); ++row) {
    html += row > 0 && is_bad(row - 1) ? R"(<tr class="bad">)" : "<tr>";
    for (size_t i = 0; i < rows[0].size(); ++i) {
      html +=
          fmt::format("<{0}{1}>{2}</{0}>", row == 0 ? "th" : "td", i < text_columns ? R"( class="text")" : "",
                      i < rows[row].size() ? escaped(rows[row][i]) : "");
    }
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string check_section(const wording::Detail& detail, bool with_tolerance, bool open, size_t& maps_left) {
  const BackendCheck& check = *detail.check;
  std::string html = fmt::format(
      "<details{}><summary>{} on {}</summary>\n<p>{}<br><code>{}</code></p>\n<p class=\"bad\">{}</p>\n",
      open ? " open" : "", escaped(detail.result->name), escaped(check.backend),
      escaped(detail.result->frame), escaped(detail.result->pipeline), escaped(wording::finding(check)));
  const auto difference_in = [&](size_t row) -> const Difference& {
    return row < check.passes.size() ? check.passes[row].isolated : check.fused;
  };
  const wording::Rows rows = wording::pass_rows(check, with_tolerance);
  if (rows.size() > 1)
    html += html_table(rows, 1, [&](size_t row) { return difference_in(row).failing != 0; });
  std::string figures;
  for (size_t row = 0; row + 1 < rows.size() && maps_left > 0; ++row) {
    if (!difference_in(row).map) continue;
    figures += map_figure(rows[row + 1][0], difference_in(row));
    --maps_left;
  }
  return html + (figures.empty() ? "" : map_key() + figures) + "</details>\n";
}

}  // namespace

std::string VerifyReport::html_fragment() const {
  std::string page = fmt::format("<div class=\"isolume-verify\">\n{}<h2 class=\"{}\">{}</h2>\n", kStyle,
                                 agrees() ? "good" : "bad", escaped(conclusion()));
  page += html_table(wording::device_rows(*this), 3, [&](size_t row) {
    const Tally sum = tally(devices[row].backend);
    return sum.failed_cases + sum.errors != 0 || sum.pixels == 0;
  });
  for (const Device& device : devices) {
    if (device.problem.empty()) continue;
    page += fmt::format("<p class=\"bad\">{} cannot be used: {}</p>\n", escaped(device.backend),
                        escaped(device.problem));
  }
  const std::vector<wording::Detail> shown = wording::details(*this);
  size_t maps_left = kMostMaps;
  for (size_t i = 0; i < std::min(shown.size(), kMostSections); ++i) {
    const bool open = i == 0 || (!shown[i].check->agrees() && i < 4);
    page += check_section(shown[i], tolerance.has_value(), open, maps_left);
  }
  if (shown.size() > kMostSections || maps_left == 0) {
    page += fmt::format(
        "<p>This page holds at most {} checks and {} maps. The JSON report has every failure.</p>\n",
        kMostSections, kMostMaps);
  }
  return page + "</div>\n";
}

std::string VerifyReport::html() const {
  return R"(<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>isolume verify</title></head>
<body style="margin: 1.5em">
)" + html_fragment() +
         "</body>\n</html>\n";
}

}  // namespace isolume
