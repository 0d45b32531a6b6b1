#include "core/math/grade.h"

#include "reference/lanes/tile.h"

namespace isolume::ISOLUME_LANES {
namespace {

KERNEL_FN void grade_tile(Tile& tile, const PassCall& call) {
  const auto k = constants_of<GradeConstants>(call);
  map_color(tile, [&](rgb color, int) { return grade(color, call.variant, k); });
}

}  // namespace

const KernelEntry* grade_kernels() {
  static constexpr KernelEntry kKernels[]{
      {"grade", grade_tile, nullptr},
      {},
  };
  return kKernels;
}

}  // namespace isolume::ISOLUME_LANES
