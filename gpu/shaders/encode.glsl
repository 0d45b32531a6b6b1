#if defined(KERNEL_clip_signal)

FORMULA_STEP

#elif defined(KERNEL_quantize)

rgba STEP(rgba p, ivec2 at) {
#if VARIANT == 0  // kDitherNone
  rgb codes = EACH_WITH(nearest_code, p.color, K);
#elif VARIANT == 1  // kDitherPattern
  ivec2 shifted = (at + ivec2(K.shift_x, K.shift_y)) & (kPatternSide - 1);
  int place = shifted.y * kPatternStride + shifted.x;
  rgb codes = dithered_codes(p.color, Dither(table_value(TABLE_0, place), table_value(TABLE_0, place + kPatternPlane)), K);
#else
  rgb codes = dithered_codes(p.color, hashed_dither(at.x, at.y, K), K);
#endif
  return make_rgba(codes, nearest_code(p.alpha, K));
}

#endif
