// What the forms of a report share.
#pragma once

#include "bindings/cpp/verify/report.h"

namespace isolume::wording {

using Rows = std::vector<std::vector<std::string>>;  // the first holds the headings

Rows device_rows(const VerifyReport& report);
// A row for each pass, and one for the fused plan.
Rows pass_rows(const BackendCheck& check, bool with_tolerance);
std::string aligned(const Rows& rows, size_t left_columns);

// "first divergence: tonemap at x=3, y=0, channel 1: expected 0.5 (0x1p-1), got ...", an error, or nothing.
std::string finding(const BackendCheck& check);

struct Detail {
  const CaseResult* result;
  const BackendCheck* check;
};
// Every check of a report with one case; else those that do not agree.
std::vector<Detail> details(const VerifyReport& report);

// As text for HTML or XML. Bytes that neither may hold become U+FFFD.
std::string escaped(std::string_view text);

}  // namespace isolume::wording
