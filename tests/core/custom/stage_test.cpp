// A custom pass in a pipeline.
#include <algorithm>

#include "bindings/cpp/recipe/recipe.h"
#include "core/scene/demo_scene.h"
#include "tests/core/custom/support.h"

namespace isolume::test {
namespace {

constexpr const char* kGain = "vec3 pixel(vec3 c) { return c * gain * tint + lift[4]; }";

Custom gain_stage() {
  return {.source = kGain, .params = {{"gain", {2}}, {"tint", {1, 0.5, 0.25}}, {"lift", {0, 0, 0, 0, 1}}}};
}

Frame ramp_frame(int width, int height, int channels) {
  return image_of(width, height, channels, [](int x, int y, int c) { return x + 1000 * y + 0.25 * c; });
}

Image on_cpu(const Pipeline& pipeline, const Frame& frame) {
  return pipeline.run(frame, {.backend = "cpu"}).image;
}

TEST(CustomStage, SamplesFuseAndAgreeOnEveryDevice) {
  std::vector<Stage> stages = Custom::samples();
  // The same names and macros in two passes of one shader.
  stages.insert(stages.end(),
                {stages[1], Custom{.source = "#define rgba 2.0\nfloat pixel(float p) { return p * rgba; }"}});
  expect_agreement(Pipeline(stages), hard_frame(HardInput::non_finite, 531, 5, 4, 1), gpu_backends());
}

TEST(CustomStage, ParamsChangeWithoutCompiling) {
  const Frame frame = ramp_frame(3, 1, 3);
  const Pipeline pipeline{gain_stage()};
  EXPECT_EQ(sample_at(on_cpu(pipeline, frame), 2, 0, 1), 3.25);
  const Pipeline changed =
      pipeline.replace({{"custom.params.gain", 4.0}}).replace_text({"custom.params.tint=1,2,3"});
  EXPECT_EQ(sample_at(on_cpu(changed, frame), 2, 0, 1), 19);
  EXPECT_EQ(describe(changed),
            describe(pipeline.replace_text({"custom.params=gain=4;tint=1,2,3;lift=0,0,0,0,1"})));
  EXPECT_EQ(changed.graph(frame)->passes.back().program, pipeline.graph(frame)->passes.back().program);
  EXPECT_ERROR(pipeline.replace({{"custom.params.gian", 4.0}}), "did you mean 'gain'");
  EXPECT_ERROR(pipeline.replace({{"custom.source.gain", 4.0}}), "custom.source has no parts");
  EXPECT_ERROR(pipeline.replace_text({"custom.params.gain=high"}), "custom.params.gain must be");
  for (const std::string& backend : gpu_backends()) {
    EXPECT_GT(pipeline.run(frame, {.backend = backend}).timings.compile, 0);
    EXPECT_EQ(changed.run(frame, {.backend = backend}).timings.compile, 0);
  }
}

TEST(CustomStage, RecipeKeepsIt) {
  const Pipeline pipeline{gain_stage(), Custom::samples().back()};
  EXPECT_EQ(describe(parse_recipe(format_recipe(pipeline, {}), {})), describe(pipeline));
}

TEST(CustomStage, ReadsClampToTheImage) {
  const Custom stage{.source = R"(vec3 pixel(vec3 c) {
    return vec3(color_at(pixel_xy + ivec2(-3, 1)).r, color_at(ivec2(pixel_xy.x * 9000000, -pixel_xy.x)).r,
                color_sample(pixel_uv + vec2(0.5 * reciprocal(float(frame_size.x)), 0.0)).r);
  })"};
  const Image image = run_alone(stage, ramp_frame(1024, 2, 3));
  for (const int x : {0, 2, 17, 200, 511, 512, 1023}) {
    EXPECT_EQ(sample_at(image, x, 0, 0), std::max(x - 3, 0) + 1000);
    EXPECT_EQ(sample_at(image, x, 1, 0), std::max(x - 3, 0) + 1000);
    EXPECT_EQ(sample_at(image, x, 1, 1), std::clamp(static_cast<int32_t>(x * 9000000U), 0, 1023));
    EXPECT_EQ(sample_at(image, x, 1, 2), std::min(x + 0.5, 1023.0) + 1000);
  }
}

TEST(CustomStage, ReadsEarlierImagesAndBuffers) {
  Frame frame = demo_frame(48, 32);
  const Pipeline before{Ssao{.resolution = "full"}, Bloom{}};
  const Result taps = before.run(frame, {.backend = "cpu", .taps = true});
  const auto reading = [&](const std::string& name) {
    std::vector<Stage> stages = before.stages();
    stages.emplace_back(Custom{
        .source = fmt::format(
            "vec3 pixel(vec3 c) {{ return vec3(image_at(\"{0}\", pixel_xy).rg, size_of(\"{0}\").x); }}",
            name)});
    return on_cpu(Pipeline(stages), frame);
  };
  for (const auto& [name, source] : {std::pair{"bloom.down.1", taps.tap("bloom.down.1").image},
                                     {"depth", taps.tap("depth.linear").image},
                                     {"normal", taps.tap("ssao.normal").image},
                                     {"frame.normal", frame.normal}}) {
    const Image image = reading(name), expected = run_alone({}, Frame(source));
    const int x = source.width() / 2, y = source.height() - 1;
    EXPECT_EQ(sample_at(image, x, y, 0), sample_at(expected, x, y, 0)) << name;
    EXPECT_EQ(sample_at(image, x, y, 1), sample_at(expected, x, y, 1)) << name;
    EXPECT_EQ(sample_at(image, x, y, 2), source.width()) << name;
  }
  EXPECT_ERROR(reading("ssao.oclusion"), "did you mean 'ssao.occlusion'");
  EXPECT_ERROR(
      run_alone({.source = "float pixel(float x) { return depth_at(pixel_xy); }"}, ramp_frame(2, 2, 3)),
      "custom needs a depth buffer");
}

TEST(CustomStage, ChannelsAndAlpha) {
  const Custom each{.source = "float pixel(float x) { return x + 1.0; }"};
  const Custom all{.source = "vec4 pixel(vec4 c) { return c.abgr; }"};
  EXPECT_EQ(run_alone(each, ramp_frame(2, 1, 1)).channels(), 1);
  EXPECT_EQ(run_alone(gain_stage(), ramp_frame(2, 1, 1)).channels(), 3);
  EXPECT_EQ(sample_at(run_alone(each, ramp_frame(2, 1, 4)), 1, 0, 3), 1.75);
  EXPECT_EQ(sample_at(run_alone(all, ramp_frame(2, 1, 4)), 1, 0, 3), 1);
  // An image without alpha has 1, also between fused passes.
  EXPECT_EQ(sample_at(on_cpu({all, all}, ramp_frame(4, 1, 3)), 3, 0, 0), 1);
}

TEST(CustomStage, StatesItsColourTags) {
  const Frame frame = image_of(1, 1, 3, [](int, int, int) { return 0.18; });
  const Custom curve{.source = "float pixel(float x) { return exact_divide(x, 1.0 + x); }",
                     .output = "display"};
  EXPECT_ERROR(on_cpu({Tonemap{}, Custom{.input = "scene"}}, frame), "put custom before tonemap");
  EXPECT_ERROR(on_cpu({Custom{.input = "display"}}, frame), "put a tonemap before custom");
  EXPECT_ERROR(on_cpu({curve, Tonemap{}}, frame), "custom");
  EXPECT_ERROR(on_cpu({Tonemap{}, curve}, frame), "already mapped");
  EXPECT_ERROR(Stage(Custom{.input = "sceen"}), "sceen");
  EXPECT_EQ(Pipeline({curve, Custom{.input = "display"}}).run(frame, {.backend = "cpu"}).tag->light,
            Light::display);
  const Result encoded = Pipeline{Custom{.input = "srgb"}}.run(frame, {.backend = "cpu"});
  EXPECT_NEAR(sample_at(encoded.image, 0, 0), 0.461356, 1e-6);
  EXPECT_EQ(encoded.tag->space.transfer, Transfer::srgb);
}

TEST(CustomStage, LoopBudgetIsTheSameOnEveryBackend) {
  // Only the last pixel loops, and its two loops share the budget.
  const Pipeline counted{Custom{.source = R"(vec3 pixel(vec3 c) {
    if (pixel_xy.x < 20) return c;
    for (int i = 0; i < 4000; ++i) c.r += 1.0;
    for (int i = 0; i < int(more); ++i) c.r += 1.0;
    return c;
  })",
                                .params = {{"more", {6000}}}}};
  const Pipeline endless{Custom{.source = "vec3 pixel(vec3 c) { while (true) {} return c; }"}, Exposure{}};
  const Frame frame = ramp_frame(21, 1, 3);
  std::vector<std::string> backends = gpu_backends();
  backends.emplace_back("cpu");
  for (const std::string& backend : backends) {
    EXPECT_EQ(sample_at(counted.run(frame, {.backend = backend}).image, 20, 0), 10020) << backend;
    EXPECT_ERROR(counted.replace({{"custom.params.more", 6001.0}}).run(frame, {.backend = backend}),
                 "custom: its loops repeat more than 10000 times");
    EXPECT_ERROR(endless.run(ramp_frame(640, 360, 3), {.backend = backend}), "its loops repeat");
  }
  EXPECT_ERROR(verify(endless, frame, {"cpu"}), "its loops repeat");
}

// More values than a whole tile has room for.
TEST(CustomStage, ManyLiveValues) {
  const Custom stage{.source = R"(vec3 pixel(vec3 c) {
    float a[200];
    for (int i = 0; i < 200; ++i) a[i] = c.r + float(i);
    return vec3(a[pixel_xy.x % 200], c.gb);
  })"};
  const Image image = run_alone(stage, ramp_frame(600, 1, 3));
  for (int x = 0; x < 600; ++x) ASSERT_EQ(sample_at(image, x, 0), x + x % 200);
}

}  // namespace
}  // namespace isolume::test
