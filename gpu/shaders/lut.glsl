#if (VARIANT & 1) != 0
#define CUBE TABLE_1
#else
#define CUBE TABLE_0
#endif
#define curve_value(corner, fraction, channel) \
  between_entries(table_value(TABLE_0, 4 * int(corner) + channel), \
                  table_value(TABLE_0, 4 * int(corner) + 4 + channel), fraction)
#define along_red(offset) between_entries(table_entry(CUBE, offset), table_entry(CUBE, offset + 4), f.r)

rgba STEP(rgba p, ivec2 at) {
  rgb c = p.color;
#if (VARIANT & 1) != 0  // kLutCurves
  Cell on_curves = find_cell(c, K.curves);
  c = settle(make_rgb(curve_value(on_curves.corner.r, on_curves.fraction.r, 0),
                      curve_value(on_curves.corner.g, on_curves.fraction.g, 1),
                      curve_value(on_curves.corner.b, on_curves.fraction.b, 2)));
#endif
#if (VARIANT & 2) != 0  // kLutTetrahedral
  Tetrahedron t = find_tetrahedron(c, K.cube);
  c = blend_tetrahedron(t.sorted, table_entry(CUBE, t.first), table_entry(CUBE, t.second),
                        table_entry(CUBE, t.third), table_entry(CUBE, t.last));
#elif (VARIANT & 4) != 0  // kLutTrilinear
  Cell in_cube = find_cell(c, K.cube);
  rgb f = in_cube.fraction;
  int first = int(cube_offset(in_cube, K.cube));
  int green = int(K.cube.green_stride);
  int blue = int(K.cube.blue_stride);
  c = between_entries(between_entries(along_red(first), along_red(first + green), f.g),
                      between_entries(along_red(first + blue), along_red(first + blue + green), f.g), f.b);
#endif
  return make_rgba(with_strength(p.color, c, K), p.alpha);
}

#undef CUBE
#undef curve_value
#undef along_red
