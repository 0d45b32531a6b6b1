#pragma once

#include "core/graph/frame.h"

namespace isolume {

// A ray-traced courtyard at dusk: boxes and spheres in contact, small bright lamps and a smooth sky. It has
// colour, planar depth, view-space normals, ambient light and a camera, with the same bits on every machine.
Frame demo_frame(int width = 1920, int height = 1080);

}  // namespace isolume
