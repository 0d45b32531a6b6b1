#include <cmath>
#include <nlohmann/json.hpp>

#include "bindings/cpp/verify/report.h"
#include "core/fail.h"

namespace isolume {
namespace {

using Json = nlohmann::ordered_json;

// JSON has no NaN or infinity.
Json json_number(double value) { return std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value)); }

Json json_of(const std::optional<Mismatch>& at) {
  if (!at) return nullptr;
  return {{"x", at->x},
          {"y", at->y},
          {"channel", at->channel},
          {"expected", json_number(at->expected)},
          {"actual", json_number(at->actual)}};
}

Json json_of(const Difference& difference) {
  return {{"pixels", difference.pixels},
          {"differing", difference.differing},
          {"failing", difference.failing},
          {"worst_ulps", difference.worst_ulps},
          {"first", json_of(difference.first)}};
}

Json json_of(const BackendCheck& check, bool every_pass) {
  Json entry{{"backend", check.backend}, {"identical", check.identical()}, {"agrees", check.agrees()}};
  if (!check.error.empty()) entry["error"] = check.error;
  if (const PassCheck* pass = check.first_divergence()) {
    entry["first_divergence"] = json_of(pass->isolated.first);
    entry["first_divergence"]["pass"] = pass->name;
  }
  if (!every_pass && check.agrees()) return entry;
  for (const PassCheck& pass : check.passes) {
    entry["passes"].push_back(
        Json{{"name", pass.name}, {"chained", json_of(pass.chained)}, {"isolated", json_of(pass.isolated)}});
  }
  if (check.fused.pixels != 0) entry["fused"] = json_of(check.fused);
  return entry;
}

}  // namespace

std::string VerifyReport::json() const {
  constexpr std::array kVerdicts{"identical", "within_tolerance", "different", "incomplete"};
  Json all{{"verdict", kVerdicts[static_cast<size_t>(verdict())]},
           {"identical", identical()},
           {"devices", Json::array()},
           {"cases", Json::array()}};
  if (tolerance) all["tolerance"] = {{"atol", tolerance->absolute}, {"rtol", tolerance->relative}};
  for (const Device& device : devices) {
    const Tally sum = tally(device.backend);
    all["devices"].push_back(Json{{"backend", device.backend},
                                  {"name", device.name},
                                  {"driver", device.driver},
                                  {"problem", device.problem},
                                  {"cases", sum.cases},
                                  {"failed_cases", sum.failed_cases},
                                  {"errors", sum.errors},
                                  {"passes", sum.passes},
                                  {"pixels", sum.pixels},
                                  {"failing_pixels", sum.failing_pixels},
                                  {"worst_ulps", sum.worst_ulps}});
  }
  for (const CaseResult& result : cases) {
    Json entry{{"name", result.name}, {"pipeline", result.pipeline}, {"frame", result.frame}};
    for (const BackendCheck& check : result.backends)
      entry["backends"].push_back(json_of(check, cases.size() == 1));
    all["cases"].push_back(std::move(entry));
  }
  return all.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace isolume
