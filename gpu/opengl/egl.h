// EGL, loaded at run time so that the library works where there is none. libepoxy would abort there.
// Calls change the thread's EGL state: make them on a Worker.
#pragma once

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <string_view>
#include <vector>

#include "gpu/opengl/opengl.h"

namespace isolume::gpu::opengl {

// Whether a space-separated list of extensions, which may be null, has `name`.
bool lists_extension(const char* list, std::string_view name);

// The displays of those devices whose drivers start. They are never terminated: EGL gives the application
// the same display for the same device, and does not count its users.
std::vector<EGLDisplay> open_displays(GlDevices which);

const char* display_vendor(EGLDisplay display);

// Makes a context with no surface current on this thread. A driver too old for it is a DeviceError.
EGLContext enter_new_context(EGLDisplay display, GlApi api);
void leave_context(EGLDisplay display, EGLContext context);

// Null if it is certain that there is no such function.
void (*gl_function(const char* name))();

}  // namespace isolume::gpu::opengl
