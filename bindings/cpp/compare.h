// Pipelines against each other: what each costs, and how far its picture is from the first one's.
#pragma once

#include <functional>

#include "bindings/cpp/profile.h"

namespace isolume {

struct Candidate {
  std::string name;
  Pipeline pipeline;
};

// Over all samples, as the outputs hold them; integer codes count from 0 to 1.
struct ImageError {
  double largest = 0;
  double rms = 0;
  size_t differing = 0;  // pixels
};

struct Compared {
  Cost cost;         // of a fused run, with the frame already on the device
  ImageError error;  // against the first candidate
  Picture output;
};

struct Comparison {
  std::string backend;
  std::vector<Compared> candidates;
};

// The candidates take turns, in an order that rotates, so that a drifting clock rate or load favours none.
Comparison compare(const std::vector<Candidate>& candidates, const Frame& frame,
                   const ProfileOptions& options = {});

}  // namespace isolume
