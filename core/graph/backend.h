// What runs a plan: the CPU reference or a GPU.
#pragma once

#include <chrono>
#include <vector>

#include "core/graph/plan.h"

namespace isolume {

enum class Math : unsigned char {
  exact,
  native,  // a GPU's own divide, pow and fused multiply-add; the CPU has only exact maths
};

struct RunFlags {
  Math math = Math::exact;
  bool timed = false;  // time each dispatch, which keeps a GPU from overlapping them
};

// In milliseconds. On a GPU the first two come from its timestamps, the others from the host's clock.
struct Timings {
  std::vector<double> dispatches;  // if RunFlags::timed
  double compute = 0;              // from the first dispatch to the end of the last
  double upload = 0;
  double download = 0;
  double compile = 0;
};

class Backend {
 public:
  virtual ~Backend() = default;

  // `images` is indexed by ImageId. It holds the plan's given images, and memory for the wanted ones; a
  // wanted image that is left empty is computed but not fetched. May be called from several threads at once.
  virtual Timings run(const Plan& plan, const std::vector<Image>& images, const RunFlags& flags) = 0;

  // A copy for Image::resident, or null where the backend reads host memory anyway.
  virtual std::shared_ptr<DeviceImage> upload(const Image& image) = 0;
};

class Stopwatch {
 public:
  // Milliseconds since construction or the last lap.
  double lap() {
    const auto before = start_;
    start_ = std::chrono::steady_clock::now();
    return std::chrono::duration<double, std::milli>(start_ - before).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace isolume
