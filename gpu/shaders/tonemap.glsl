// Each kernel is the formula of its name in core/math/tonemap.h.
FORMULA_STEP
