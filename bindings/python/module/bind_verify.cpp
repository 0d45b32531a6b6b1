// Verification reports, and the plan as text.
#include "bindings/cpp/verify/dumps.h"
#include "bindings/python/module/module.h"
#include "core/graph/plan_text.h"

namespace isolume::python {
namespace {

using Names = std::vector<std::string>;

VerifyReport verify_interruptibly(const std::vector<VerifyCase>& cases, const Names& backends) {
  return verify_cases(cases, verify_targets(backends), check_interrupt);
}

VerifyReport verify_pipeline(const Pipeline& pipeline, const Frame* frame, const Names& backends) {
  return verify_interruptibly(
      frame ? std::vector{single_case("frame", pipeline, *frame)} : hard_cases(pipeline), backends);
}

VerifyReport verify_suite(const Names& backends, const Names& filters, std::optional<size_t> random,
                          uint32_t seed, const std::string& math) {
  const std::vector<VerifyCase> cases = random ? random_cases(*random, seed) : suite_cases();
  return verify_interruptibly(with_settings(filter_cases(cases, filters), {"math=" + math}), backends);
}

VerifyReport verify_against(const Pipeline& pipeline, const Frame& frame, const Dumps& dumps,
                            const std::optional<std::filesystem::path>& folder, std::optional<double> atol,
                            std::optional<double> rtol, bool flip_y) {
  return verify_dumps(pipeline, frame, folder ? read_dumps(*folder) : dumps, {atol, rtol, flip_y});
}

// Each as the tuple of isolume.verify.PassCheck.
py::list pass_rows(const VerifyReport& report) {
  py::list rows;
  for (const CaseResult& result : report.cases) {
    for (const BackendCheck& check : result.backends) {
      const auto add = [&](const std::string& name, const Difference& chained, const Difference& alone) {
        const std::optional<Mismatch>& at = alone.first;
        rows.append(py::make_tuple(
            name, check.backend, result.name, chained.pixels, chained.differing, chained.worst_ulps,
            alone.differing, alone.worst_ulps, alone.failing,
            at ? py::object(py::make_tuple(at->x, at->y, at->channel, at->expected, at->actual))
               : py::none()));
      };
      for (const PassCheck& pass : check.passes) add(pass.name, pass.chained, pass.isolated);
      if (check.fused.pixels != 0) add("(fused output)", check.fused, check.fused);
    }
  }
  return rows;
}

}  // namespace

void bind_verify(py::module_& module) {
  py::class_<VerifyReport>(module, "Report")
      .def("identical", &VerifyReport::identical)
      .def("agrees", &VerifyReport::agrees)
      .def("rows", pass_rows)
      .def("table", &VerifyReport::table)
      .def("json", &VerifyReport::json)
      .def("junit", &VerifyReport::junit)
      .def("html", &VerifyReport::html)
      .def("html_fragment", &VerifyReport::html_fragment)
      .def("save", &VerifyReport::save);
  module.def("verify", verify_pipeline, WithoutGil());
  module.def("verify_suite", verify_suite, WithoutGil());
  module.def("verify_against", verify_against, WithoutGil());
  module.def("graph", [](const Pipeline& pipeline, const Frame& frame, bool taps, bool fuse) {
    const std::shared_ptr<const Plan> plan = pipeline.plan(frame, taps, fuse);
    return py::make_tuple(plan_text(*plan), plan_dot(*plan), plan_memory(*plan).peak());
  });
}

}  // namespace isolume::python
