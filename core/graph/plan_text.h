// A plan for people to read: passes, images, formats, fusion, reuse and memory.
#pragma once

#include "core/graph/plan.h"

namespace isolume {

// In bytes of pixels; a GPU pads each pixel to whole 32-bit words.
struct PlanMemory {
  size_t given = 0;          // the frame's buffers that are read
  size_t wanted = 0;         // the output, taps and reports
  size_t scratch = 0;        // the slots of all other stored images
  size_t without_reuse = 0;  // what `scratch` would be with a slot for each image
  size_t tables = 0;

  size_t peak() const { return given + wanted + scratch + tables; }
};

PlanMemory plan_memory(const Plan& plan);

std::string plan_text(const Plan& plan);
// For Graphviz: a box for each dispatch around its passes, and an edge for each image that it loads.
std::string plan_dot(const Plan& plan);

}  // namespace isolume
