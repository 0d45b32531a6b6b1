// The whole suite, and random pipelines, on every driver.
#include <gmock/gmock.h>

#include <set>

#include "bindings/cpp/samples.h"
#include "bindings/cpp/verify/report.h"
#include "tests/support/backends.h"

namespace isolume {
namespace {

struct Driver {
  const char* label;
  const char* backend;
  uint32_t first_seed;
  size_t random_count;
};

class Matrix : public ::testing::TestWithParam<Driver> {};

TEST_P(Matrix, TheSuiteIsIdentical) {
  REQUIRE_BACKEND(GetParam().backend);
  const VerifyReport report = verify_cases(suite_cases(), verify_targets({GetParam().backend}));
  EXPECT_TRUE(report.identical()) << report.table();
}

TEST_P(Matrix, RandomPipelinesAreIdentical) {
  const Driver& driver = GetParam();
  REQUIRE_BACKEND(driver.backend);
  const VerifyReport report =
      verify_cases(random_cases(driver.random_count, driver.first_seed), verify_targets({driver.backend}));
  EXPECT_TRUE(report.identical()) << report.table();
  EXPECT_EQ(report.tally(report.devices.front().backend).cases, driver.random_count);
}

// A formula that leans on exact rounding goes grossly wrong once a compiler is free to reorder it.
TEST(NativeMaths, ChangesBitsButHardlyThePicture) {
  REQUIRE_BACKEND("vulkan:llvmpipe");
  const Pipeline native = sample_chain().replace_text({"math=native"});
  const Verification found = verify(native, hard_frame(HardInput::scene, 160, 90), {"vulkan:llvmpipe"});
  EXPECT_FALSE(found.identical());
  EXPECT_LT(found.backends[0].fused.differing, 160U * 90 / 100);
}

INSTANTIATE_TEST_SUITE_P(Drivers, Matrix,
                         ::testing::Values(Driver{"cpu", "cpu", 1000, 1000},
                                           Driver{"lavapipe", "vulkan:llvmpipe", 1, 60},
                                           Driver{"swiftshader", "vulkan:swiftshader", 61, 60},
                                           Driver{"opengl", "opengl", 121, 60},
                                           Driver{"gles", "gles", 181, 60}),
                         [](const auto& one) { return one.param.label; });

TEST(Cases, TheSuiteHasEverySampleOfEveryStage) {
  std::set<std::string> names;
  for (const VerifyCase& one : suite_cases()) EXPECT_TRUE(names.insert(one.name).second) << one.name;
  for (const StageSample& sample : stage_samples()) EXPECT_EQ(names.count(sample.label + "/noise/1x1"), 1U);
}

TEST(Cases, RandomOnesFollowFromTheSeedAndMoveEveryNumberAndChoice) {
  const std::vector<VerifyCase> cases = random_cases(2500, 5);
  EXPECT_EQ(describe(cases[37].make().pipeline), describe(random_cases(1, 42)[0].make().pipeline));
  std::map<std::string, std::set<std::string>> seen;
  for (const VerifyCase& one : cases) {
    const Pipeline pipeline = one.make().pipeline;
    ASSERT_FALSE(pipeline.stages().empty());
    for (const Stage& stage : pipeline.stages()) {
      for (const Setting& setting : stage.type().settings)
        seen[stage.type().name + "." + setting.name].insert(describe(stage.get(setting.name)));
    }
  }
  for (const StageType* type : stage_types()) {
    for (const Setting& setting : type->settings) {
      if (setting.kind != SettingKind::number && setting.limits.choices.size() < 2) continue;
      EXPECT_GT(seen[type->name + "." + setting.name].size(), 1U) << type->name << "." << setting.name;
    }
  }
}

TEST(Cases, HardwareDepthDescribesTheSameScene) {
  const Pipeline pipeline{Stage(stage_type("ssao"), {})};
  const auto distances = [&](const FrameTraits& traits) {
    return pipeline.run(hard_frame(traits, 16, 9), {.backend = "cpu", .taps = true})
        .tap("depth.linear")
        .image;
  };
  const float planar = distances({.input = HardInput::scene}).sample(8, 7, 0);
  for (const char* depth : {"zero_to_one", "minus_one_to_one", "opengl_window"}) {
    for (const bool reversed : {false, true}) {
      const FrameTraits traits{.input = HardInput::scene, .depth = depth, .reversed_z = reversed};
      EXPECT_NEAR(distances(traits).sample(8, 7, 0), planar, 1e-3) << depth;
    }
  }
}

}  // namespace
}  // namespace isolume
