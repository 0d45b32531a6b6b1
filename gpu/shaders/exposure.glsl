#if defined(KERNEL_expose)

FORMULA_STEP

#elif defined(KERNEL_expose_metered)

rgba STEP(rgba p, ivec2 at) { return make_rgba(scale(p.color, load_value(READ_0, ivec2(0))), p.alpha); }

#elif defined(KERNEL_exposure_meter)

rgba STEP(rgba p, ivec2 at) {
  int total = 0;
  for (int bin = 0; bin < kHistogramBins; ++bin) total += int(cell(READ_0, bin));
  int so_far = 0;
  float mean_bin = 0.0;
  for (int bin = 0; bin < kHistogramBins - 1; ++bin) {
    so_far += int(cell(READ_0, bin));
    mean_bin = mean_bin + band_above(so_far, total, K);
  }
  return make_rgba(meter_reading(mean_bin, K), 1.0);
}

#elif defined(KERNEL_exposure_histogram)

layout(local_size_x = 32, local_size_y = 8) in;
shared uint group_bins[kHistogramBins];

void main() {
  group_bins[gl_LocalInvocationIndex] = 0u;
  barrier();
  ivec2 corner = ivec2(gl_WorkGroupID.xy) * kHistogramGroupSide;
  for (int y = int(gl_LocalInvocationID.y); y < kHistogramGroupSide; y += 8) {
    for (int x = int(gl_LocalInvocationID.x); x < kHistogramGroupSide; x += 32) {
      ivec2 at = (corner + ivec2(x, y)) * ivec2(1, K.row_stride);
      if (!inside(at, size_of(SOURCE))) continue;
      Vote vote = histogram_vote(source(at).color, float(at.x), float(at.y), K);
      atomicAdd(group_bins[vote.bin], uint(vote.lower));
      atomicAdd(group_bins[vote.bin + 1], uint(vote.upper));
    }
  }
  barrier();
  uint count = group_bins[gl_LocalInvocationIndex];
  if (count != 0u) atomicAdd(cell(OUTPUT, gl_LocalInvocationIndex), count);
}

#endif
