#include "gpu/probe.h"

#include <cstring>

#include "core/fail.h"
#include "core/math/exact.h"
#include "core/math/probe.h"
#include "gpu/shader_cache.h"
#include "gpu/shader_source.h"

namespace isolume::gpu {
namespace {

constexpr int kProbeCount = 1024;

constexpr std::array<std::string_view, scalar::kProbeChecks> kCheckNames{
    "rounding (add)",       "rounding (multiply)",       "rounding (integer to float)", "fusing",
    "reassociation (sums)", "reassociation (constants)", "reassociation (products)"};

// Either sign and 2^-4 to 2^4, so that about a quarter of the sums are ties.
float probe_operand(uint32_t index) {
  const uint32_t bits = scalar::hash_word(index + 1);
  return scalar::real_from_bits((bits & 0x83ffffffU) + 0x3d800000U);
}

}  // namespace

std::string probe(Device& device) {
  std::vector<float> operands(size_t{4} * kProbeCount), results(size_t{scalar::kProbeChecks} * kProbeCount);
  for (uint32_t i = 0; i < operands.size(); ++i) operands[i] = probe_operand(i);
  const size_t operand_bytes = 4 * operands.size(), result_bytes = 4 * results.size();
  const auto operand_buffer = device.make_buffer(operand_bytes),
             result_buffer = device.make_buffer(result_bytes);
  const auto program = device.make_program(
      cached_shader(std::string(shader_files().at("common/probe.comp")), Math::exact, shader_cache_folder()),
      2, Math::exact);
  std::vector<std::byte> constants(16);
  std::memcpy(constants.data(), &kProbeCount, sizeof kProbeCount);
  device.submit(
      {.uploads = {{operand_buffer.get(), operand_bytes,
                    [&](std::byte* memory) { std::memcpy(memory, operands.data(), operand_bytes); }}},
       .launches = {{program.get(),
                     constants,
                     {{operand_buffer.get(), 0, operand_bytes}, {result_buffer.get(), 0, result_bytes}},
                     {kProbeCount / 64, scalar::kProbeChecks}}},
       .downloads = {{result_buffer.get(), result_bytes,
                      [&](std::byte* memory) { std::memcpy(results.data(), memory, result_bytes); }}}});

  for (size_t i = 0; i < results.size(); ++i) {
    const size_t check = i / kProbeCount;
    const float* in = &operands[4 * (i % kProbeCount)];
    const float expected = scalar::probe_result(static_cast<int>(check), in[0], in[1], in[2]);
    if (results[i] != expected) {
      return fmt::format("{}: it gave {:a} for {:a}", kCheckNames[check], results[i], expected);
    }
  }
  return {};
}

}  // namespace isolume::gpu
