// A run of pixels from one row, as planes that stay in the L1 cache while one pass after another works on
// them.
#pragma once

#include "core/math/rgb.h"
#include "reference/executor/job.h"

namespace isolume::reference {

inline constexpr int kTileWidth = 512;
inline constexpr int kTileMargin = 16;

struct Tile {
  // Lanes past `count` hold finite values that mean nothing.
  alignas(64) float storage[4][kTileMargin + kTileWidth + 4 * kTileMargin];
  int x, y, count;
  // Memory that the next tile needs; the passes fetch a line of it for each step of their loops.
  const std::byte* ahead;
  const std::byte* ahead_end;
};

}  // namespace isolume::reference

// On a function that loops over lanes: everything that it calls, lambdas included, is inlined.
#define KERNEL_FN [[gnu::flatten]]

namespace isolume::ISOLUME_LANES {

using reference::Job;
using reference::KernelEntry;
using reference::kTileWidth;
using reference::PassCall;
using reference::Surface;
using reference::Tile;

// Copied, so that the compiler knows that stores to the tile leave it alone.
template <class Block>
LANE_FN Block constants_of(const PassCall& call) {
  return *static_cast<const Block*>(call.constants);
}

LANE_FN float* plane(Tile& tile, int channel) { return tile.storage[channel] + reference::kTileMargin; }

LANE_FN rgb load_color(Tile& tile, int i) {
  return {real::load(plane(tile, 0) + i), real::load(plane(tile, 1) + i), real::load(plane(tile, 2) + i)};
}

LANE_FN real load_alpha(Tile& tile, int i) { return real::load(plane(tile, 3) + i); }

LANE_FN void store_color(Tile& tile, int i, rgb color) {
  color.r.store(plane(tile, 0) + i);
  color.g.store(plane(tile, 1) + i);
  color.b.store(plane(tile, 2) + i);
}

LANE_FN integer columns(const Tile& tile, int i) { return lane_index() + (tile.x + i); }

// Calls body(i) for each group of lanes; i is the first one's place in the tile.
template <class Body>
inline void for_lanes(Tile& tile, const Body& body) {
  const int count = tile.count;
  const std::byte* ahead = tile.ahead;
  const std::byte* const ahead_end = tile.ahead_end;
  for (int i = 0; i < count; i += kLanes) {
    if (ahead < ahead_end) {
      __builtin_prefetch(ahead, 0, 2);
      __builtin_prefetch(ahead + 64, 0, 2);
      ahead += 128;
    }
    body(i);
  }
  tile.ahead = ahead;
}

// The body of a pixel pass: colour = settle(formula(colour, i)). Alpha stays.
template <class Formula>
inline void map_color(Tile& tile, const Formula& formula) {
  for_lanes(tile, [&](int i) { store_color(tile, i, settle(formula(load_color(tile, i), i))); });
}

// A part of a long formula, as a loop of its own: the CPU overlaps short loop bodies better than long ones.
template <class Formula>
inline void map_part(Tile& tile, const Formula& formula) {
  for_lanes(tile, [&](int i) { store_color(tile, i, formula(load_color(tile, i))); });
}

// The body of a pass that writes one channel: settle(formula(i)).
template <class Formula>
inline void make_value(Tile& tile, const Formula& formula) {
  for_lanes(tile, [&](int i) { settle(formula(i)).store(plane(tile, 0) + i); });
}

// A pixel kernel that is one formula of core/math and nothing more.
template <class Block, rgb (*Formula)(rgb, const Block&)>
KERNEL_FN void formula_kernel(Tile& tile, const PassCall& call) {
  const auto constants = constants_of<Block>(call);
  map_color(tile, [&](rgb color, int) { return Formula(color, constants); });
}

#define FORMULA_KERNEL(Block, formula) \
  { #formula, formula_kernel < Block, formula>, nullptr }

LANE_FN int clamp_index(int index, int size) { return index < 0 ? 0 : index < size ? index : size - 1; }

// One channel of a working image's row; y is clamped to the image.
LANE_FN float* plane_row(const Surface& image, int y, int channel = 0) {
  return reinterpret_cast<float*>(image.data + clamp_index(y, image.height) * image.row_bytes +
                                  channel * image.plane_bytes);
}

// Fills the tile with `count` pixels of any surface, from (x, y). One channel is repeated as grey, a missing
// blue is 0 and a missing alpha 1. Integers arrive as their codes, and nothing is cleaned.
void load_tile(Tile& tile, const Surface& image, int x, int y, int count);
// As load_tile, for every second pixel. The tile keeps its own place and count.
void load_tile_halved(Tile& tile, const Surface& image, int x, int y, int count);
void store_tile(Tile& tile, const Surface& image);

// The job's source with its steps applied: `count` pixels from (x, y), all inside the image. The tile that is
// expected next starts at (next_x, next_y).
void compute_tile(Tile& tile, const Job& job, int x, int y, int count, int next_x, int next_y);

// Calls visit(tile) for the computed tiles of one row, from left to right.
template <class Visit>
inline void for_tiles_of_row(Tile& tile, const Job& job, int y, const Visit& visit) {
  for (int x = 0; x < job.width; x += kTileWidth) {
    const bool last = x + kTileWidth >= job.width;
    compute_tile(tile, job, x, y, last ? job.width - x : kTileWidth, last ? 0 : x + kTileWidth,
                 last ? y + 1 : y);
    visit(tile);
  }
}

}  // namespace isolume::ISOLUME_LANES
