#pragma once

#include <string>

#include "gpu/device.h"

namespace isolume::gpu {

// Runs core/math/probe.h on the device and on the host. Empty if they agree; else the check that failed
// (rounding, fusing or reassociation) with both values.
std::string probe(Device& device);

}  // namespace isolume::gpu
