isolume_part(core FOLDERS . color settings graph scene LIBRARIES header::fast_float TBB::tbb)

isolume_embed(math_files ${PROJECT_SOURCE_DIR} core/math/* core/shader/custom/*.glsl)
isolume_part(shader FOLDERS shader shader/custom SOURCES ${ISOLUME_GENERATED}/math_files.cpp
             LIBRARIES glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits header::spirv
                       SPIRV-Tools-static)

add_subdirectory(stages)
add_subdirectory(io)
