// Images dumped from another engine or port, against the reference's taps.
#pragma once

#include "bindings/cpp/verify/report.h"

namespace isolume {

// By tap name; any subset. A dump has its tap's size, and may have more channels, which are ignored. Where
// the tap holds codes, so does the dump, in any format. Elsewhere an integer dump is read as 0..1.
using Dumps = std::map<std::string, Image>;

struct DumpOptions {
  std::optional<double> atol, rtol;  // with neither, the bits must be equal
  bool flip_y = false;               // the dumps have their bottom row first
};

// The folder's <tap>.exr, .pfm and .png files.
Dumps read_dumps(const std::filesystem::path& folder);

// The report has one device, "dumps". For PassCheck::isolated, which decides the verdict, the reference is
// fed the earlier dumps in place of its own results. An unknown name is an error.
VerifyReport verify_dumps(const Pipeline& pipeline, const Frame& frame, const Dumps& dumps,
                          const DumpOptions& options = {}, std::string case_name = "frame");

}  // namespace isolume
