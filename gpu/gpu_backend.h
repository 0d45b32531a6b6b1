#pragma once

#include "core/graph/backend.h"
#include "gpu/device.h"

namespace isolume::gpu {

// Runs plans on any device. Programs, tables and buffers are kept between frames.
std::shared_ptr<Backend> make_gpu_backend(std::shared_ptr<Device> device);

}  // namespace isolume::gpu
