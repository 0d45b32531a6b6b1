#include "bindings/cpp/compare.h"

#include <algorithm>
#include <cmath>

#include "bindings/cpp/devices.h"
#include "core/fail.h"

namespace isolume {
namespace {

double value_of_white(const Picture& picture) {
  return picture.tag && picture.tag->bits != 0 ? (1 << picture.tag->bits) - 1 : 1;
}

ImageError image_error(const Picture& expected, const Picture& actual) {
  const Shape& shape = expected.image.shape();
  const double expected_white = value_of_white(expected), actual_white = value_of_white(actual);
  ImageError error;
  double squares = 0;
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      double worst = 0;
      for (int channel = 0; channel < shape.channels; ++channel) {
        const double distance = std::abs(expected.image.sample(x, y, channel) / expected_white -
                                         actual.image.sample(x, y, channel) / actual_white);
        worst = std::max(worst, distance);
        squares += distance * distance;
      }
      error.largest = std::max(error.largest, worst);
      error.differing += worst != 0 ? 1 : 0;
    }
  }
  error.rms = std::sqrt(squares / static_cast<double>(shape.pixels()) / shape.channels);
  return error;
}

// One candidate, ready to run again and again.
struct Contestant {
  std::shared_ptr<const Plan> plan;
  std::vector<Image> images;
  std::vector<double> times;
};

}  // namespace

Comparison compare(const std::vector<Candidate>& candidates, const Frame& frame,
                   const ProfileOptions& options) {
  if (candidates.empty()) fail("there are no pipelines to compare");
  if (options.runs < 1 || options.warm_up < 0)
    fail("a comparison needs at least one run, and no fewer than 0 to warm up");
  const OpenBackend opened = open_backend(options.backend);
  const Frame resident = upload(frame, opened.name);

  Comparison comparison{opened.name};
  std::vector<Contestant> contestants;
  for (const auto& [name, pipeline] : candidates) {
    if (options.between_runs) options.between_runs();
    const Picture output = pipeline.run(resident, {.backend = opened.name});
    const Picture& first = comparison.candidates.empty() ? output : comparison.candidates.front().output;
    const Shape &shape = output.image.shape(), &first_shape = first.image.shape();
    if (Shape{shape.width, shape.height, shape.channels, first_shape.format} != first_shape) {
      fail("{} gives {}, which cannot be compared with the {} of {}", name, describe(shape),
           describe(first_shape), candidates.front().name);
    }
    const std::shared_ptr<const Plan> plan = pipeline.plan(resident);
    Contestant& contestant = contestants.emplace_back(Contestant{plan, frame_images(*plan->graph, resident)});
    // The CPU writes its output straight to the caller's memory; a GPU's stays on the device.
    if (!resident.color.resident) contestant.images[static_cast<size_t>(plan->graph->output)] = Image(shape);
    Cost cost{name};
    for (const Dispatch& dispatch : plan->dispatches) cost.bytes += plan->traffic_bytes(dispatch);
    comparison.candidates.push_back({cost, image_error(first, output), output});
  }

  const size_t count = candidates.size();
  for (int round = -options.warm_up; round < options.runs; ++round) {
    for (size_t turn = 0; turn < count; ++turn) {
      if (options.between_runs) options.between_runs();
      const size_t index = (static_cast<size_t>(std::abs(round)) + turn) % count;
      Contestant& contestant = contestants[index];
      const Timings timings =
          opened.backend->run(*contestant.plan, contestant.images, {candidates[index].pipeline.math()});
      if (round >= 0) contestant.times.push_back(timings.compute);
    }
  }

  for (size_t index = 0; index < count; ++index) {
    Cost& cost = comparison.candidates[index].cost;
    cost = cost_of_times(cost.name, contestants[index].times, cost.bytes);
  }
  return comparison;
}

}  // namespace isolume
