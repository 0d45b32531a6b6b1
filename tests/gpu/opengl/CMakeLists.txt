isolume_tests(opengl FOLDERS . LIBRARIES header::egl Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(test_opengl PRIVATE EGL_NO_X11 ISOLUME_COMMAND="$<TARGET_FILE:isolume_command>")
add_dependencies(test_opengl isolume_command)
