#if defined(KERNEL_colormap_lookup)

// READ_0 is the range.
rgba STEP(rgba p, ivec2 at) {
  rgb range = load(READ_0, ivec2(0)).color;
  TablePlace place = table_place(read_value(p, VARIANT, K), make_axis(range.r, range.g, VARIANT), VARIANT);
  rgb first = table_entry(TABLE_0, 4 * place.entry);
  return make_rgba(blend(first, table_entry(TABLE_0, 4 * place.entry + 4), place.fraction), 1.0);
}

#elif defined(KERNEL_colormap_given_range)

rgba STEP(rgba p, ivec2 at) { return make_rgba(make_rgb(K.low, K.high, 0.0), 1.0); }

#elif defined(KERNEL_colormap_found_range)

rgba STEP(rgba p, ivec2 at) { return make_rgba(found_range(cell(READ_0, 0), cell(READ_0, 1)), 1.0); }

#elif defined(KERNEL_colormap_extremes)

layout(local_size_x = 32, local_size_y = 8) in;
shared uint group_keys[2];

void main() {
  if (gl_LocalInvocationIndex < 2u) group_keys[gl_LocalInvocationIndex] = 0u;
  barrier();
  uvec2 keys = uvec2(0u);
  ivec2 corner = ivec2(gl_WorkGroupID.xy) * kExtremesGroupSide;
  for (int y = int(gl_LocalInvocationID.y); y < kExtremesGroupSide; y += 8) {
    for (int x = int(gl_LocalInvocationID.x); x < kExtremesGroupSide; x += 32) {
      Reading reading = read_value(source(min(corner + ivec2(x, y), size_of(SOURCE) - 1)), VARIANT, K);
      uint key = order_key(reading.value);
      if (reading.usable) keys = max(keys, uvec2(~key, key));
    }
  }
  atomicMax(group_keys[0], keys.x);
  atomicMax(group_keys[1], keys.y);
  barrier();
  if (gl_LocalInvocationIndex < 2u) atomicMax(cell(OUTPUT, gl_LocalInvocationIndex), group_keys[gl_LocalInvocationIndex]);
}

#endif
