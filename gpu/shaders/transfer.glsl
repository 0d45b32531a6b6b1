// Each kernel is the formula of its name in core/math/transfer.h.
FORMULA_STEP
