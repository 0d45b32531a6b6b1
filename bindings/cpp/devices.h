// The backends of this machine, by name.
//
//   cpu                                 the reference, on the fastest code path or the one in ISOLUME_CPU
//   cpu:baseline, cpu:avx2, cpu:avx512  on that code path
//   vulkan, opengl, gles                the best device of that API that passes the probe
//   vulkan:0, vulkan:nvidia             a device by its number, or by part of its name
//   auto                                a real GPU that passes the probe, else cpu
#pragma once

#include <unistd.h>

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "core/graph/backend.h"
#include "gpu/device.h"

namespace isolume {

struct Device {
  std::string backend;  // "vulkan:0"
  std::string name;
  std::string driver;
  bool hardware = false;  // a real GPU
  std::string problem;    // why it cannot be used; empty if it can
};

struct OpenBackend {
  std::string name;  // as in Device::backend
  std::shared_ptr<Backend> backend;
};

struct GraphicsApi {
  std::string name;
  using List = std::function<std::vector<gpu::DeviceCandidate>()>;
  List list;
  // Optional: further devices, none of them a real GPU, which are listed only when such a one would do.
  List list_software;
};

// An API is loaded, and a device opened and probed, only when it is first needed. A device that is
// lost has that as its problem from then on.
class DeviceRegistry {
 public:
  explicit DeviceRegistry(const std::vector<GraphicsApi>& apis);
  static DeviceRegistry& global();

  // Adds an API, or replaces the one of that name, as the first that `auto` tries.
  void prefer(const GraphicsApi& api);
  std::vector<Device> devices();
  OpenBackend open(std::string_view name);

 private:
  struct Entry {
    gpu::DeviceCandidate candidate;
    Device device;
    std::shared_ptr<Backend> backend;
    int process = ::getpid();  // the one that loaded the driver
  };
  struct Api : GraphicsApi {
    std::vector<Entry> entries;  // of the lists called so far, which are then cleared
  };

  static std::vector<Entry>& entries_of(Api& api, bool with_software = true);
  static bool is_usable(Entry& entry);
  static Entry* best_of(Api& api, bool hardware_only);
  static OpenBackend open_gpu(Api& api, std::string_view which);
  OpenBackend open_cpu(const std::string& code_path);

  std::mutex mutex_;
  std::vector<Api> apis_;
  std::map<std::string, std::shared_ptr<Backend>> cpus_;
};

// The CPU's default code path first, then every device of every API.
inline std::vector<Device> devices() { return DeviceRegistry::global().devices(); }
inline OpenBackend open_backend(std::string_view name) { return DeviceRegistry::global().open(name); }

// "cpu:baseline" and each faster code path that this CPU has.
std::vector<std::string> cpu_backends();

}  // namespace isolume
