#ifndef SSAO_MACROS
#define SSAO_MACROS
#define depth_or_sky(image, at) (inside(at, size_of(image)) ? load_value(image, at) : 0.0)
#define line_through(get, image, at, step) \
  DepthLine(get(image, at - 2 * step), get(image, at - step), get(image, at), get(image, at + step), \
            get(image, at + 2 * step))
#define quad_of(image, first, last) \
  Quad(load_value(image, first), load_value(image, ivec2(last.x, first.y)), \
       load_value(image, ivec2(first.x, last.y)), load_value(image, last))
#endif

#if defined(KERNEL_ssao_halve_depth)

rgba STEP(rgba p, ivec2 at) { return load(READ_0, 2 * at); }

#elif defined(KERNEL_ssao_stored_normal)

rgba STEP(rgba p, ivec2 at) { return make_rgba(stored_normal(load(READ_0, K.stride * at).color, K), 1.0); }

#elif defined(KERNEL_ssao_rebuilt_normal)

rgba STEP(rgba p, ivec2 at) {
  DepthLine across = line_through(depth_or_sky, READ_0, at, ivec2(K.reach, 0));
  DepthLine down = line_through(depth_or_sky, READ_0, at, ivec2(0, K.reach));
  return make_rgba(rebuilt_normal(across, down, float(at.x), float(at.y), K), 1.0);
}

#elif defined(KERNEL_ssao_horizon)

// The source is the normal; READ_0 is the depth.
rgba STEP(rgba p, ivec2 at) {
  float depth = load_value(READ_0, at);
  if (depth == 0.0) return one_value(1.0);
  Receiver receiver = make_receiver(at.x, at.y, depth, p.color, K);
  float total = 0.0;
  for (int slice = 0; slice < K.slices; ++slice) {
    March forward = begin_march(receiver, 1.0, K);
    March backward = begin_march(receiver, -1.0, K);
    for (int index = 0; index < K.steps; ++index) {
      Probe ahead = probe_at(receiver, forward, index, K);
      Probe behind = probe_at(receiver, backward, index, K);
      forward = march_to(receiver, forward, ahead, MEMBER(READ_0, _load)(ivec2(ahead.x, ahead.y)).color.r, K);
      backward = march_to(receiver, backward, behind, MEMBER(READ_0, _load)(ivec2(behind.x, behind.y)).color.r, K);
    }
    total = total + (forward.occlusion + backward.occlusion);
    receiver = next_slice(receiver, K);
  }
  return one_value(visibility(total, depth, K));
}

#elif defined(KERNEL_ssao_blur)

// READ_0 is the depth and READ_1 the visibility. VARIANT: down the columns.
rgba STEP(rgba p, ivec2 at) {
  ivec2 direction = ivec2(1 - VARIANT, VARIANT);
  return one_value(blur_line(line_through(load_value, READ_0, at, direction),
                             line_through(load_value, READ_1, at, direction), K));
}

#elif defined(KERNEL_ssao_upsample)

// The source is the full depth; READ_0 and READ_1 are the halved depth and visibility.
rgba STEP(rgba p, ivec2 at) {
  ivec2 first = at >> 1;
  ivec2 last = (at + 1) >> 1;
  float blended = upsample_visibility(p.color.r, quad_of(READ_0, first, last), quad_of(READ_1, first, last), K);
  return one_value(shape_visibility(blended, K));
}

#elif defined(KERNEL_ssao_shape)

rgba STEP(rgba p, ivec2 at) { return one_value(shape_visibility(p.color.r, K)); }

#elif defined(KERNEL_ssao_darken)

rgba STEP(rgba p, ivec2 at) { return make_rgba(scale(p.color, load_value(READ_0, at)), p.alpha); }

#elif defined(KERNEL_ssao_darken_ambient)

rgba STEP(rgba p, ivec2 at) {
  return make_rgba(darken_ambient(p.color, load(READ_1, at).color, load_value(READ_0, at)), p.alpha);
}

#endif
