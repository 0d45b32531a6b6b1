// OpenGL 4.3 and OpenGL ES 3.2 devices, headless through EGL, which is opened at run time. Every EGL and GL
// call is made on a thread of the library's own, so the caller's current context and bound API never change.
#pragma once

#include "gpu/device.h"

namespace isolume::gpu {

enum class GlApi : unsigned char { desktop, es };

// Which of EGL's devices to list. Listing one starts its driver, and Mesa's software driver loads all of
// LLVM.
enum class GlDevices : unsigned char { gpus, software };

struct GlOptions {
  // Use staging buffers and timestamp queries, as on a real GPU, even where the driver runs on the CPU.
  bool as_hardware = false;
};

// Empty where there is no EGL or no driver.
std::vector<DeviceCandidate> opengl_devices(GlApi api, GlDevices which, const GlOptions& options = {});

}  // namespace isolume::gpu
