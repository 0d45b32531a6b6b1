#include "bindings/cpp/verify.h"

#include <algorithm>

namespace isolume {
namespace {

std::vector<Image> run_plan(Backend& backend, const Plan& plan, const Frame& frame, Math math) {
  std::vector<Image> images = frame_images(*plan.graph, frame);
  for (const ImageId id : plan.wanted) images[static_cast<size_t>(id)] = Image(plan.graph->image(id).shape);
  backend.run(plan, images, {.math = math});
  return images;
}

}  // namespace

bool BackendCheck::identical() const {
  return fused.differing == 0 &&
         std::ranges::all_of(passes, [](const PassCheck& pass) { return pass.chained.differing == 0; });
}

bool Verification::identical() const {
  return !backends.empty() && std::ranges::all_of(backends, &BackendCheck::identical);
}

Verification verify(const Pipeline& pipeline, const Frame& frame, const std::vector<std::string>& backends) {
  std::vector<OpenBackend> opened(backends.size());
  std::ranges::transform(backends, opened.begin(), open_backend);
  if (backends.empty()) {
    for (const Device& device : devices()) {
      if (device.backend != "cpu" && device.problem.empty()) opened.push_back(open_backend(device.backend));
    }
  }
  return verify_on(pipeline, frame, opened);
}

Verification verify_on(const Pipeline& pipeline, const Frame& frame,
                       const std::vector<OpenBackend>& backends) {
  const auto tapped = pipeline.plan(frame, true, false), fused = pipeline.plan(frame);
  const Graph& graph = *tapped->graph;
  const std::vector<Image> expected = run_plan(*open_backend("cpu").backend, *tapped, frame, Math::exact);
  Verification verification;
  for (const auto& [name, backend] : backends) {
    BackendCheck& check = verification.backends.emplace_back(BackendCheck{name});
    const std::vector<Image> actual = run_plan(*backend, *tapped, frame, pipeline.math());
    for (const Dispatch& dispatch : tapped->dispatches) {
      for (const ImageId id : dispatch.writes) {
        check.passes.push_back({graph.image(id).name, compare_bits(expected[static_cast<size_t>(id)],
                                                                   actual[static_cast<size_t>(id)])});
      }
    }
    const auto output = static_cast<size_t>(graph.output);
    check.fused = compare_bits(expected[output], run_plan(*backend, *fused, frame, pipeline.math())[output]);
  }
  return verification;
}

}  // namespace isolume
