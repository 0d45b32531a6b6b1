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

// One channel of the coarse level along a row of the fine one. Each step tents one more group of coarse
// columns, and gives the two groups of fine pixels over the group before it.
class TentRow {
 public:
  // The tile starts at an even column, as every tile does.
  TentRow(const Surface& coarse, const Tile& tile, int channel) {
    const int lean = 2 * (tile.y & 1) - 1;
    for (int n = 0; n < 4; ++n)
      rows_[n] = plane_row(coarse, tile.y / 2 + (n - 1) * lean, channel) + tile.x / 2;
    before_ = column(-kLanes);
    here_ = column(0);
  }

  void step(int i, real& first, real& second) {
    const real after = column(i / 2 + kLanes);
    const real left = window<kLanes - 1>(before_, here_), right = window<1>(here_, after);
    const real even = tent(right, here_, left, window<kLanes - 2>(before_, here_));
    const real odd = tent(left, here_, right, window<2>(here_, after));
    first = zip<0>(even, odd);
    second = zip<1>(even, odd);
    before_ = here_;
    here_ = after;
  }

 private:
  real column(int x) const {
    return tent(real::load(rows_[0] + x), real::load(rows_[1] + x), real::load(rows_[2] + x),
                real::load(rows_[3] + x));
  }

  const float* rows_[4];
  real before_, here_;
};

KERNEL_FN void bloom_up(Tile& tile, const PassCall& call) {
  const auto k = constants_of<UpConstants>(call);
  const int variant = call.variant;
  TentRow red(call.reads[0], tile, 0), green(call.reads[0], tile, 1), blue(call.reads[0], tile, 2);
  rgb now, next;
  map_color(tile, [&](rgb color, int i) {
    if (i % (2 * kLanes) == 0) {
      red.step(i, now.r, next.r);
      green.step(i, now.g, next.g);
      blue.step(i, now.b, next.b);
    } else {
      now = next;
    }
    return add_coarse({color, load_alpha(tile, i)}, now, variant, k);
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
    for (int i = 0; i < 4 * kLanes; i += kLanes) last.store(pixels + tile.count + i);
    if (first == 0) {
      pixels[-2] = pixels[-1] = pixels[0];
      pixels -= 2;
    }
    const auto every_second = [&](int i, real& even, real& odd) {
      const real a = real::load(pixels + 2 * i), b = real::load(pixels + 2 * i + kLanes);
      even = unzip<0>(a, b);
      odd = unzip<1>(a, b);
    };
    real even, odd, next_even, next_odd;
    every_second(0, even, odd);
    for (int i = 0; i <= count; i += kLanes, even = next_even, odd = next_odd) {
      every_second(i + kLanes, next_even, next_odd);
      const real even_1 = window<1>(even, next_even), odd_1 = window<1>(odd, next_odd);
      sum_of_four(even, odd, even_1, odd_1).store(sums.corner[channel] + i);
      sum_of_four(odd, even_1, odd_1, window<2>(even, next_even)).store(sums.centre[channel] + i);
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
