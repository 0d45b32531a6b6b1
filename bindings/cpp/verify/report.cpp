#include "bindings/cpp/verify/report.h"

#include <algorithm>
#include <atomic>
#include <future>

#include "core/io/file.h"
#include "core/threads.h"

namespace isolume {
namespace {

CaseResult run_case(const VerifyCase& one, const std::vector<VerifyTarget>& targets) {
  const VerifyCase::Subject subject = one.make();
  CaseResult result(one.name, subject.pipeline, subject.frame);
  const Expectation expectation(subject.pipeline, subject.frame);
  for (const auto& [device, backend] : targets) {
    if (!backend) continue;
    try {
      result.backends.push_back(expectation.check({device.backend, backend}, one.fused));
    } catch (const DeviceError& error) {
      result.backends.push_back({.backend = device.backend, .error = error.what()});
    }
  }
  return result;
}

}  // namespace

CaseResult::CaseResult(std::string case_name, const Pipeline& its_pipeline, const Frame& its_frame)
    : name(std::move(case_name)),
      pipeline(describe(its_pipeline)),
      frame(describe(its_frame.color.shape()) + ", " + describe(its_frame.tag)) {}

Tally VerifyReport::tally(std::string_view backend) const {
  Tally sum;
  const auto add = [&](const Difference& difference) {
    sum.pixels += difference.pixels;
    sum.failing_pixels += difference.failing;
    sum.worst_ulps = std::max(sum.worst_ulps, difference.worst_ulps);
  };
  for (const CaseResult& result : cases) {
    for (const BackendCheck& check : result.backends) {
      if (check.backend != backend) continue;
      ++sum.cases;
      if (!check.agrees()) ++(check.error.empty() ? sum.failed_cases : sum.errors);
      sum.passes += check.passes.size();
      for (const PassCheck& pass : check.passes) add(pass.isolated);
      add(check.fused);
    }
  }
  return sum;
}

Verdict VerifyReport::verdict() const {
  bool complete = !devices.empty();
  for (const Device& device : devices) {
    const Tally sum = tally(device.backend);
    if (sum.failed_cases != 0) return Verdict::different;
    complete = complete && sum.pixels != 0 && sum.errors == 0;
  }
  if (!complete) return Verdict::incomplete;
  return std::ranges::all_of(cases, &CaseResult::identical) ? Verdict::identical : Verdict::within_tolerance;
}

std::string VerifyReport::conclusion() const {
  size_t passes = 0;
  std::vector<std::string> failed, unfinished;
  for (const Device& device : devices) {
    const Tally sum = tally(device.backend);
    passes += sum.passes;
    if (sum.failed_cases != 0) failed.push_back(device.backend);
    if (sum.errors != 0 || sum.pixels == 0) unfinished.push_back(device.backend);
  }
  if (!failed.empty()) return fmt::format("DIFFERENT from the reference: {}", join(failed));
  if (devices.empty()) return "NOTHING was compared: no Vulkan or OpenGL device was found";
  if (!unfinished.empty()) return fmt::format("INCOMPLETE: not every case ran on {}", join(unfinished));
  if (identical() || !tolerance)
    return fmt::format("identical: {} of {} passes have the reference's bits", passes, passes);
  return fmt::format("within tolerance (atol {}, rtol {}), but not identical", tolerance->absolute,
                     tolerance->relative);
}

void VerifyReport::save(const std::filesystem::path& path) const {
  const std::string extension = lower_extension(path);
  if (extension == ".txt") return write_file(path, table());
  if (extension == ".json") return write_file(path, json());
  if (extension == ".xml") return write_file(path, junit());
  if (extension == ".html") return write_file(path, html());
  fail("{}: a report is written as .html, .json, .xml or .txt; end the name with one of them", path.string());
}

std::vector<VerifyTarget> verify_targets(const std::vector<std::string>& names) {
  std::vector<VerifyTarget> targets;
  const auto add = [&](const std::string& name) {
    const OpenBackend opened = open_backend(name);
    if (std::ranges::any_of(targets,
                            [&](const auto& target) { return target.device.backend == opened.name; }))
      return;
    Device described{opened.name, "Eigen reference"};
    for (const Device& device : opened.name.starts_with("cpu") ? std::vector<Device>{} : devices()) {
      if (device.backend == opened.name) described = device;
    }
    targets.push_back({described, opened.backend});
  };
  for (const std::string& name : names) {
    std::ranges::for_each(name == "cpu" ? cpu_backends() : std::vector{name}, add);
  }
  for (const Device& device : names.empty() ? devices() : std::vector<Device>{}) {
    if (device.backend == "cpu") continue;
    targets.push_back({device, device.problem.empty() ? open_backend(device.backend).backend : nullptr});
  }
  return targets;
}

VerifyReport verify_cases(const std::vector<VerifyCase>& cases, const std::vector<VerifyTarget>& targets,
                          const std::function<void()>& progress) {
  VerifyReport report;
  for (const VerifyTarget& target : targets) report.devices.push_back(target.device);
  if (std::ranges::none_of(targets, [](const auto& target) { return target.backend != nullptr; }))
    return report;

  report.cases.resize(cases.size());
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  const auto work = [&] {
    try {
      for (size_t index = next++; index < cases.size(); index = next++) {
        const auto run = [&] { return run_case(cases[index], targets); };
        report.cases[index] = cases.size() == 1 ? run() : naming_file(cases[index].name, run);
        const std::lock_guard lock(mutex);
        if (progress) progress();
      }
    } catch (...) {
      next = cases.size();
      throw;
    }
  };
  // Threads of our own: a TBB worker that waits inside a backend's lock could take up another case.
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(static_cast<size_t>(threads()), cases.size()))
    helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
  return report;
}

}  // namespace isolume
