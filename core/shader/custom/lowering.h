#pragma once

#include "core/shader/custom/builder.h"
#include "core/shader/custom/module.h"

namespace isolume::custom {

// Runs the module's entry point on values that are not known yet, which leaves its operations in `builder`.
// Both sides of a branch are computed and a mask selects between them; only loops remain as control flow,
// and not the short ones of fixed length.
void lower(const Module& module, size_t image_count, Builder& builder);

}  // namespace isolume::custom
