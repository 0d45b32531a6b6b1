#include "bindings/cpp/devices.h"

#include <algorithm>
#include <cctype>

#include "core/fail.h"
#include "core/threads.h"
#include "gpu/gpu_backend.h"
#include "gpu/opengl/opengl.h"
#include "gpu/probe.h"
#include "gpu/vulkan/vulkan.h"
#include "reference/executor/cpu_backend.h"

namespace isolume {
namespace {

bool mentions(std::string_view text, std::string_view part) {
  const auto same = [](unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); };
  return std::search(text.begin(), text.end(), part.begin(), part.end(), same) != text.end();
}

[[noreturn]] void fail_unusable(const Device& device) {
  fail<DeviceError>("{} ({}) cannot be used: {}", device.backend, device.name, device.problem);
}

GraphicsApi through_egl(std::string name, gpu::GlApi api) {
  return {std::move(name), [api] { return gpu::opengl_devices(api, gpu::GlDevices::gpus); },
          [api] { return gpu::opengl_devices(api, gpu::GlDevices::software); }};
}

}  // namespace

DeviceRegistry::DeviceRegistry(const std::vector<GraphicsApi>& apis) {
  for (const GraphicsApi& api : apis) apis_.push_back({api, {}});
}

void DeviceRegistry::prefer(const GraphicsApi& api) {
  const DelayForks no_fork_in_here;
  const std::lock_guard lock(mutex_);
  std::erase_if(apis_, [&](const Api& known) { return known.name == api.name; });
  apis_.insert(apis_.begin(), {api, {}});
}

DeviceRegistry& DeviceRegistry::global() {
  // Never destroyed: at exit a driver's own statics may be gone before ours.
  static auto* const registry = new DeviceRegistry({{"vulkan", [] { return gpu::vulkan_devices(); }},
                                                    through_egl("opengl", gpu::GlApi::desktop),
                                                    through_egl("gles", gpu::GlApi::es)});
  return *registry;
}

std::vector<DeviceRegistry::Entry>& DeviceRegistry::entries_of(Api& api, bool with_software) {
  const auto add_once = [&api](GraphicsApi::List& list) {
    if (!list) return;
    for (const gpu::DeviceCandidate& candidate : list()) {
      const gpu::DeviceInfo& info = candidate.info;
      api.entries.push_back(
          {candidate,
           {fmt::format("{}:{}", api.name, api.entries.size()), info.name, info.driver, info.hardware}});
    }
    list = nullptr;
  };
  add_once(api.list);
  if (with_software) add_once(api.list_software);
  return api.entries;
}

bool DeviceRegistry::is_usable(Entry& entry) {
  if (entry.process != ::getpid()) {
    entry.device.problem =
        "its driver does not survive a fork; start workers with spawn, or use the cpu backend";
    return false;
  }
  if (entry.backend) entry.device.problem = gpu::loss_of(*entry.backend);
  if (!entry.device.problem.empty()) entry.backend = nullptr;
  if (entry.backend || !entry.device.problem.empty()) return entry.backend != nullptr;
  try {
    const std::shared_ptr<gpu::Device> device = entry.candidate.open();
    if (const std::string failure = gpu::probe(*device); failure.empty()) {
      entry.backend = gpu::make_gpu_backend(device);
    } else {
      entry.device.problem = "it failed the exactness check for " + failure;
    }
  } catch (const DeviceError& error) {
    entry.device.problem = error.what();
  }
  return entry.backend != nullptr;
}

DeviceRegistry::Entry* DeviceRegistry::best_of(Api& api, bool hardware_only) {
  for (int rank = 2; rank >= (hardware_only ? 1 : 0); --rank) {
    for (Entry& entry : entries_of(api, rank == 0)) {
      const gpu::DeviceInfo& info = entry.candidate.info;
      if (int{info.hardware} + int{info.discrete} == rank && is_usable(entry)) return &entry;
    }
  }
  return nullptr;
}

OpenBackend DeviceRegistry::open_gpu(Api& api, std::string_view which) {
  if (const Entry* best = which.empty() ? best_of(api, false) : nullptr)
    return {best->device.backend, best->backend};
  std::vector<Entry>& entries = entries_of(api);
  if (entries.empty())
    fail<DeviceError>("no {} driver was found; install one, or use the cpu backend", api.name);
  if (which.empty()) fail_unusable(entries.front().device);
  const bool by_number = which.find_first_not_of("0123456789") == std::string_view::npos;
  std::vector<std::string> known;
  for (Entry& entry : entries) {
    if (by_number ? which == std::to_string(known.size()) : mentions(entry.device.name, which)) {
      if (!is_usable(entry)) fail_unusable(entry.device);
      return {entry.device.backend, entry.backend};
    }
    known.push_back(fmt::format("{} ({})", entry.device.backend, entry.device.name));
  }
  fail<DeviceError>("there is no {} device '{}'; there are: {}", api.name, which, join(known));
}

OpenBackend DeviceRegistry::open_cpu(const std::string& code_path) {
  auto found = cpus_.find(code_path);
  if (found == cpus_.end()) found = cpus_.emplace(code_path, reference::make_cpu_backend(code_path)).first;
  return {"cpu:" + code_path, found->second};
}

OpenBackend DeviceRegistry::open(std::string_view name) {
  const DelayForks no_fork_in_here;
  const std::lock_guard lock(mutex_);
  const size_t colon = std::min(name.find(':'), name.size());
  const std::string_view family = name.substr(0, colon),
                         which = name.substr(std::min(colon + 1, name.size()));
  if (name == "auto") {
    for (Api& api : apis_) {
      if (const Entry* best = best_of(api, true)) return {best->device.backend, best->backend};
    }
  }
  if (name == "auto" || family == "cpu")
    return open_cpu(which.empty() ? reference::default_code_path() : std::string(which));
  std::vector<std::string> known{"auto", "cpu"};
  for (Api& api : apis_) {
    if (api.name == family) return open_gpu(api, which);
    known.push_back(api.name);
  }
  fail_unknown("backend", name, known);
}

std::vector<Device> DeviceRegistry::devices() {
  const DelayForks no_fork_in_here;
  const std::lock_guard lock(mutex_);
  std::vector<Device> all{
      {"cpu", "Eigen reference", fmt::format("{}, {} threads", reference::default_code_path(), threads())}};
  for (Api& api : apis_) {
    for (Entry& entry : entries_of(api)) {
      is_usable(entry);
      all.push_back(entry.device);
    }
  }
  return all;
}

std::vector<std::string> cpu_backends() {
  std::vector<std::string> names = reference::code_paths();
  for (std::string& name : names) name.insert(0, "cpu:");
  return names;
}

}  // namespace isolume
