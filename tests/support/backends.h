// The devices that tests run on. Where the environment variable CI is set, a missing driver is a failure.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "bindings/cpp/devices.h"
#include "core/error.h"

namespace isolume::test {

// Every GPU backend that is here, such as "vulkan:0". A device that cannot be used fails the test.
inline std::vector<std::string> gpu_backends() {
  std::vector<std::string> names;
  for (const Device& device : devices()) {
    EXPECT_EQ(device.problem, "") << device.backend;
    if (device.backend != "cpu" && device.problem.empty()) names.push_back(device.backend);
  }
  return names;
}

inline bool has_backend(std::string_view name) {
  try {
    open_backend(name);
    return true;
  } catch (const DeviceError&) {
    return false;
  }
}

}  // namespace isolume::test

#define REQUIRE_BACKEND(name)                                            \
  if (!::isolume::test::has_backend(name)) {                             \
    ASSERT_EQ(std::getenv("CI"), nullptr) << "no driver for " << (name); \
    GTEST_SKIP() << "no driver for " << (name);                          \
  }
