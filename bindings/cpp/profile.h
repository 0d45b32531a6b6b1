// What each pass costs.
#pragma once

#include <functional>

#include "bindings/cpp/pipeline.h"

namespace isolume {

struct ProfileOptions {
  std::string backend = "auto";
  int warm_up = 2;
  int runs = 15;
  std::function<void()> between_runs;  // may throw to stop
};

// In milliseconds: the median of the runs, and the distance between their quartiles.
struct Cost {
  std::string name;
  double median = 0;
  double spread = 0;
  size_t bytes = 0;  // read and written, each image counted once
};

Cost cost_of_times(std::string name, std::vector<double> times, size_t bytes);

// A GPU's times come from its timestamps, with the frame already on it.
struct Profile {
  std::string backend;
  std::vector<Cost> passes;      // each as a dispatch of its own
  std::vector<Cost> dispatches;  // fused, as a run has them
  Cost total;                    // of a fused run, with nothing between its dispatches
  Cost upload, download;         // of a run from and to host memory
  double compile = 0;            // of the fused run's shaders, where this profile was the first to need them
};

Profile profile(const Pipeline& pipeline, const Frame& frame, const ProfileOptions& options = {});

}  // namespace isolume
