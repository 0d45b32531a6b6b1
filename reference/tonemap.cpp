#include "core/math/tonemap.h"

#include "reference/lanes/tile.h"

namespace isolume::ISOLUME_LANES {

namespace {

KERNEL_FN void tonemap_agx_in_parts(Tile& tile, const PassCall& call) {
  const auto k = constants_of<InsetConstants>(call);
  map_part(tile, [&](rgb color) { return agx_signal(color, k); });
  map_color(tile, [&](rgb signal, int) { return agx_display(signal, k); });
}

}  // namespace

const KernelEntry* tonemap_kernels() {
  static constexpr KernelEntry kKernels[]{
      FORMULA_KERNEL(NoConstants, tonemap_clip),
      FORMULA_KERNEL(WhiteConstants, tonemap_reinhard),
      FORMULA_KERNEL(WhiteConstants, tonemap_hable),
      FORMULA_KERNEL(NoConstants, tonemap_aces_narkowicz),
      FORMULA_KERNEL(InsetConstants, tonemap_aces_hill),
      {"tonemap_agx", tonemap_agx_in_parts, nullptr},
      FORMULA_KERNEL(InsetConstants, tonemap_agx_look),
      FORMULA_KERNEL(NoConstants, tonemap_pbr_neutral),
      FORMULA_KERNEL(NoConstants, tonemap_gt),
      FORMULA_KERNEL(Bt2390Constants, tonemap_bt2390),
      {},
  };
  return kKernels;
}

}  // namespace isolume::ISOLUME_LANES
