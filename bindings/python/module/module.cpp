#include "bindings/python/module/module.h"

#include <cstring>

#include "bindings/python/topic_list.h"
#include "core/error.h"

namespace isolume::python {

#define ISOLUME_DECLARE_TOPIC(bind) void bind(py::module_& module);
ISOLUME_PYTHON_TOPICS(ISOLUME_DECLARE_TOPIC)

void check_interrupt() {
  const py::gil_scoped_acquire gil;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

namespace {

// A message may quote a file's bytes, which need not be UTF-8.
void raise_as(const char* class_name, const Error& error) {
  const auto message = py::bytes(error.what()).attr("decode")("utf-8", "backslashreplace");
  py::set_error(py::module_::import("isolume.errors").attr(class_name), message);
}

void translate_errors(std::exception_ptr thrown) {  // NOLINT(performance-unnecessary-value-param)
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const DeviceError& error) {
    raise_as("DeviceError", error);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

void add_topic(py::module_& module, const char* function_name, void (*bind)(py::module_&)) {
  py::module_ topic = module.def_submodule(function_name + std::strlen("bind_"));
  bind(topic);
}

}  // namespace

PYBIND11_MODULE(_native, module) {
  module.attr("version") = ISOLUME_VERSION;
  py::register_local_exception_translator(translate_errors);
#define ISOLUME_ADD_TOPIC(bind) add_topic(module, #bind, bind);
  ISOLUME_PYTHON_TOPICS(ISOLUME_ADD_TOPIC)
}

}  // namespace isolume::python
