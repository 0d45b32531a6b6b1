// What to verify: the built-in suite, seeded random pipelines, or one pipeline on one frame.
#pragma once

#include <functional>

#include "bindings/cpp/pipeline.h"

namespace isolume {

struct VerifyCase {
  struct Subject {
    Pipeline pipeline;
    Frame frame;
  };

  std::string name;               // "tonemap/curve=hable/noise/33x9"
  std::function<Subject()> make;  // called when the case's turn comes, from any thread
  bool fused = true;              // also run the fused plan, which costs a shader of its own
};

VerifyCase single_case(std::string name, const Pipeline& pipeline, const Frame& frame);

// One pipeline over the suite's edge sizes and hard inputs.
std::vector<VerifyCase> hard_cases(const Pipeline& pipeline);

// Every stage and option, and every kind of frame, over edge sizes and hard inputs.
std::vector<VerifyCase> suite_cases();

// "random/<seed>" for `count` seeds from `first_seed` on. Stages, settings, size and kind of frame follow
// from the seed alone, and always make a valid pipeline of one stage or more.
std::vector<VerifyCase> random_cases(size_t count, uint32_t first_seed = 1);

// Those whose name contains any of `parts`. It is an error if there are none.
std::vector<VerifyCase> filter_cases(std::vector<VerifyCase> cases, const std::vector<std::string>& parts);

// With Pipeline::replace_text applied to each: {"math=native"}.
std::vector<VerifyCase> with_settings(std::vector<VerifyCase> cases,
                                      const std::vector<std::string>& assignments);

// False if the pipeline refuses frames like this one.
bool accepts(const Pipeline& pipeline, const Frame& frame);

}  // namespace isolume
