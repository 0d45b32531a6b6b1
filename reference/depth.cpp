#include "core/math/depth.h"

#include "reference/lanes/tile.h"

namespace isolume::ISOLUME_LANES {
namespace {

KERNEL_FN void linear_depth(Tile& tile, const PassCall& call) {
  const auto k = constants_of<DepthConstants>(call);
  make_value(tile, [&](int i) {
    return planar_distance(load_color(tile, i).r, real(columns(tile, i)), static_cast<float>(tile.y),
                           call.variant, k);
  });
}

}  // namespace

const KernelEntry* depth_kernels() {
  static constexpr KernelEntry kKernels[]{
      {"linear_depth", linear_depth, nullptr},
      {},
  };
  return kKernels;
}

}  // namespace isolume::ISOLUME_LANES
