// Settings' values. isolume.settings.plain has already turned NumPy's types and paths into Python's own.
#include "bindings/python/module/module.h"
#include "core/settings/setting.h"

namespace isolume::python {

Value value_from(py::handle value) {
  if (value.is_none()) return {};
  if (py::isinstance<py::bool_>(value)) return value.cast<bool>();
  if (py::isinstance<py::int_>(value)) return value.cast<int64_t>();
  if (py::isinstance<py::float_>(value)) return value.cast<double>();
  if (py::isinstance<py::str>(value) || py::isinstance<py::bytes>(value)) return value.cast<std::string>();
  if (py::isinstance<py::list>(value)) {
    const bool holds_text = py::len(value) != 0 && py::isinstance<py::str>(value.cast<py::list>()[0]);
    return holds_text ? Value(value.cast<Colors>()) : Value(value.cast<Numbers>());
  }
  if (py::isinstance<py::dict>(value)) return value.cast<NamedNumbers>();
  return value.cast<LutSource>();
}

py::object to_python(const Value& value) {
  return std::visit([](const auto& held) { return py::cast(held, py::return_value_policy::copy); }, value);
}

}  // namespace isolume::python
