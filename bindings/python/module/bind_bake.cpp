#include "bindings/cpp/bake.h"
#include "bindings/python/module/module.h"

namespace isolume::python {

void bind_bake(py::module_& module) {
  // The fields of isolume.BakedLut.
  module.def(
      "bake",
      [](const Pipeline& pipeline, std::optional<std::string> input, int size, std::optional<double> peak) {
        const BakedLut baked = bake(pipeline, {std::move(input), size, peak});
        return std::tuple(LutSource(baked.table), space_name(baked.spaces.input),
                          space_name(baked.spaces.output), baked.error.worst, baked.error.mean,
                          baked.error.worst_input);
      },
      WithoutGil());
}

}  // namespace isolume::python
