isolume_part(opengl FOLDERS . LIBRARIES header::egl header::gl Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(isolume_opengl PRIVATE EGL_NO_X11)
