// Where a plan's working images lie in one block of memory.
#pragma once

#include <vector>

#include "core/graph/plan.h"

namespace isolume::reference {

struct MemoryLayout {
  std::vector<size_t> offsets;  // by ImageId
  size_t bytes = 0;
};

// `sizes` is by ImageId, and 0 for an image that needs no place. This packs tighter than the plan's slots,
// which a GPU needs: images share memory at any offset, and a pixel pass may overwrite its own source.
MemoryLayout lay_out_images(const Plan& plan, const std::vector<size_t>& sizes);

}  // namespace isolume::reference
