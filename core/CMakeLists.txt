isolume_part(core FOLDERS . color settings graph scene LIBRARIES header::fast_float TBB::tbb)

isolume_embed(math_files ${PROJECT_SOURCE_DIR} core/math/*)
isolume_part(shader FOLDERS shader SOURCES ${ISOLUME_GENERATED}/math_files.cpp
             LIBRARIES glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits header::spirv
                       SPIRV-Tools-static)

add_subdirectory(stages)
add_subdirectory(io)
