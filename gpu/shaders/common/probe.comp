#version 450
#extension GL_GOOGLE_include_directive : require
#include "core/math/probe.h"

layout(local_size_x = 64) in;
layout(std140, binding = 0) uniform Constants { int count; } constants;
layout(std430, binding = 1) restrict readonly buffer Operands { vec4 operands[]; };
layout(std430, binding = 2) restrict writeonly buffer Results { float results[]; };

void main() {
  int i = int(gl_GlobalInvocationID.x);
  int check = int(gl_GlobalInvocationID.y);
  results[check * constants.count + i] = probe_result(check, operands[i].x, operands[i].y, operands[i].z);
}
