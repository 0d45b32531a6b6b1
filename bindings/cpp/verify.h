// Devices against the CPU reference, pass by pass. verify/ has the suite, dumps from other code, and reports.
#pragma once

#include "bindings/cpp/devices.h"
#include "bindings/cpp/difference.h"
#include "bindings/cpp/pipeline.h"

namespace isolume {

struct PassCheck {
  std::string name;
  Difference chained;   // on the device's own earlier results
  Difference isolated;  // with both sides on the same inputs: what this pass alone is to blame for
};

struct BackendCheck {
  std::string backend;
  std::vector<PassCheck> passes;
  Difference fused;   // the output of the fused plan; if that agrees, a report of that plan which does not
  std::string error;  // why nothing was compared

  bool identical() const;
  // Identical, but for what a tolerance excuses. Only dumps are ever given one.
  bool agrees() const;
  const PassCheck* first_divergence() const;  // null if no pass fails
};

struct Verification {
  std::vector<BackendCheck> backends;

  // Something was compared, and all of it agreed.
  bool identical() const;
};

// The reference's result for every pass of a pipeline on one frame.
class Expectation {
 public:
  Expectation(const Pipeline& pipeline, const Frame& frame);

  BackendCheck check(const OpenBackend& opened, bool fused_too = true) const;

  const Plan& plan() const { return *tapped_; }  // a dispatch for each pass
  const Image& image(ImageId id) const { return images_[static_cast<size_t>(id)]; }
  // Runs what `wanted` needs beyond `fed`, and gives the images by ImageId.
  std::vector<Image> run_fed(Backend& backend, ImageId wanted, const std::map<ImageId, Image>& fed) const;

 private:
  std::vector<Image> run(Backend& backend, const Plan& plan, const std::map<ImageId, Image>& fed = {}) const;

  Frame frame_;
  Math math_;
  std::shared_ptr<const Plan> tapped_;
  std::vector<Image> images_;
};

// No backends means every usable device but the CPU.
Verification verify(const Pipeline& pipeline, const Frame& frame,
                    const std::vector<std::string>& backends = {});
Verification verify_on(const Pipeline& pipeline, const Frame& frame,
                       const std::vector<OpenBackend>& backends);

}  // namespace isolume
