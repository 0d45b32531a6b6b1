// A pixel of the dispatch's source, with its pixel passes applied. `at` is inside the image.
#define APPLY(step) p = settled(step(p, at));

rgba source(ivec2 at) {
#ifdef SOURCE
  rgba p = MEMBER(SOURCE, _load)(at);
#else
  rgba p = one_value(0.0);
#endif
  STEPS
  return p;
}
