#include <algorithm>

#include "bindings/cpp/difference.h"
#include "bindings/cpp/samples.h"
#include "core/scene/demo_scene.h"
#include "core/stages/all.h"
#include "tests/support/expect_error.h"

namespace isolume::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Not;

// Planning reads no pixels.
Frame blank_frame(int channels = 3, Format format = Format::float32) {
  return Image({256, 256, channels, format});
}

std::vector<std::string> dispatch_names(const Pipeline& pipeline, const Frame& frame, bool taps = false) {
  std::vector<std::string> names;
  for (const Dispatch& dispatch : pipeline.plan(frame, taps)->dispatches) names.push_back(dispatch.name);
  return names;
}

Stage cube(std::optional<std::string> input = {}) {
  return Lut{.table = identity_cube(2), .input = std::move(input)};
}

TEST(Plan, FusesPixelPassesIntoEachDispatchThatTakesThem) {
  EXPECT_THAT(dispatch_names({Exposure{}, Bloom{.levels = 3}, Tonemap{}, cube(), Encode{}}, blank_frame()),
              ElementsAre("input+exposure+bloom.bright+bloom.down.1", "bloom.down.2", "bloom.down.3",
                          "bloom.up.2", "bloom.up.1", "input+exposure+bloom+tonemap+lut.srgb+lut+encode"));
}

TEST(Plan, StoresACostlyRunThatIsTakenTwice) {
  EXPECT_THAT(dispatch_names({Grade{}, Bloom{.levels = 1}}, blank_frame()),
              ElementsAre("input+grade", "bloom.bright+bloom.down.1", "bloom"));
}

TEST(Plan, CountsRepairsInExactlyOneDispatch) {
  const auto plan = Pipeline{Exposure{.mode = "auto"}, Bloom{}}.plan(blank_frame());
  const ImageId counter = plan->graph->find("input.repaired");
  EXPECT_EQ(
      std::ranges::count_if(plan->dispatches,
                            [&](const Dispatch& one) { return std::ranges::count(one.writes, counter); }),
      1);
}

TEST(Plan, DropsPassesThatNobodyReads) {
  const auto names =
      dispatch_names({Bloom{}, Colormap{.source = "depth", .range = {0, 9}}}, demo_frame(32, 32), true);
  EXPECT_THAT(names, ElementsAre("depth.linear", "colormap.range", "colormap"));
}

TEST(Plan, AddsOnlyTheConversionsThatAreMissing) {
  EXPECT_THAT(dispatch_names({Tonemap{}, Encode{}}, blank_frame()),
              ElementsAre("input+tonemap+encode.srgb+encode"));
  EXPECT_THAT(dispatch_names({cube(), Encode{}}, blank_frame(3, Format::uint8)),
              ElementsAre("input+lut+encode"));
  EXPECT_THAT(dispatch_names({Tonemap{}, cube(), Encode{.transfer = "pq"}}, blank_frame()),
              ElementsAre("input+tonemap+lut.srgb+lut+encode.linear+encode.primaries+encode.pq+encode"));
  EXPECT_THAT(dispatch_names(Pipeline::alone(cube()), blank_frame()), ElementsAre("input+lut"));
}

TEST(Plan, KeepsAFusedShaderWithinSixteenBindings) {
  const auto plan = Pipeline(std::vector<Stage>(30, cube())).plan(blank_frame());
  EXPECT_EQ(plan->dispatches.size(), 4U);
}

// Follows the slots through the plan as a device would, with no order between barriers.
TEST(Plan, ReusesStorageWithoutHazards) {
  for (const bool fuse : {true, false}) {
    const auto plan = sample_chain().plan(demo_frame(200, 130), false, fuse);
    std::map<int, ImageId> holds;
    std::map<int, bool> written_since_barrier;  // false: only read
    for (const ImageId id : plan->given) holds[plan->slot_of[id]] = id;
    for (const Dispatch& dispatch : plan->dispatches) {
      if (dispatch.barrier) written_since_barrier.clear();
      for (const ImageId id : dispatch.reads) {
        EXPECT_EQ(holds.at(plan->slot_of[id]), id) << dispatch.name;
        EXPECT_FALSE(written_since_barrier[plan->slot_of[id]]) << dispatch.name;
      }
      for (const ImageId id : dispatch.writes) {
        EXPECT_TRUE(written_since_barrier.emplace(plan->slot_of[id], true).second) << dispatch.name;
        holds[plan->slot_of[id]] = id;
      }
    }
    for (const ImageId id : plan->wanted) EXPECT_EQ(holds.at(plan->slot_of[id]), id);
    EXPECT_LT(plan->slot_count, std::ranges::count_if(plan->slot_of, [](int slot) { return slot >= 0; }) - 5);
  }
}

TEST(Plan, RefusesOrdersThatMakeNoSenseAndGivesTheFix) {
  const Frame frame = blank_frame();
  EXPECT_ERROR((Pipeline{Tonemap{}, Bloom{}}.plan(frame)), "put bloom before tonemap");
  EXPECT_ERROR((Pipeline{cube(), Exposure{}}.plan(frame)), "put exposure before lut");
  EXPECT_ERROR((Pipeline{Tonemap{}, Tonemap{}}.plan(frame)), "tonemap twice");
  EXPECT_ERROR((Pipeline{Colormap{}, Tonemap{}}.plan(frame)), "tonemap twice");
  EXPECT_ERROR((Pipeline{Tonemap{}, cube("slog3")}.plan(frame)), "remove tonemap");
  EXPECT_ERROR((Pipeline{Encode{}, Encode{}}.plan(frame)), "must be the last stage");
  EXPECT_ERROR(Pipeline{Tonemap{}}.plan(blank_frame(3, Format::uint8)), "state the frame's space");
}

TEST(Plan, GivesASmallImageFewerBloomLevels) {
  const auto names = dispatch_names({Bloom{}}, Image({100, 9, 3}), true);
  EXPECT_THAT(names, Contains("bloom.down.4"));
  EXPECT_THAT(names, Not(Contains("bloom.down.5")));
}

TEST(Run, HonoursOutAndRefusesOneThatDoesNotFit) {
  const Frame frame = hard_frame(HardInput::noise, 20, 10);
  const Pipeline pipeline{Exposure{.ev = 1}};
  const Image out({20, 10, 3});
  EXPECT_EQ(pipeline.run(frame, {.backend = "cpu", .out = out}).image.row(0), out.row(0));
  EXPECT_EQ(out.sample(19, 9, 2), 2 * frame.color.sample(19, 9, 2));
  EXPECT_ERROR(pipeline.run(frame, {.out = Image({20, 10, 4})}), "the result is 20x10 RGB float32");
  EXPECT_ERROR(pipeline.run(frame, {.out = frame.color}), "shares memory");
}

TEST(Run, RepairsAndCountsWhatIsNotFinite) {
  std::array<float, 8> values{NAN, INFINITY, -INFINITY, -0.0F, 1e-30F, 1e20F, -2, 0.5F};
  const Result result = Pipeline{}.run(Image({8, 1, 1}, values.data()), {.backend = "cpu"});
  std::array<float, 8> expected{0, 65504, -65504, 0, 0, 0x1p32F, -2, 0.5F};
  EXPECT_EQ(compare_bits(Image({8, 1, 1}, expected.data()), result.image).differing, 0U);
  EXPECT_EQ(result.repaired(), 3U);
}

}  // namespace
}  // namespace isolume::test
