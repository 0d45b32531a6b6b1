// Running cases on devices, and the outcome as a table, JSON, JUnit XML or a web page.
#pragma once

#include "bindings/cpp/verify.h"
#include "bindings/cpp/verify/cases.h"

namespace isolume {

struct CaseResult : Verification {
  CaseResult() = default;
  CaseResult(std::string case_name, const Pipeline& its_pipeline, const Frame& its_frame);

  std::string name;
  std::string pipeline;  // described
  std::string frame;     // likewise
};

// Of one device, over all cases.
struct Tally {
  size_t cases = 0, passes = 0, pixels = 0;
  size_t failed_cases = 0;    // that diverge
  size_t errors = 0;          // cases that did not run
  size_t failing_pixels = 0;  // each pass on the same inputs, and the fused output
  uint64_t worst_ulps = 0;    // likewise
};

enum class Verdict : unsigned char {
  identical,
  within_tolerance,  // dumps only
  different,
  incomplete,  // nothing differed, but nothing was compared, or a device could not run a case
};

struct VerifyReport {
  std::vector<Device> devices;
  std::vector<CaseResult> cases;
  std::optional<Tolerance> tolerance;

  Tally tally(std::string_view backend) const;
  Verdict verdict() const;
  // Something was compared, and all of it has the same bits.
  bool identical() const { return verdict() == Verdict::identical; }
  bool agrees() const { return identical() || verdict() == Verdict::within_tolerance; }
  std::string conclusion() const;  // one line

  // Each lists every pass of a report with one case, and the passes of failed cases otherwise.
  std::string table() const;
  std::string json() const;
  std::string junit() const;
  std::string html() const;           // a whole page, which loads nothing
  std::string html_fragment() const;  // for a notebook
  // By extension: .txt, .json, .xml or .html.
  void save(const std::filesystem::path& path) const;
};

struct VerifyTarget {
  Device device;
  std::shared_ptr<Backend> backend;  // null if the device has a problem
};

// No names means every device but the CPU, usable or not. "cpu" means each of its code paths.
std::vector<VerifyTarget> verify_targets(const std::vector<std::string>& names = {});

// Each case on each target, on threads() threads. A DeviceError becomes that check's `error`.
// `progress` is called after each case, by one thread at a time; if it raises, the run ends.
VerifyReport verify_cases(const std::vector<VerifyCase>& cases, const std::vector<VerifyTarget>& targets,
                          const std::function<void()>& progress = {});

}  // namespace isolume
