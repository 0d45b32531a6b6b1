#pragma once

#include "core/shader/custom/builder.h"
#include "core/shader/custom/program.h"

namespace isolume::custom {

// The operations that the outputs and the fault depend on, with registers in place of values.
Program schedule(const Builder& builder);

}  // namespace isolume::custom
