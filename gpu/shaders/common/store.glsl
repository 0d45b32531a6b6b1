// The main() of a dispatch that stores each pixel.
layout(local_size_x = 32, local_size_y = 8) in;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  if (inside(at, size_of(OUTPUT))) store(OUTPUT, at, source(at));
}
