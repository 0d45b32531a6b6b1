// Devices against the CPU reference, pass by pass.
#pragma once

#include "bindings/cpp/devices.h"
#include "bindings/cpp/difference.h"
#include "bindings/cpp/pipeline.h"

namespace isolume {

struct PassCheck {
  std::string name;
  Difference chained;  // on the device's own earlier results
};

struct BackendCheck {
  std::string backend;
  std::vector<PassCheck> passes;
  Difference fused;  // the output of the fused plan

  bool identical() const;
};

struct Verification {
  std::vector<BackendCheck> backends;

  // Something was compared, and all of it agreed.
  bool identical() const;
};

// No backends means every usable device but the CPU.
Verification verify(const Pipeline& pipeline, const Frame& frame,
                    const std::vector<std::string>& backends = {});
Verification verify_on(const Pipeline& pipeline, const Frame& frame,
                       const std::vector<OpenBackend>& backends);

}  // namespace isolume
