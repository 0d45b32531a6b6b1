// A GL context on a thread of its own, and the objects that live in it.
#pragma once

#define GL_GLEXT_PROTOTYPES  // for their types only
#include <GL/glcorearb.h>

#include "gpu/opengl/egl.h"
#include "gpu/opengl/worker.h"

namespace isolume::gpu::opengl {

// The functions that OpenGL 4.3 and OpenGL ES 3.2 share.
// clang-format off
#define ISOLUME_GL_FUNCTIONS(X) \
  X(BindBuffer) X(BindBufferRange) X(BufferData) X(CopyBufferSubData) X(CreateShaderProgramv) X(DeleteBuffers) \
  X(DeleteProgram) X(DispatchCompute) X(Finish) X(GenBuffers) X(GenQueries) X(GetError) X(GetInteger64v) \
  X(GetProgramInfoLog) X(GetProgramiv) X(GetQueryiv) X(GetString) X(GetStringi) X(MapBufferRange) \
  X(MemoryBarrier) X(UnmapBuffer) X(UseProgram)
// clang-format on

struct Functions {
#define DECLARE(name) decltype(&gl##name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
  ISOLUME_GL_FUNCTIONS(DECLARE)
#undef DECLARE
  // Null where the device has no timestamps.
  PFNGLQUERYCOUNTERPROC QueryCounter = nullptr;
  PFNGLGETQUERYOBJECTUI64VPROC GetQueryObjectui64v = nullptr;
};

// `gl` and check() are for tasks of `worker` only.
class Context {
 public:
  Context(EGLDisplay display, GlApi api);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // Raises a DeviceError, which says what was being done, if GL has noted an error since the last check.
  void check(std::string_view doing) const;
  // Binds the buffer to GL_COPY_WRITE_BUFFER and gives it new storage.
  void allocate(GLuint buffer, size_t bytes, GLenum usage, const void* data = nullptr) const;

  const GlApi api;
  Functions gl;
  DeviceInfo info;
  DeviceLimits limits;
  size_t group_invocations = 0;
  Worker worker;

 private:
  size_t integer(GLenum name) const;
  void load_timestamps();
  void describe();

  EGLDisplay display_;
  EGLContext handle_ = EGL_NO_CONTEXT;
};

// These two may be made and released on any thread but the worker's.
class GlBuffer : public Buffer {
 public:
  GlBuffer(std::shared_ptr<Context> context, size_t bytes);
  ~GlBuffer() override;

  GLuint name = 0;

 private:
  std::shared_ptr<Context> context_;
};

class GlProgram : public Program {
 public:
  GlProgram(std::shared_ptr<Context> context, const Spirv& module);
  ~GlProgram() override;

  GLuint name = 0;

 private:
  std::shared_ptr<Context> context_;
};

}  // namespace isolume::gpu::opengl
