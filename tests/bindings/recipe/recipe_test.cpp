#include "bindings/cpp/recipe/recipe.h"

#include <bit>
#include <random>

#include "bindings/cpp/isolume.h"
#include "bindings/cpp/recipe/camera_file.h"
#include "core/io/file.h"
#include "tests/support/expect_error.h"
#include "tests/support/files.h"

namespace isolume {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

std::string pixels_of(const Pipeline& pipeline) {
  const Image image = pipeline.run(demo_frame(24, 16), {.backend = "cpu"}).image;
  return {image.row<char>(0), image.shape().bytes()};
}

LutTable random_lut(unsigned seed) {
  std::mt19937 random(seed);
  Table entries = *identity_cube(3).cube.entries;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i % 4 != 3) entries[i] += std::uniform_real_distribution<float>(-0.1F, 0.1F)(random);
  }
  return {.cube = {.size = 3, .entries = std::make_shared<const Table>(entries)}};
}

Pipeline with_lut(const LutSource& lut) { return {Tonemap{}, Lut{.table = lut}, Encode{.bits = 32}}; }

std::vector<std::string> stage_names(const Pipeline& pipeline) {
  std::vector<std::string> names;
  for (const Stage& stage : pipeline.stages()) names.push_back(stage.name());
  return names;
}

TEST(Recipe, IsWrittenAsAPersonWould) {
  const Pipeline pipeline({Stage(Bloom{.levels = 5, .tint = {1, 0.5, 0.25}}, "glow"), Encode{}},
                          {.alpha = "straight"});
  EXPECT_EQ(format_recipe(pipeline), R"(version = 1
alpha = "straight"

[[stage]]
type = "bloom"
name = "glow"
levels = 5
tint = [1.0, 0.5, 0.25]

[[stage]]
type = "encode"
)");
}

TEST(Recipe, EverySampleOfEveryStageComesBack) {
  for (const StageType* type : stage_types()) {
    for (const Stage& stage : type->samples()) {
      const std::string text = format_recipe(Pipeline{stage});
      const Pipeline again = parse_recipe(text);
      EXPECT_EQ(describe(again), describe(Pipeline{stage}));
      EXPECT_TRUE(format_recipe(again) == text) << describe(stage);
    }
  }
}

TEST(Recipe, NumbersKeepEveryBit) {
  std::mt19937_64 random(1);
  Numbers weights{0.1, 1e-5, 1e6, 5e-324, 1.0 / 3, 0x1.fffffffffffffp-1};
  while (weights.size() < 12) weights.push_back(std::bit_cast<double>(random() >> 2));
  const Pipeline again = parse_recipe(format_recipe(Pipeline{Bloom{.levels = 12, .weights = weights}}));
  EXPECT_EQ(std::get<Numbers>(again.stages()[0].get("weights")), weights);
}

TEST(Recipe, TextStaysText) {
  for (const std::string text :
       {"\nstarts with a break", "ends \"\"\"", "''' \\\n\"\"\"\"\r\n\t\x7f\x01 é \\", "a\n[[stage]]\n"}) {
    LutTable lut = random_lut(1);
    lut.title = lut.comments = text;
    const Value again = parse_recipe(format_recipe(with_lut(lut))).stages()[1].get("table");
    EXPECT_EQ(std::get<LutSource>(again).table->title, text);
    EXPECT_EQ(std::get<LutSource>(again).table->comments, text);
  }
}

TEST(Recipe, HoldsACustomPassWithItsParameters) {
  const std::string source = "// \"warm\"\nvec3 pixel(vec3 color) {\n  return color * tint * gain;\n}\n";
  const Pipeline pipeline{Custom{.source = source, .params = {{"gain", {0.1}}, {"tint", {1, 0.9, 0.8}}}}};
  const std::string text = format_recipe(pipeline);
  EXPECT_THAT(text, HasSubstr("\n  return color * tint * gain;\n"));
  EXPECT_THAT(text, HasSubstr("params = { gain = 0.1, tint = [1.0, 0.9, 0.8] }"));
  EXPECT_EQ(pixels_of(parse_recipe(text)), pixels_of(pipeline));

  const std::string by_hand =
      "version = 1\n[[stage]]\ntype = 'custom'\nsource = '''\n" + source + "'''\n[stage.params]\n";
  EXPECT_EQ(pixels_of(parse_recipe(by_hand + "gain = 0.1\ntint = [1, 0.9, 0.8]")), pixels_of(pipeline));
  EXPECT_ERROR(parse_recipe(by_hand + "gain = 0.1"), "line 4: custom");
  EXPECT_ERROR(parse_recipe(by_hand + "gain = 'high'"), "line 10: gain must be a number");
}

TEST(Recipe, EmbedsATableThatNoCubeFileCanHold) {
  LutTable lut = random_lut(1);
  lut.cube.domain_max = {1, 1.1, 0.9};
  lut.curves = {.size = 2,
                .domain_min = {-0.1, 0, 0},
                .entries = std::make_shared<const Table>(Table{0, 0, 0, 0, 1, 0.9F, 0.8F, 0})};
  lut.comments = "caf\xe9 in Latin-1";
  EXPECT_EQ(pixels_of(parse_recipe(format_recipe(with_lut(lut)))), pixels_of(with_lut(lut)));
}

TEST(Recipe, SurvivesMovingItsFolder) {
  const test::TemporaryFolder folder;
  write_lut(folder / "show/luts/look.cube", random_lut(1));
  const Pipeline pipeline = with_lut((folder / "show/luts/look.cube").string());
  save_recipe(folder / "show/recipes/look.toml", pipeline);
  EXPECT_THAT(read_file(folder / "show/recipes/look.toml"), HasSubstr("table = \"../luts/look.cube\""));
  fs::rename(folder / "show", folder / "moved");
  EXPECT_EQ(pixels_of(load_recipe(folder / "moved/recipes/look.toml")), pixels_of(pipeline));
  fs::create_symlink(folder / "moved/recipes/look.toml", folder / "link.toml");
  EXPECT_EQ(pixels_of(load_recipe(folder / "link.toml")), pixels_of(pipeline));
}

TEST(Recipe, EmbedsALutWhoseFileHasChanged) {
  const test::TemporaryFolder folder;
  write_lut(folder / "look.cube", random_lut(1));
  const Pipeline pipeline = with_lut((folder / "look.cube").string());
  write_lut(folder / "look.cube", random_lut(2));
  save_recipe(folder / "look.toml", pipeline);
  EXPECT_EQ(pixels_of(load_recipe(folder / "look.toml")), pixels_of(pipeline));
  EXPECT_NE(pixels_of(with_lut((folder / "look.cube").string())), pixels_of(pipeline));
  EXPECT_ERROR(save_recipe(folder / "look.cube", pipeline), "would replace its own LUT");
}

TEST(Recipe, SelfContainedTextNeedsNoFileAndKeepsTheLutsName) {
  const test::TemporaryFolder folder;
  write_lut(folder / "look.png", identity_cube(4), "unreal");
  write_lut(folder / "slog3_to_709.cube", random_lut(1));
  const Pipeline look{Tonemap{}, Lut{.table = (folder / "look.png").string(), .layout = "unreal"}};
  const std::string text = format_recipe(look);
  const std::string log_text = format_recipe(with_lut((folder / "slog3_to_709.cube").string()));
  fs::remove(folder / "look.png");
  fs::remove(folder / "slog3_to_709.cube");
  EXPECT_EQ(pixels_of(parse_recipe(text)), pixels_of(look));
  EXPECT_ERROR(pixels_of(parse_recipe(log_text)), "mention slog3");
  EXPECT_ERROR(parse_recipe("version = 1\n[[stage]]\ntype = 'lut'\ntable = 'a.cube'"),
               "line 4: a self-contained");
}

TEST(Recipe, ReadsWhatPeopleWrite) {
  const Pipeline read = parse_recipe(
      "\xef\xbb\xbfversion = 1 # comment\r\n[[stage]]\r\ntype = 'grade'\r\ngain = 2\r\n"
      "mixer = [[1, 0, 0], [0, 1, 0], [0.5, 0, 0.5]]\r\n[[stage]]\r\ntype = 'colormap'\r\nstops = ['#000', "
      "[1, 0.5, 0]]");
  const Pipeline meant{Grade{.mixer = {1, 0, 0, 0, 1, 0, 0.5, 0, 0.5}, .gain = {2, 2, 2}},
                       Colormap{.stops = {"#000", "1,0.5,0"}}};
  EXPECT_EQ(describe(read), describe(meant));
}

TEST(Recipe, ErrorsGiveTheFileAndTheLine) {
  const test::TemporaryFolder folder;
  const std::string bloom = "version = 1\n[[stage]]\ntype = 'bloom'\n",
                    lut = "version = 1\n[[stage]]\ntype = 'lut'\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "line 1: a recipe starts with"},
      {"new_key = 1\nversion = 2", "line 2: the recipe has format version 2, but this isolume reads up to 1"},
      {"version = '1'", "line 1: version must be"},
      {"version = 1\nalfa = 'keep'", "line 2: unknown recipe key 'alfa' (did you mean 'alpha'?)"},
      {"version = 1\n\nworking_space = 'mars'", "line 3: unknown"},
      {"version = 1\n[stage]\ntype = 'bloom'", "line 2: each stage starts with [[stage]]"},
      {"version = 1\n[[stage]]\nlevels = 2", "line 2: the stage has no type"},
      {"version = 1\n[[stage]]\ntype = 'blom'", "line 3: unknown stage 'blom'"},
      {bloom + "level = 3", "line 4: unknown bloom setting 'level' (did you mean 'levels'?)"},
      {bloom + "\nlevels = 13", "line 5: bloom.levels must be a whole number from 1 to 12"},
      {bloom + "intensity = nan", "line 4: bloom.intensity must be"},
      {bloom + "intensity = 0,5", "line 4: this is not valid TOML"},
      {bloom + "tint = [1, 'a']", "line 4: a list holds only"},
      {bloom + "\"a\\nb\" = 1", "line 4: unknown bloom setting 'a\\x0"},
      {bloom + "knee = 0.1\nmode = 'mix'\nweights = [1, 2]", "line 6: bloom.weights"},
      {bloom + "name = 'a'\n[[stage]]\ntype = 'grade'\nname = 'a'", "line 7: the stage name 'a' is taken"},
      {lut + "input = 'srgb'\ntable = 'gone.cube'",
       "line 5: " + fs::canonical(folder.path()).string() + "/gone.cube"},
      {lut + "[stage.table]\ncube = 'LUT_3D_SIZE 2'", "line 5: cube: "},
      {lut + "[stage.table]\ncubes = ''", "line 5: unknown key of an embedded LUT"}};
  for (const auto& [text, expected] : cases) {
    const fs::path file = folder.put("look.toml", text);
    const std::string message = test::error_of([&] { load_recipe(file); });
    EXPECT_THAT(message, HasSubstr("look.toml: " + expected));
    EXPECT_THAT(message, Not(HasSubstr("\n")));
  }
}

TEST(Recipe, TakesLutsAndAssignmentsOnTop) {
  const test::TemporaryFolder folder;
  write_lut(folder / "look.cube", random_lut(2));
  const Pipeline amended = amend_recipe(
      with_lut(random_lut(1)),
      {.luts = {folder / "look.cube"},
       .assignments = {"lut_2.strength=0.5", "bloom.levels=2", "tonemap.curve=hable", "alpha=straight"}});
  EXPECT_THAT(stage_names(amended), ElementsAre("bloom", "tonemap", "lut", "lut_2", "encode"));
  const Pipeline meant({Bloom{.levels = 2}, Tonemap{.curve = "hable"}, Lut{.table = random_lut(1)},
                        Lut{.table = random_lut(2), .strength = 0.5}, Encode{.bits = 32}},
                       {.alpha = "straight"});
  EXPECT_EQ(pixels_of(amended), pixels_of(meant));
  EXPECT_ERROR(amend_recipe(Pipeline{Stage(Bloom{}, "glow")}, {.assignments = {"bloom.levels=2"}}),
               "it has: glow");
}

TEST(CameraFile, IsTomlOrJsonWithNestedOrFlatMatrices) {
  const test::TemporaryFolder folder;
  const std::string nested = "[[0, 0, 1, 5], [1, 0, 0, 0], [0, 1, 0, 0.5], [0, 0, 0, 1]]";
  const Camera meant{
      .fov_y = 40, .camera_to_world = {0, 0, 1, 5, 1, 0, 0, 0, 0, 1, 0, 0.5, 0, 0, 0, 1}, .depth = "radial"};
  EXPECT_EQ(read_camera(folder.put("a.toml", "fov_y = 40\ndepth = 'radial'\ncamera_to_world = " + nested)),
            meant);
  EXPECT_EQ(read_camera(folder.put(
                "a.JSON",
                "\xef\xbb\xbf{\"fov_y\": 40, \"fov_x\": null, \"depth\": \"radial\", \"camera_to_world\": " +
                    nested + "}")),
            meant);
  EXPECT_EQ(
      read_camera(
          folder.put("b.json", R"({"camera_to_world": [0, 0, 1, 5, 1, 0, 0, 0, 0, 1, 0, 0.5, 0, 0, 0, 1]})"),
          {.fov_y = 40, .depth = "radial"}),
      meant);

  EXPECT_ERROR(read_camera(folder.put("c.toml", "\nfov = 40")),
               "c.toml: line 2: unknown camera setting 'fov'");
  EXPECT_ERROR(read_camera(folder.put("c.toml", "projection = [[1, 2], [3]]")), "differ in length");
  EXPECT_ERROR(read_camera(folder.put("c.json", R"({"fov_y": 400})")), "c.json: camera.fov_y must be");
  EXPECT_ERROR(read_camera(folder.put("c.json", "{\n\"fov_y\": 40,\n}")),
               "not valid JSON: parse error at line 3");
  EXPECT_ERROR(read_camera(folder.put("c.json", "[1]")), "holds one object");
}

}  // namespace
}  // namespace isolume
