#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <condition_variable>
#include <thread>

#include "bindings/cpp/isolume.h"
#include "bindings/cpp/shots/frame_names.h"
#include "bindings/cpp/shots/render_shot.h"
#include "core/io/file.h"
#include "tests/support/expect_error.h"
#include "tests/support/files.h"

namespace isolume {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Image flat_grey(float level) {
  Image image({8, 8, 1});
  std::fill_n(image.row<float>(0), 64, level);
  return image;
}

ShotJob job_of(const Pipeline& pipeline) {
  return {.pipeline_for = [pipeline](const Frame&, const std::string&) { return pipeline; },
          .backend = "cpu"};
}

std::vector<FrameOutcome> rendered(const ShotRequest& request, const ShotJob& job) {
  std::vector<FrameOutcome> outcomes;
  render_shot(Shot(request), job, [&](const FrameOutcome& outcome) { outcomes.push_back(outcome); });
  return outcomes;
}

class Shots : public ::testing::Test {
 protected:
  // Frames 1 to 20; the light rises by three stops at frame 8.
  void SetUp() override {
    for (int number = 1; number <= 20; ++number) write(input(number), {flat_grey(number < 8 ? 0.125F : 1)});
  }
  std::string input(int number) const { return folder / fmt::format("in.{:04}.exr", number); }
  ShotRequest request(const std::string& output) const {
    return {
        .inputs = {folder / "in.####.exr"}, .outputs = {folder / output}, .fps = 10, .adapt_seconds = 0.5};
  }

  test::TemporaryFolder folder;
  const ShotJob automatic =
      job_of({Exposure{.ev = 1, .mode = "auto"}, Encode{.transfer = "linear", .bits = 32}});
};

TEST(FrameNames, NumbersAreToldFromOtherDigits) {
  const auto number = [](const std::string& name, bool in_a_shot = false) {
    const auto found = frame_number(name, in_a_shot);
    EXPECT_TRUE(!found || found->pattern.name(found->number) == name) << name;
    return found ? found->number : 999;
  };
  EXPECT_EQ(number("v2/sh010_v003.1001.exr"), 1001);
  EXPECT_EQ(number("0042_beauty2.exr"), 42);
  EXPECT_EQ(number("shot0042.exr"), 42);
  EXPECT_EQ(number("shot.-005.exr"), -5);
  EXPECT_EQ(number("shot-005.exr"), 5);
  EXPECT_EQ(number("frame7.exr", true), 7);
  for (const char* still :
       {"frame7.exr", "Rec709.exr", "desk_1920x1080.exr", "take.2/desk.exr", "a.99999999999999999999.exr"})
    EXPECT_EQ(number(still), 999) << still;
}

TEST(FrameNames, PatternsAndRanges) {
  EXPECT_EQ(NamePattern::parse("a#/s.###.exr")->name(7), "a#/s.007.exr");
  EXPECT_EQ(NamePattern::parse("s.%04d.exr")->name(12345), "s.12345.exr");
  EXPECT_FALSE(NamePattern::parse("a#/100%.exr"));
  const FrameRange range = FrameRange::parse("-5--1x2");
  EXPECT_TRUE(range.holds(-5) && range.holds(-1) && !range.holds(-4) && !range.holds(1));
  for (const char* bad : {"a", "5-1", "1-", "1-5x0", "1,2", "x"})
    EXPECT_ERROR(FrameRange::parse(bad), "frames are given as");
}

TEST_F(Shots, ExposureFollowsAStepWithinTheWindow) {
  const std::vector<FrameOutcome> outcomes = rendered(request("out.####.exr"), automatic);
  ASSERT_EQ(outcomes.size(), 20U);
  const auto alone = [&](int number) {
    return automatic.pipeline_for({}, "")
        .run(read(input(number)), {.backend = "cpu"})
        .reports["exposure.meter"][1];
  };
  const double dark = alone(1), bright = alone(20);
  ASSERT_GT(dark - bright, 2.5);
  // The weights are 25, 16, 9, 4 and 1.
  const std::array<double, 6> dark_share{1, 30.0 / 55, 14.0 / 55, 5.0 / 55, 1.0 / 55, 0};
  for (int number = 1; number <= 20; ++number) {
    const double stops =
        bright + (dark - bright) * dark_share[static_cast<size_t>(std::clamp(number - 7, 0, 5))];
    const FrameOutcome& outcome = outcomes[static_cast<size_t>(number - 1)];
    const double gain =
        read(outcome.output).color.sample(0, 0, 0) / read(outcome.input).color.sample(0, 0, 0);
    EXPECT_NEAR(std::log2(gain), stops + 1, 1e-6) << number;
  }
}

TEST_F(Shots, PiecesListsAndResumedRunsGiveTheSameFiles) {
  folder.put("in.0009.exr", "damaged");
  fs::remove(input(6));
  rendered(request("whole/####.exr"), automatic);
  ShotRequest piece = request("pieces/####.exr");
  for (const char* frames : {"10-12", "1-20x7"}) {
    piece.frames = frames;
    rendered(piece, automatic);
  }
  piece.frames = "";
  piece.inputs = {input(13), input(7)};
  rendered(piece, automatic);
  ShotRequest rest = request("pieces/####.exr");
  rest.skip_existing = true;
  EXPECT_EQ(rendered(rest, automatic).size(), 11U);
  int compared = 0;
  for (const auto& file : fs::directory_iterator(folder / "whole")) {
    EXPECT_TRUE(read_file(file) == read_file(folder / "pieces" / file.path().filename())) << file;
    ++compared;
  }
  EXPECT_EQ(compared, 18);
}

TEST_F(Shots, OneFileIsMeteredAloneUnlessAFrameRateIsStated) {
  ShotRequest one{.inputs = {input(8)}, .outputs = {folder / "one.exr"}};
  EXPECT_FALSE(rendered(one, automatic).at(0).adapted);
  one.fps = 24;
  EXPECT_TRUE(rendered(one, automatic).at(0).adapted);
}

TEST_F(Shots, TheFrameNumberSeedsTheDither) {
  const Pipeline pipeline{Encode{}};
  rendered(request("out.##.png"), job_of(pipeline));
  Frame frame = read(input(3));
  frame.index = 3;
  EXPECT_TRUE(read_file(folder / "out.03.png") == encode_png(pipeline.run(frame, {.backend = "cpu"})));
  EXPECT_FALSE(read_file(folder / "out.03.png") == read_file(folder / "out.04.png"));
}

TEST_F(Shots, ABadFrameIsReportedButABadPipelineStopsTheShot) {
  folder.put("in.0002.exr", "damaged");
  fs::create_directories(folder / "out/0003.png/in_the_way");
  const std::vector<FrameOutcome> outcomes = rendered(request("out/####.png"), job_of({Encode{}}));
  EXPECT_THAT(outcomes.at(1).error, HasSubstr("in.0002.exr: "));
  EXPECT_THAT(outcomes.at(2).error, HasSubstr("0003.png: cannot write it"));
  EXPECT_EQ(
      std::count_if(outcomes.begin(), outcomes.end(), [](const auto& one) { return one.error.empty(); }), 18);

  EXPECT_THAT(rendered(request("no/"), job_of({Ssao{}, Encode{}})).at(0).error,
              HasSubstr("in.0001.exr: ssao"));
  EXPECT_ERROR(rendered(request("no/"), job_of({Tonemap{}, Bloom{}, Encode{}})), "put bloom before tonemap");
  EXPECT_FALSE(fs::exists(folder / "no"));
}

TEST_F(Shots, NoInputIsOverwrittenAndNoOutputIsWrittenTwice) {
  fs::create_directory_symlink(folder.path(), folder / "link");
  for (const char* output : {"in.####.exr", "link/in.####.exr", "new/../in.####.exr"})
    EXPECT_ERROR(Shot{request(output)}, "is also an input");
  ShotRequest with_depth = request("z.####.exr");
  with_depth.depth = folder / "z.%04d.exr";
  EXPECT_ERROR(Shot{with_depth}, "is also an input");
  EXPECT_ERROR(Shot{request("one.png")}, "would both be written to");
  EXPECT_ERROR(Shot({.inputs = {"a/desk.exr", "b/desk.hdr"}, .outputs = {"out/"}}),
               "would both be written to");
  EXPECT_ERROR(Shot({.inputs = {input(1), input(2)}, .outputs = {input(2), "x.exr"}}), "is also an input");
  ShotRequest piece = request("");
  piece.frames = "5";
  piece.outputs = {input(4)};
  EXPECT_ERROR(Shot{piece}, "is also an input");
}

TEST_F(Shots, GapsAreNamed) {
  fs::remove(input(6));
  ShotRequest asked = request("out/");
  EXPECT_THAT(Shot(asked).gaps(), ElementsAre("1 of the frames from 1 to 20 is missing, first " + input(6)));
  EXPECT_FALSE(Shot(asked).lacks_frames());
  asked.frames = "7-999999999";
  EXPECT_TRUE(Shot(asked).lacks_frames());
  asked.frames = "1-19x2";
  EXPECT_FALSE(Shot(asked).lacks_frames());
}

TEST_F(Shots, ReadingRunsAheadButHoldsFewFrames) {
  if (threads() == 1) GTEST_SKIP() << "one thread does one thing at a time";
  std::mutex mutex;
  std::condition_variable changed;
  int started = 0, chosen = 0, most_alive = 0;
  std::atomic<int> alive = 0;
  const Image pixels = flat_grey(1);
  ShotJob job = automatic;
  job.read = [&](const std::string&, const ReadOptions&) {
    const std::lock_guard lock(mutex);
    ++started;
    most_alive = std::max(most_alive, ++alive);
    changed.notify_all();
    return Frame(
        Image(pixels.shape(), pixels.row(0), 0, std::shared_ptr<void>(&alive, [&](void*) { --alive; })));
  };
  job.pipeline_for = [&](const Frame& frame, const std::string& output) {
    std::unique_lock lock(mutex);
    ++chosen;
    EXPECT_TRUE(
        changed.wait_for(lock, std::chrono::minutes(1), [&] { return started == std::min(chosen + 1, 20); }));
    return automatic.pipeline_for(frame, output);
  };
  rendered(request("out.####.exr"), job);
  EXPECT_EQ(started, 20);
  EXPECT_EQ(most_alive, 2);
}

#if !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)  // their runtimes do not survive such a fork
TEST_F(Shots, AChildForkedWhileAnotherThreadWorksCanRenderToo) {
  for (int number = 1; number <= 2; ++number) write(input(number), {demo_frame(320, 180).color});
  const ShotJob job = job_of({Bloom{}, Tonemap{}, Encode{}});
  const auto render_to = [&](const std::string& output) {
    ShotRequest two = request(output);
    two.frames = "1-2";
    return read_file(rendered(two, job).at(1).output);
  };
  const std::string expected = render_to("first/");
  std::jthread busy([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      render_to("busy/");
      write(folder / "busy.exr", Pipeline{Bloom{}}.run(read(input(1)), {.backend = "cpu"}));
    }
  });
  for (int round = 0; round < 10; ++round) {
    const pid_t child = ::fork();
    if (child == 0) {
      ::alarm(60);
      ::_exit(render_to("child/") == expected ? 0 : 1);
    }
    int status = -1;
    ::waitpid(child, &status, 0);
    ASSERT_EQ(status, 0);
  }
}
#endif

}  // namespace
}  // namespace isolume
