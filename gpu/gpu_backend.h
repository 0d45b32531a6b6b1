#pragma once

#include "core/graph/backend.h"
#include "gpu/device.h"

namespace isolume::gpu {

// As Image::resident, shaders use it in place of the host's pixels: a given image is not uploaded, and a
// wanted one is not fetched.
struct ResidentImage : DeviceImage {
  std::shared_ptr<Device> device;
  std::shared_ptr<Buffer> buffer;
  bool writable = false;  // a wanted image is written here only if this is set
};

// Runs plans on any device. Programs, tables and buffers are kept between frames.
std::shared_ptr<Backend> make_gpu_backend(std::shared_ptr<Device> device);

// How the device under such a backend was lost, after which every call fails at once. Empty while it works.
std::string loss_of(const Backend& backend);

}  // namespace isolume::gpu
