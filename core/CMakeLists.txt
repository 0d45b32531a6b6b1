isolume_part(core FOLDERS . color settings graph scene LIBRARIES header::fast_float TBB::tbb)

isolume_embed(math_files ${PROJECT_SOURCE_DIR} core/math/* core/shader/custom/*.glsl)
isolume_part(shader FOLDERS shader shader/custom SOURCES ${ISOLUME_GENERATED}/math_files.cpp
             LIBRARIES glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits header::spirv
                       SPIRV-Tools-static)

if(ISOLUME_SANITIZE MATCHES undefined)
  target_compile_options(isolume_shader PRIVATE -fno-sanitize=vptr) # glslang is built without RTTI
endif()

add_subdirectory(stages)
add_subdirectory(io)
