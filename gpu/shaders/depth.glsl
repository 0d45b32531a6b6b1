rgba STEP(rgba p, ivec2 at) { return one_value(planar_distance(p.color.r, float(at.x), float(at.y), VARIANT, K)); }
