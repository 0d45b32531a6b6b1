// What is particular to OpenGL and OpenGL ES. The agreement suites run every stage on them.
#include "gpu/opengl/opengl.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include <future>

#include "bindings/cpp/samples.h"
#include "bindings/cpp/verify.h"
#include "core/fail.h"
#include "core/stages/exposure.h"
#include "gpu/gpu_backend.h"
#include "gpu/probe.h"
#include "tests/support/backends.h"
#include "tests/support/expect_error.h"
#include "tests/support/files.h"

namespace isolume {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class OpenGl : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { REQUIRE_BACKEND(GetParam()); }

  static std::shared_ptr<gpu::Device> open_device(const gpu::GlOptions& options = {}) {
    const gpu::GlApi api = GetParam() == "gles" ? gpu::GlApi::es : gpu::GlApi::desktop;
    const auto gpus = gpu::opengl_devices(api, gpu::GlDevices::gpus, options);
    return (gpus.empty() ? gpu::opengl_devices(api, gpu::GlDevices::software, options) : gpus).at(0).open();
  }

  bool agrees(const Frame& frame) const {
    const Image actual = pipeline_.run(frame, {.backend = GetParam()}).image;
    return compare_bits(pipeline_.run(frame_, {.backend = "cpu"}).image, actual).differing == 0;
  }

  // The histogram and the count of repaired pixels have to be zeroed for each frame.
  const Pipeline pipeline_{Exposure{.mode = "auto"}};
  const Frame frame_ = hard_frame(HardInput::non_finite, 37, 21);
};

INSTANTIATE_TEST_SUITE_P(Apis, OpenGl, ::testing::Values("opengl", "gles"),
                         [](const auto& test) { return test.param; });

TEST_P(OpenGl, RunsFromManyThreadsWhileTheyReleaseBuffers) {
  std::vector<std::future<bool>> runs;
  runs.reserve(6);
  for (int i = 0; i < 6; ++i)
    runs.push_back(std::async(std::launch::async, [&] { return agrees(upload(frame_, GetParam())); }));
  for (auto& run : runs) EXPECT_TRUE(run.get());
}

TEST_P(OpenGl, LeavesTheCallersContextAndApi) {
  void* const library = dlopen("libEGL.so.1", RTLD_NOW);
#define LOAD(name) const auto name = reinterpret_cast<decltype(&::name)>(dlsym(library, #name))
  LOAD(eglGetProcAddress);
  LOAD(eglGetPlatformDisplay);
  LOAD(eglInitialize);
  LOAD(eglBindAPI);
  LOAD(eglQueryAPI);
  LOAD(eglCreateContext);
  LOAD(eglDestroyContext);
  LOAD(eglMakeCurrent);
  LOAD(eglGetCurrentContext);
  LOAD(eglReleaseThread);
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  ASSERT_TRUE(eglInitialize(display, nullptr, nullptr));
  const EGLenum other_api = GetParam() == "gles" ? EGL_OPENGL_API : EGL_OPENGL_ES_API;
  const EGLint version[]{EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
  ASSERT_TRUE(eglBindAPI(other_api));
  EGLContext own = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  ASSERT_TRUE(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own));

  EXPECT_EQ(gpu::probe(*open_device()), "");
  EXPECT_TRUE(agrees(frame_));

  EXPECT_EQ(eglGetCurrentContext(), own);
  EXPECT_EQ(eglQueryAPI(), other_api);
  EXPECT_TRUE(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, own)) << "the display was terminated";
  eglReleaseThread();
  eglDestroyContext(display, own);
}

TEST_P(OpenGl, AgreesThroughStagingBuffers) {
  const OpenBackend staged{"staged", gpu::make_gpu_backend(open_device({.as_hardware = true}))};
  for (const int width : {9, 70, 33})
    EXPECT_TRUE(verify_on(pipeline_, hard_frame(HardInput::non_finite, width, 11), {staged}).identical());
}

TEST_P(OpenGl, TimesEachDispatchByEitherClock) {
  const auto plan = pipeline_.plan(frame_);
  const std::vector<Image> images = frame_images(*plan->graph, frame_);
  for (const bool timestamps : {false, true}) {
    const auto backend = gpu::make_gpu_backend(open_device({.as_hardware = timestamps}));
    const Timings timings = backend->run(*plan, images, {.timed = true});
    EXPECT_EQ(timings.dispatches.size(), plan->dispatches.size());
    EXPECT_GT(timings.compute, 0);
    EXPECT_THAT(timings.dispatches, ::testing::Each(::testing::Le(timings.compute)));
    EXPECT_THAT(backend->run(*plan, images, {}).dispatches, ::testing::IsEmpty());
  }
}

TEST_P(OpenGl, GoesOnAfterRunningOutOfMemory) {
  const auto device = open_device();
  EXPECT_THROW(device->make_buffer(size_t{1} << 42U), DeviceError);
  EXPECT_ERROR(device->make_buffer(size_t{1} << 42U),
               "out of memory while allocating a buffer of 4194304 MiB");
  EXPECT_EQ(gpu::probe(*device), "");
}

TEST_P(OpenGl, UnmapsWhenTheHostRaises) {
  const auto device = open_device();
  const auto buffer = device->make_buffer(16);
  EXPECT_ERROR(device->submit({.uploads = {{buffer.get(), 16, [](std::byte*) { fail("stopped"); }}}}),
               "stopped");
  EXPECT_NO_THROW(device->submit({.uploads = {{buffer.get(), 16, [](std::byte*) {}}}}));
}

TEST_P(OpenGl, AChildProcessIsRefusedAndDoesNotHang) {
  const auto in_child = [] {
    ::alarm(60);
    std::fputs(test::error_of([] { gpu::probe(*open_device()); }).c_str(), stderr);
    std::_Exit(0);
  };
  EXPECT_EXIT(in_child(), ::testing::ExitedWithCode(0), "does not survive a fork");
}

// What the command prints on both streams, then its exit code.
std::string output_of(const std::string& environment, const std::string& arguments) {
  const std::string line =
      fmt::format("{} '{}' {} 2>&1; echo exit $?", environment, ISOLUME_COMMAND, arguments);
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(line.c_str(), "r"), pclose);
  std::string text;
  for (int c = 0; (c = std::fgetc(pipe.get())) != EOF;) text += static_cast<char>(c);
  return text;
}

TEST(WithoutEgl, TheCpuStillWorks) {
  const test::TemporaryFolder folder;
  folder.put("libEGL.so.1", "not a library");
  const std::string render = fmt::format("render demo:16x16 -o '{}'", (folder / "out.png").string());
  for (const std::string& lacking :
       {fmt::format("LD_LIBRARY_PATH='{}':$LD_LIBRARY_PATH", folder.path().string()),
        std::string("__EGL_VENDOR_LIBRARY_FILENAMES=/none.json")}) {
    const std::string environment = "VK_ICD_FILENAMES=/none.json VK_DRIVER_FILES=/none.json " + lacking;
    EXPECT_THAT(output_of(environment, render), HasSubstr("exit 0"));
    EXPECT_THAT(output_of(environment, "devices"), AllOf(HasSubstr("exit 0"), Not(HasSubstr("opengl:"))));
    EXPECT_THAT(output_of(environment, render + " --backend gles"),
                AllOf(HasSubstr("no gles driver was found"), HasSubstr("exit 1")));
  }
}

TEST(AutoBackend, DoesNotStartSoftwareDrivers) {
  int gpu_lists = 0, software_lists = 0;
  const auto counting = [](int& count) {
    return [&count] {
      ++count;
      return std::vector<gpu::DeviceCandidate>();
    };
  };
  DeviceRegistry registry({{"opengl", counting(gpu_lists), counting(software_lists)}});
  EXPECT_THAT(registry.open("auto").name, ::testing::StartsWith("cpu"));
  EXPECT_EQ(std::pair(gpu_lists, software_lists), std::pair(1, 0));
  registry.devices();
  registry.devices();
  EXPECT_EQ(std::pair(gpu_lists, software_lists), std::pair(1, 1));
}

}  // namespace
}  // namespace isolume
