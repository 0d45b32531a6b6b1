rgba STEP(rgba p, ivec2 at) { return make_rgba(grade(p.color, VARIANT, K), p.alpha); }
