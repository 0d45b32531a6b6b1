// Each kernel is the formula of its name in core/math/convert.h.
FORMULA_STEP
