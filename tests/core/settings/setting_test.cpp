#include "bindings/cpp/pipeline.h"
#include "core/stages/all.h"
#include "tests/support/expect_error.h"

namespace isolume::test {
namespace {

TEST(Settings, AreRefusedByNameWithWhatWasExpected) {
  EXPECT_ERROR(Stage(Bloom{.levels = 13}), "bloom.levels must be a whole number from 1 to 12, not 13");
  EXPECT_ERROR(Stage(Bloom{.intensity = NAN}, "glow"),
               "glow.intensity must be a number from 0 to 16, not nan");
  EXPECT_ERROR(Stage(Bloom::type(), {{"levels", 2.5}}), "whole number");
  EXPECT_ERROR(Stage(Bloom::type(), {{"levels", true}}), "whole number");
  EXPECT_ERROR(Stage(Bloom::type(), {{"tint", Numbers{1, 2}}}), "one number or three");
  EXPECT_ERROR(Stage(Bloom::type(), {{"intensty", 1.0}}), "did you mean 'intensity'?");
  EXPECT_ERROR(Stage(Tonemap{.curve = "agz"}), "did you mean 'agx'?");
  EXPECT_ERROR(Stage(Bloom{}, "../up"), "a stage's name");
}

TEST(Settings, AreReadFromCommandLineText) {
  const Pipeline changed = Pipeline{Bloom{}, Colormap{}}.replace_text(
      {"bloom.levels=2", "bloom.weights=1, 3", "bloom.tint=.5", "bloom.firefly=false",
       "colormap.stops=#000,#ff8800", "math=native"});
  const Stage& bloom = changed.stages()[0];
  EXPECT_EQ(bloom.get("weights"), Value(Numbers{1, 3}));
  EXPECT_EQ(bloom.get("tint"), Value(Numbers{0.5, 0.5, 0.5}));
  EXPECT_EQ(bloom.get("firefly"), Value(false));
  EXPECT_EQ(changed.stages()[1].get("stops"), Value(Colors{"#000", "#ff8800"}));
  EXPECT_EQ(changed.math(), Math::native);
  EXPECT_ERROR(changed.replace_text({"bloom.intensity=0,5"}), "bloom.intensity must be a number");
  EXPECT_ERROR(changed.replace_text({"ssao.radius=1"}), "has no stage 'ssao'");
  EXPECT_ERROR(changed.replace_text({"bloom.levels"}), "stage.setting=value");
}

TEST(Settings, ReachRepeatedStagesByName) {
  const Pipeline pipeline{Exposure{}, Exposure{}, Stage(Exposure{}, "trim")};
  const Pipeline changed = pipeline.replace({{"exposure_2.ev", 1.0}, {"trim.ev", 2.0}});
  EXPECT_EQ(describe(changed),
            R"(Pipeline([Exposure(), Exposure(ev=1, name="exposure_2"), Exposure(ev=2, name="trim")]))");
  EXPECT_EQ(pipeline.stages()[2].get("ev"), Value(0.0));
  EXPECT_ERROR((Pipeline{Stage(Bloom{}, "a"), Stage(Grade{}, "a")}), "is taken");
}

}  // namespace
}  // namespace isolume::test
