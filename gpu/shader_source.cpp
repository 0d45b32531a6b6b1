#include "gpu/shader_source.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "core/fail.h"
#include "core/shader/custom/program.h"
#include "gpu/layout.h"

namespace isolume::gpu {
namespace {

constexpr int kMostBands = 5;                     // as in image.glsl
constexpr std::array<int, 2> kStoreGroup{32, 8};  // as in store.glsl

using Defines = std::vector<std::pair<std::string, std::string>>;

// In the words of gpu/shaders/custom.glsl.
std::string statement_of(const custom::Operation& operation) {
  using custom::Op;
  const auto& [op, target, operands, number] = operation;
  std::vector<std::string> registers;
  for (const int operand : operands) {
    if (operand != custom::kNoRegister) registers.push_back(fmt::format("r{}", operand));
  }
  const std::string list = join(registers);
  switch (op) {
    case Op::literal:
      return fmt::format("r{} = {:#x}u;", target, number);
    case Op::constant:
      return fmt::format("r{} = op_constant({}, {});", target, number / 4, "xyzw"[number % 4]);
    case Op::color:
      return fmt::format("r{} = op_color(channel_{});", target, number);
    case Op::column:
      return fmt::format("r{} = op_column();", target);
    case Op::row:
      return fmt::format("r{} = op_row();", target);
    case Op::load:
      return fmt::format("r{} = op_load(READ_{}, channel_{}, {});", target, number / 4, number % 4, list);
    case Op::lookup:
      return fmt::format("r{} = op_lookup({}u, {});", target, number, list);
    case Op::copy:
      return fmt::format("r{} = {};", target, list);
    case Op::loop:
      return fmt::format("while ({} != 0u) {{", list);
    case Op::repeat:
      return "}";
    case Op::output:
      return fmt::format("op_output(channel_{}, {});", number, list);
    case Op::fault:
      return fmt::format("fault = {};", list);
    default:
      return fmt::format("r{} = op_{}({});", target, custom::op_name(op), list);
  }
}

void define_program(const custom::Program& program, Defines& defines) {
  std::string text;
  for (int number = 0; number < program.registers; ++number) text += fmt::format("uint r{}; ", number);
  for (const custom::Operation& operation : program.operations) text += statement_of(operation) + " ";
  defines.emplace_back("PROGRAM", std::move(text));
  if (!program.table.empty())
    defines.emplace_back("TABLE_WORDS", fmt::format("{:#x}u", fmt::join(program.table, "u, ")));
}

class ShaderWriter {
 public:
  ShaderWriter(const Graph& graph, const Dispatch& dispatch, size_t binding_bytes)
      : graph_(graph),
        dispatch_(dispatch),
        binding_bytes_(binding_bytes),
        images_(dispatch.reads),
        steps_(dispatch.steps) {
    images_.insert(images_.end(), dispatch.writes.begin(), dispatch.writes.end());
    if (dispatch.gather >= 0) steps_.push_back({dispatch.gather});
  }

  DispatchShader write(Math math) && {
    shader_.source = "#version 450\n#extension GL_GOOGLE_include_directive : require\n";
    if (math == Math::native) define({{"NATIVE_MATH", "1"}});
    std::string members, calls;
    for (size_t index = 0; index < steps_.size(); ++index) {
      const Pass& pass = graph_.pass(steps_[index].pass);
      include(fmt::format("core/math/{}.h", pass.kernel.file));
      members += fmt::format(" {} of_step_{};", pass.constants.type, index);
      if (!pass.gather_groups) calls += fmt::format(" APPLY(step_{})", index);
    }
    include("common/dispatch.glsl",
            {{"STEP_CONSTANTS", members}, {"IMAGE_COUNT", std::to_string(images_.size())}});
    for (size_t slot = 0; slot < images_.size(); ++slot) declare_image(slot);
    if (dispatch_.source != kNoImage) define({{"SOURCE", image_name(dispatch_.source)}});
    define({{"OUTPUT", image_name(dispatch_.output)}, {"STEPS", calls}});
    for (size_t index = 0; index < dispatch_.steps.size(); ++index) add_step(index);
    include("common/source.glsl");
    if (dispatch_.gather >= 0) {
      add_step(steps_.size() - 1);
    } else {
      include("common/store.glsl");
    }
    const Shape& output = graph_.image(dispatch_.output).shape;
    const std::array covering{(output.width - 1) / kStoreGroup[0] + 1,
                              (output.height - 1) / kStoreGroup[1] + 1};
    shader_.groups = graph_.pass(steps_.back().pass).gather_groups.value_or(covering);
    return std::move(shader_);
  }

 private:
  void define(const Defines& defines) {
    for (const auto& [name, value] : defines) shader_.source += fmt::format("#define {} {}\n", name, value);
  }

  // With `defines` in force for that file alone.
  void include(std::string_view file, const Defines& defines = {}) {
    define(defines);
    shader_.source += fmt::format("#include \"{}\"\n", file);
    for (const auto& [name, value] : defines) shader_.source += fmt::format("#undef {}\n", name);
  }

  std::string image_name(ImageId image) const {
    return fmt::format("image{}", std::ranges::find(images_, image) - images_.begin());
  }

  std::string next_binding() const { return std::to_string(shader_.resources.size() + 1); }

  void append_constants(const void* bytes, size_t count) {
    const auto* first = static_cast<const std::byte*>(bytes);
    shader_.constants.insert(shader_.constants.end(), first, first + count);
  }

  void declare_image(size_t slot) {
    const GraphImage& image = graph_.image(images_[slot]);
    const Shape& shape = image.shape;
    const size_t row_bytes = device_row_bytes(shape);
    // 64 rows are a multiple of 256 bytes, the largest alignment that a device may ask of a binding.
    const int band_rows = device_bytes(shape) <= binding_bytes_
                              ? shape.height
                              : static_cast<int>(binding_bytes_ / row_bytes / 64 * 64);
    if (band_rows * kMostBands < shape.height) {
      fail<DeviceError>(
          "{} ({}) takes {} MiB; this device binds {} MiB at a time, and a shader reaches {} such bands",
          image.name, describe(shape), device_bytes(shape) >> 20U, binding_bytes_ >> 20U, kMostBands);
    }
    const bool written = slot >= dispatch_.reads.size();
    Defines defines{{"IMAGE", image_name(images_[slot])},
                    {"BINDING", next_binding()},
                    {"SLOT", std::to_string(slot)},
                    {"FORMAT", std::to_string(static_cast<int>(shape.format))},
                    {"CHANNELS", std::to_string(shape.channels)},
                    {"BANDS", std::to_string((shape.height - 1) / band_rows + 1)}};
    if (written) defines.emplace_back("WRITTEN", "1");
    include("common/image.glsl", defines);
    for (int y = 0; y < shape.height; y += band_rows) {
      shader_.resources.push_back({images_[slot], nullptr, static_cast<size_t>(y) * row_bytes,
                                   static_cast<size_t>(std::min(band_rows, shape.height - y)) * row_bytes,
                                   written});
    }
    const std::array<int32_t, 4> size{shape.width, shape.height, band_rows, 0};
    append_constants(size.data(), sizeof size);
  }

  std::string declare_table(const Pass& pass, const std::shared_ptr<const Table>& table) {
    const size_t bytes = table->size() * sizeof(float);
    if (bytes > binding_bytes_) {
      fail<DeviceError>("the table of {} takes {} MiB; this device binds at most {} MiB",
                        graph_.name_of(pass), bytes >> 20U, binding_bytes_ >> 20U);
    }
    std::string name = "table" + next_binding();
    include("common/table.glsl", {{"TABLE", name}, {"BINDING", next_binding()}});
    shader_.resources.push_back({.table = table, .bytes = bytes});
    return name;
  }

  void add_step(size_t index) {
    const Pass& pass = graph_.pass(steps_[index].pass);
    Defines defines{{"STEP", fmt::format("step_{}", index)},
                    {"K", fmt::format("constants.of_step_{}", index)},
                    {"KERNEL", pass.kernel.name},
                    {"KERNEL_" + pass.kernel.name, "1"},
                    {"VARIANT", std::to_string(pass.kernel.variant)}};
    for (size_t i = 0; i < pass.reads.size(); ++i)
      defines.emplace_back(fmt::format("READ_{}", i), image_name(pass.reads[i]));
    for (size_t i = 0; i < pass.tables.size(); ++i) {
      defines.emplace_back(fmt::format("TABLE_{}", i), declare_table(pass, pass.tables[i]));
    }
    if (steps_[index].counts) defines.emplace_back("COUNTER", image_name(pass.counter));
    if (pass.program) define_program(*pass.program, defines);
    include(pass.kernel.file + ".glsl", defines);
    append_constants(pass.constants.bytes.data(), pass.constants.bytes.size());
  }

  const Graph& graph_;
  const Dispatch& dispatch_;
  size_t binding_bytes_;
  std::vector<ImageId> images_;  // read, then written
  std::vector<Step> steps_;      // with the gather pass last
  DispatchShader shader_;
};

}  // namespace

DispatchShader dispatch_shader(const Graph& graph, const Dispatch& dispatch, Math math,
                               size_t binding_bytes) {
  return ShaderWriter(graph, dispatch, binding_bytes).write(math);
}

}  // namespace isolume::gpu
