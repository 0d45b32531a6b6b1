#include "bindings/cpp/profile_report.h"
#include "core/scene/demo_scene.h"
#include "core/stages/all.h"
#include "tests/support/expect_error.h"

namespace isolume::test {
namespace {

using testing::ContainsRegex;

TEST(Profile, ListsEachPassAndEachFusedDispatchWithItsBytes) {
  const Profile measured = profile({Exposure{}, Encode{}}, demo_frame(40, 10), {.backend = "cpu", .runs = 3});
  ASSERT_EQ(measured.passes.size(), 4U);
  EXPECT_EQ(measured.passes[1].name, "exposure");
  EXPECT_EQ(measured.passes[1].bytes, 400U * (12 + 12));
  ASSERT_EQ(measured.dispatches.size(), 1U);
  EXPECT_EQ(measured.total.bytes, 400U * (12 + 3));
  EXPECT_EQ(profile_table(parse_profile(profile_json(measured))), profile_table(measured));
  EXPECT_ERROR(parse_profile("{}"), "not a saved profile");
}

TEST(Profile, TellsAChangeFromNoise) {
  const Profile before{.passes = {{"faster", 2, 0.1}, {"steady", 1, 0.1}}};
  const std::string table =
      profile_table({.passes = {{"faster", 1, 0.1}, {"steady", 1.15, 0.1}, {"new", 1, 0}}}, before);
  EXPECT_THAT(table, ContainsRegex("2.0000 +-50%  faster"));
  EXPECT_THAT(table, ContainsRegex("1.0000 +noise  steady"));
  EXPECT_THAT(table, ContainsRegex(" {20}new"));
}

}  // namespace
}  // namespace isolume::test
