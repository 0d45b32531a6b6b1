#include "bindings/cpp/profile_report.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/fail.h"

namespace isolume {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, name, median, spread, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Profile, backend, passes, dispatches, total, upload, download, compile)

namespace {

std::vector<Cost> frame_costs(const Profile& profile) {
  if (profile.upload.bytes == 0) return {profile.total};
  return {profile.total, profile.upload, profile.download, {"compile, once", profile.compile}};
}

std::string change_cells(const Cost& cost, const std::vector<Cost>& before) {
  const auto old = std::ranges::find(before, cost.name, &Cost::name);
  if (old == before.end() || old->median <= 0) return std::string(20, ' ');
  const bool noise = std::abs(cost.median - old->median) <= cost.spread + old->spread;
  return fmt::format("{:>10.4f}{:>10}", old->median,
                     noise ? "noise" : fmt::format("{:+.0f}%", 100 * (cost.median / old->median - 1)));
}

std::string cost_section(std::string_view heading, const std::vector<Cost>& costs,
                         const std::vector<Cost>& before) {
  std::string text = fmt::format("\n{:>10}{:>10}{:>10}{:>10}{}  {}\n", "ms", "spread", "MB", "GB/s",
                                 before.empty() ? "" : "    before    change", heading);
  for (const Cost& cost : costs) {
    const double megabytes = static_cast<double>(cost.bytes) / 1e6;
    text += fmt::format("{:>10.4f}{:>10.4f}{:>10.2f}{:>10.1f}{}  {}\n", cost.median, cost.spread, megabytes,
                        cost.median > 0 ? megabytes / cost.median : 0,
                        before.empty() ? "" : change_cells(cost, before), cost.name);
  }
  return text;
}

}  // namespace

std::string profile_table(const Profile& profile, const std::optional<Profile>& before) {
  const Profile old = before.value_or(Profile{});
  return cost_section("pass by pass", profile.passes, old.passes) +
         cost_section("fused", profile.dispatches, old.dispatches) +
         cost_section("a frame", frame_costs(profile), before ? frame_costs(old) : std::vector<Cost>{});
}

std::string profile_json(const Profile& profile) { return nlohmann::json(profile).dump(2) + "\n"; }

Profile parse_profile(std::string_view json) {
  try {
    return nlohmann::json::parse(json).get<Profile>();
  } catch (const nlohmann::json::exception& error) {
    fail("this is not a saved profile: {}", error.what());
  }
}

}  // namespace isolume
