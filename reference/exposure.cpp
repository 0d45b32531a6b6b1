#include "core/math/exposure.h"

#include "reference/lanes/tile.h"

namespace isolume::ISOLUME_LANES {
namespace {

KERNEL_FN void expose_metered(Tile& tile, const PassCall& call) {
  const float gain = *plane_row(call.reads[0], 0);
  map_color(tile, [&](rgb color, int) { return scale(color, gain); });
}

KERNEL_FN void exposure_meter(Tile& tile, const PassCall& call) {
  const auto k = constants_of<MeterConstants>(call);
  const auto* const bins = reinterpret_cast<const int32_t*>(call.reads[0].data);
  int total = 0, so_far = 0;
  for (int bin = 0; bin < kHistogramBins; ++bin) total += bins[bin];
  real mean_bin = 0.0F;
  for (int bin = 0; bin < kHistogramBins - 1; ++bin) {
    so_far += bins[bin];
    mean_bin = mean_bin + band_above(so_far, total, k);
  }
  map_color(tile, [&](rgb, int) { return meter_reading(mean_bin, k); });
}

KERNEL_FN void exposure_histogram(const Job& job, int first_row, int end_row) {
  const auto k = constants_of<HistogramConstants>(job.gather);
  // Neighbours vote for the same bins, so they take turns among four histograms. Both shares of a vote go
  // into one 64-bit sum.
  uint64_t sums[4][kHistogramBins]{};
  Tile tile;
  for (int y = first_row; y < end_row; ++y) {
    if (y % k.row_stride != 0) continue;
    for_tiles_of_row(tile, job, y, [&](Tile& computed) {
      alignas(64) int32_t bins[kTileWidth], lower[kTileWidth], upper[kTileWidth];
      for_lanes(computed, [&](int i) {
        const Vote vote =
            histogram_vote(load_color(computed, i), real(columns(computed, i)), static_cast<float>(y), k);
        vote.bin.store(bins + i);
        vote.lower.store(lower + i);
        vote.upper.store(upper + i);
      });
      for (int i = 0; i < computed.count; ++i) {
        sums[i & 3][bins[i]] += static_cast<uint64_t>(lower[i]) | static_cast<uint64_t>(upper[i]) << 32U;
      }
    });
  }
  auto* const histogram = reinterpret_cast<uint32_t*>(job.output.data);
  uint32_t from_below = 0;
  for (int bin = 0; bin < kHistogramBins; ++bin) {
    const uint64_t sum = sums[0][bin] + sums[1][bin] + sums[2][bin] + sums[3][bin];
    __atomic_fetch_add(histogram + bin, static_cast<uint32_t>(sum) + from_below, __ATOMIC_RELAXED);
    from_below = static_cast<uint32_t>(sum >> 32U);
  }
}

}  // namespace

const KernelEntry* exposure_kernels() {
  static constexpr KernelEntry kKernels[]{
      FORMULA_KERNEL(GainConstants, expose),
      {"expose_metered", expose_metered, nullptr},
      {"exposure_meter", exposure_meter, nullptr},
      {"exposure_histogram", nullptr, exposure_histogram},
      {},
  };
  return kKernels;
}

}  // namespace isolume::ISOLUME_LANES
