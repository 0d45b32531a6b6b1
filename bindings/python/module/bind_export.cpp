// Shaders and a manifest for an engine.
#include "bindings/cpp/export/export.h"
#include "bindings/python/module/module.h"

namespace isolume::python {

void bind_export(py::module_& module) {
  module.def(
      "export",
      [](const Pipeline& pipeline, const Frame& frame, const std::filesystem::path& folder,
         const std::vector<std::string>& targets, bool fuse, int max_binding_mib) {
        return export_pipeline(pipeline, frame, folder, {targets, fuse, max_binding_mib});
      },
      WithoutGil());
}

}  // namespace isolume::python
