#include "gpu/opengl/opengl.h"

#include <algorithm>

#include "core/fail.h"
#include "gpu/opengl/context.h"

namespace isolume::gpu {
namespace opengl {
namespace {

constexpr size_t kGroupInvocations = 256;
constexpr size_t kUniformAlignment = 256;  // the most that a device may ask for

GLuint name_of(const Buffer* buffer) { return static_cast<const GlBuffer*>(buffer)->name; }

// The GL objects that it names go when the context does.
class GlDevice : public Device {
 public:
  GlDevice(std::shared_ptr<Context> context, const GlOptions& options)
      : context_(std::move(context)),
        gl_(context_->gl),
        staged_(context_->info.hardware || options.as_hardware),
        stamped_(staged_ && gl_.QueryCounter) {
    if (context_->group_invocations < kGroupInvocations) {
      fail<DeviceError>("its workgroups hold {} invocations, and {} are needed", context_->group_invocations,
                        kGroupInvocations);
    }
    context_->worker.run([this] {
      for (GLuint* name : {&constants_, &upload_.name, &download_.name}) gl_.GenBuffers(1, name);
    });
  }

  DeviceLimits limits() const override { return context_->limits; }

  std::shared_ptr<Buffer> make_buffer(size_t bytes) override {
    return std::make_shared<GlBuffer>(context_, bytes);
  }

  std::shared_ptr<Program> make_program(const Spirv& module, size_t /*storage_bindings*/,
                                        Math /*math*/) override {
    return std::make_shared<GlProgram>(context_, module);
  }

  Timings submit(const Submission& submission) override {
    Timings timings;
    context_->worker.run([&] {
      Stopwatch watch;
      for (const Transfer& transfer : submission.uploads) upload(transfer);
      const double uploading = watch.lap();
      if (!submission.launches.empty()) timings = compute(submission);
      watch.lap();
      for (const Transfer& transfer : submission.downloads) download(transfer);
      timings.upload = uploading;
      timings.download = watch.lap();
    });
    return timings;
  }

 private:
  // A driver moves a buffer that the host maps out of the card's own memory, so the host maps only these.
  struct Staging {
    GLenum usage;
    GLuint name = 0;
    size_t bytes = 0;
  };

  GLuint reserve(Staging& staging, size_t bytes) {
    if (staging.bytes < bytes) {
      staging.bytes = 0;
      context_->allocate(staging.name, bytes, staging.usage);
      staging.bytes = bytes;
    }
    return staging.name;
  }

  void copy(GLuint from, size_t from_offset, GLuint to, size_t to_offset, size_t bytes) {
    gl_.BindBuffer(GL_COPY_READ_BUFFER, from);
    gl_.BindBuffer(GL_COPY_WRITE_BUFFER, to);
    gl_.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(from_offset),
                          static_cast<GLintptr>(to_offset), static_cast<GLsizeiptr>(bytes));
  }

  void hand_to_host(GLuint buffer, const Transfer& transfer, GLbitfield access) {
    gl_.BindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    void* const memory =
        gl_.MapBufferRange(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(transfer.bytes), access);
    try {
      if (memory) transfer.host(static_cast<std::byte*>(memory));
    } catch (...) {
      gl_.UnmapBuffer(GL_COPY_WRITE_BUFFER);
      throw;
    }
    const bool intact = memory && gl_.UnmapBuffer(GL_COPY_WRITE_BUFFER) == GL_TRUE;
    context_->check("mapping a buffer");
    if (!intact) fail<DeviceError>("the driver lost the contents of a mapped buffer");
  }

  void upload(const Transfer& transfer) {
    if (!staged_) return hand_to_host(name_of(transfer.buffer), transfer, GL_MAP_WRITE_BIT);
    hand_to_host(reserve(upload_, transfer.bytes), transfer, GL_MAP_WRITE_BIT);
    copy(upload_.name, 0, name_of(transfer.buffer), 0, transfer.bytes);
    gl_.Finish();
    context_->check("uploading");
  }

  void download(const Transfer& transfer) {
    if (staged_) copy(name_of(transfer.buffer), 0, reserve(download_, transfer.bytes), 0, transfer.bytes);
    hand_to_host(staged_ ? download_.name : name_of(transfer.buffer), transfer, GL_MAP_READ_BIT);
  }

  // Uploads every launch's constants and gives their offsets. OpenGL ES cannot clear a buffer, so the
  // constants are followed by zeros to copy.
  std::vector<size_t> upload_constants_and_zero(const Submission& submission) {
    std::vector<std::byte> bytes;
    std::vector<size_t> offsets;
    for (const Launch& launch : submission.launches) {
      offsets.push_back(bytes.size());
      bytes.insert(bytes.end(), launch.constants.begin(), launch.constants.end());
      bytes.resize((bytes.size() + kUniformAlignment - 1) / kUniformAlignment * kUniformAlignment);
    }
    const size_t zeros = bytes.size();
    for (const Binding& binding : submission.zeroed)
      bytes.resize(std::max(bytes.size(), zeros + binding.bytes));
    context_->allocate(constants_, bytes.size(), GL_DYNAMIC_DRAW, bytes.data());
    for (const Binding& binding : submission.zeroed)
      copy(constants_, zeros, name_of(binding.buffer), binding.offset, binding.bytes);
    return offsets;
  }

  void dispatch(const Launch& launch, size_t constants_offset) {
    if (launch.barrier) gl_.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    gl_.UseProgram(static_cast<const GlProgram*>(launch.program)->name);
    gl_.BindBufferRange(GL_UNIFORM_BUFFER, 0, constants_, static_cast<GLintptr>(constants_offset),
                        static_cast<GLsizeiptr>(launch.constants.size()));
    GLuint index = 1;
    for (const Binding& binding : launch.bindings) {
      gl_.BindBufferRange(GL_SHADER_STORAGE_BUFFER, index++, name_of(binding.buffer),
                          static_cast<GLintptr>(binding.offset), static_cast<GLsizeiptr>(binding.bytes));
    }
    // A launch whose bindings were refused would run on those of the launch before.
    context_->check("binding buffers");
    gl_.DispatchCompute(static_cast<GLuint>(launch.groups[0]), static_cast<GLuint>(launch.groups[1]), 1);
  }

  // The milliseconds between one mark and the next. A software driver's timestamps follow its rasteriser,
  // not its compute shaders, so there the host waits and reads its own clock.
  class Marks {
   public:
    explicit Marks(GlDevice& device) : device_(device), gl_(device.gl_) {}

    void mark() {
      if (device_.stamped_) {
        if (device_.queries_.size() == times_.size()) gl_.GenQueries(1, &device_.queries_.emplace_back());
        gl_.QueryCounter(device_.queries_[times_.size()], GL_TIMESTAMP);
      } else {
        gl_.Finish();
      }
      times_.push_back(watch_.lap());
    }

    std::vector<double> intervals() {
      GLuint64 before = 0, stamp = 0;
      for (size_t i = 0; device_.stamped_ && i < times_.size(); ++i, before = stamp) {
        gl_.GetQueryObjectui64v(device_.queries_[i], GL_QUERY_RESULT, &stamp);
        times_[i] = static_cast<double>(std::max(stamp, before) - before) * 1e-6;
      }
      return {times_.begin() + 1, times_.end()};
    }

   private:
    GlDevice& device_;
    const Functions& gl_;
    Stopwatch watch_;
    std::vector<double> times_;
  };

  Timings compute(const Submission& submission) {
    const std::vector<size_t> offsets = upload_constants_and_zero(submission);
    Marks marks(*this);
    marks.mark();
    for (size_t index = 0; index < offsets.size(); ++index) {
      dispatch(submission.launches[index], offsets[index]);
      if (submission.timed || index + 1 == offsets.size()) marks.mark();
    }
    gl_.MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    gl_.Finish();
    Timings timings{.dispatches = marks.intervals()};
    context_->check("running a frame");
    for (const double milliseconds : timings.dispatches) timings.compute += milliseconds;
    if (!submission.timed) timings.dispatches.clear();
    return timings;
  }

  std::shared_ptr<Context> context_;
  const Functions& gl_;
  bool staged_;
  bool stamped_;
  GLuint constants_ = 0;
  Staging upload_{GL_STREAM_DRAW}, download_{GL_STREAM_READ};
  std::vector<GLuint> queries_;
};

// GL names a device only through a context. That one is not kept: it would hold memory on every GPU.
DeviceInfo info_of(EGLDisplay display, GlApi api, GlDevices which) {
  try {
    return Context(display, api).info;
  } catch (const DeviceError&) {
    return {.name = display_vendor(display), .hardware = which == GlDevices::gpus};
  }
}

}  // namespace
}  // namespace opengl

std::vector<DeviceCandidate> opengl_devices(GlApi api, GlDevices which, const GlOptions& options) {
  std::vector<DeviceCandidate> candidates;
  opengl::Worker().run([&] {
    for (EGLDisplay display : opengl::open_displays(which)) {
      candidates.push_back({opengl::info_of(display, api, which), [display, api, options] {
                              return std::make_shared<opengl::GlDevice>(
                                  std::make_shared<opengl::Context>(display, api), options);
                            }});
    }
  });
  return candidates;
}

}  // namespace isolume::gpu
