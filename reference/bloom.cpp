#include "core/math/bloom.h"

#include "reference/lanes/shuffle.h"
#include "reference/lanes/tile.h"

namespace isolume::ISOLUME_LANES {
namespace {

KERNEL_FN void bloom_bright(Tile& tile, const PassCall& call) {
  const auto k = constants_of<BrightConstants>(call);
  const int variant = call.variant;
  map_color(tile, [&](rgb color, int i) { return bright_part({color, load_alpha(tile, i)}, variant, k); });
}

// The tile starts at an even column, as every tile does.
KERNEL_FN void bloom_up(Tile& tile, const PassCall& call) {
  const auto k = constants_of<UpConstants>(call);
  const int variant = call.variant;
  const int coarse_count = (tile.count + 1) / 2;
  const int lean = 2 * (tile.y & 1) - 1;
  alignas(64) float columns_of[3][kTileWidth / 2 + 2 * kLanes];  // from two coarse texels left of the tile
  for (int channel = 0; channel < 3; ++channel) {
    const auto row = [&](int n) {
      return plane_row(call.reads[0], tile.y / 2 + n * lean, channel) + tile.x / 2 - 2;
    };
    const float *back = row(-1), *inner_row = row(0), *near_row = row(1), *far_row = row(2);
    for (int i = 0; i < coarse_count + kLanes; i += kLanes) {
      tent(real::load(back + i), real::load(inner_row + i), real::load(near_row + i), real::load(far_row + i))
          .store(columns_of[channel] + i);
    }
  }
  alignas(64) float tents[3][kTileWidth];
  for (int channel = 0; channel < 3; ++channel) {
    for (int i = 0; i < coarse_count; i += kLanes) {
      const auto at = [&](int n) { return real::load(columns_of[channel] + i + 2 + n); };
      const real even = tent(at(1), at(0), at(-1), at(-2)), odd = tent(at(-1), at(0), at(1), at(2));
      zip<0>(even, odd).store(tents[channel] + 2 * i);
      zip<1>(even, odd).store(tents[channel] + 2 * i + kLanes);
    }
  }
  map_color(tile, [&](rgb color, int i) {
    const rgb coarse{real::load(tents[0] + i), real::load(tents[1] + i), real::load(tents[2] + i)};
    return add_coarse({color, load_alpha(tile, i)}, coarse, variant, k);
  });
}

// The downsample walks down strips of this many output columns, whose source fits a tile with its border.
constexpr int kStripWidth = kTileWidth / 2 - 16;
constexpr int kStripStride = kTileWidth / 2 + 16;

// Sums of four pixels along one source row. For output column i, `centre` starts at source column 2i - 1 and
// `corner` at 2i - 2; the right-hand corner box is column i + 1's left-hand one.
struct RowSums {
  alignas(64) float centre[3][kStripStride];
  alignas(64) float corner[3][kStripStride];
};

KERNEL_FN void sum_source_row(RowSums& sums, Tile& tile, const Job& job, int y, int first, int count) {
  const int left = first == 0 ? 0 : 2 * first - 2;
  const int right = 2 * (first + count) + 2 < job.width ? 2 * (first + count) + 2 : job.width;
  compute_tile(tile, job, left, clamp_index(y, job.height), right - left, left, y < 0 ? 1 : y + 1);
  for (int channel = 0; channel < 3; ++channel) {
    float* pixels = plane(tile, channel);
    const real last = pixels[tile.count - 1];
    for (int i = 0; i < 2 * kLanes + 8; i += kLanes) last.store(pixels + tile.count + i);
    if (first == 0) {
      pixels[-2] = pixels[-1] = pixels[0];
      pixels -= 2;
    }
    const auto four_from = [&](int x) {
      return sum_of_four(real::load(pixels + x), real::load(pixels + x + 1), real::load(pixels + x + 2),
                         real::load(pixels + x + 3));
    };
    for (int i = 0; i <= count; i += kLanes) {
      const real a = four_from(2 * i), b = four_from(2 * i + kLanes);
      unzip<0>(a, b).store(sums.corner[channel] + i);
      unzip<1>(a, b).store(sums.centre[channel] + i);
    }
  }
}

template <bool TameFireflies>
KERNEL_FN void downsample_strip(const Job& job, int first, int count, int first_row, int end_row) {
  const auto k = constants_of<DownConstants>(job.gather);
  Tile tile;
  RowSums ring[4];
  // Weighted boxes: those centred on the output row, and the corner ones above and below it.
  using Boxes = float[4][kStripStride];
  alignas(64) Boxes centres, corner_rows[2];
  const auto make_boxes = [&](Boxes& boxes, auto member, int top) {
    const RowSums* const rows[]{&ring[top & 3], &ring[(top + 1) & 3], &ring[(top + 2) & 3],
                                &ring[(top + 3) & 3]};
    for (int i = 0; i <= count; i += kLanes) {
      const auto row = [&](int n) {
        const auto& sums = rows[n]->*member;
        return rgb{real::load(sums[0] + i), real::load(sums[1] + i), real::load(sums[2] + i)};
      };
      const rgba box = weighted_box(sum_of_four(row(0), row(1), row(2), row(3)), TameFireflies, k);
      box.color.r.store(boxes[0] + i);
      box.color.g.store(boxes[1] + i);
      box.color.b.store(boxes[2] + i);
      if (TameFireflies) box.alpha.store(boxes[3] + i);
    }
    for (auto& channel : boxes) channel[(count / kLanes + 1) * kLanes] = 1.0F;  // read by a spare lane
  };
  const auto add_source_row = [&](int y) { sum_source_row(ring[y & 3], tile, job, y, first, count); };

  for (int y = 2 * first_row - 2; y < 2 * first_row + 2; ++y) add_source_row(y);
  make_boxes(corner_rows[first_row & 1], &RowSums::corner, 2 * first_row - 2);
  for (int y = first_row; y < end_row; ++y) {
    add_source_row(2 * y + 2);
    make_boxes(centres, &RowSums::centre, 2 * y - 1);
    add_source_row(2 * y + 3);
    make_boxes(corner_rows[(y + 1) & 1], &RowSums::corner, 2 * y);
    tile.x = first;
    tile.y = y;
    tile.count = count;
    for_lanes(tile, [&](int i) {
      const auto corners = [&](int channel) {
        const float *above = corner_rows[y & 1][channel] + i, *below = corner_rows[(y + 1) & 1][channel] + i;
        return sum_of_four(real::load(above), real::load(above + 1), real::load(below),
                           real::load(below + 1));
      };
      const auto centre = [&](int channel) { return real::load(centres[channel] + i); };
      store_color(
          tile, i,
          settle(combine_boxes({{centre(0), centre(1), centre(2)}, TameFireflies ? centre(3) : 1.0F},
                               {{corners(0), corners(1), corners(2)}, TameFireflies ? corners(3) : 4.0F},
                               TameFireflies)));
    });
    store_tile(tile, job.output);
  }
}

void bloom_down(const Job& job, int first_row, int end_row) {
  const auto strip = job.gather.variant != 0 ? downsample_strip<true> : downsample_strip<false>;
  for (int first = 0; first < job.output.width; first += kStripWidth) {
    const int rest = job.output.width - first;
    strip(job, first, rest < kStripWidth ? rest : kStripWidth, first_row / 2, (end_row + 1) / 2);
  }
}

}  // namespace

const KernelEntry* bloom_kernels() {
  static constexpr KernelEntry kKernels[]{
      {"bloom_bright", bloom_bright, nullptr},
      {"bloom_up", bloom_up, nullptr},
      {"bloom_down", nullptr, bloom_down},
      {},
  };
  return kKernels;
}

}  // namespace isolume::ISOLUME_LANES
