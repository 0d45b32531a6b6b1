// Profiles and comparisons.
#include "bindings/cpp/compare.h"
#include "bindings/python/module/module.h"

namespace isolume::python {
namespace {

// As the tuple of isolume.Cost.
py::tuple cost_row(const Cost& cost) {
  return py::make_tuple(cost.name, cost.median, cost.spread, cost.bytes);
}

py::list cost_rows(const std::vector<Cost>& costs) {
  py::list rows;
  for (const Cost& cost : costs) rows.append(cost_row(cost));
  return rows;
}

py::tuple profile_rows(const Pipeline& pipeline, const Frame& frame, const std::string& backend, int warm_up,
                       int runs) {
  const Profile found = without_gil([&] {
    return profile(pipeline, frame, {backend, warm_up, runs, check_interrupt});
  });
  return py::make_tuple(found.backend, cost_rows(found.passes), cost_rows(found.dispatches),
                        cost_rows({found.total, found.upload, found.download}), found.compile);
}

py::tuple comparison_rows(const py::dict& pipelines, const Frame& frame, const std::string& backend,
                          int warm_up, int runs) {
  std::vector<Candidate> candidates;
  for (const auto& [name, pipeline] : pipelines)
    candidates.push_back({name.cast<std::string>(), pipeline.cast<Pipeline>()});
  const Comparison found = without_gil([&] {
    return compare(candidates, frame, {backend, warm_up, runs, check_interrupt});
  });
  py::list rows;
  for (const auto& [cost, error, output] : found.candidates)
    rows.append(
        py::make_tuple(cost_row(cost), py::make_tuple(error.largest, error.rms, error.differing), output));
  return py::make_tuple(found.backend, rows);
}

}  // namespace

void bind_costs(py::module_& module) {
  module.def("profile", profile_rows);
  module.def("compare", comparison_rows);
}

}  // namespace isolume::python
