isolume_part(core FOLDERS . color settings graph LIBRARIES header::fast_float TBB::tbb)
isolume_part(shader FOLDERS shader
             LIBRARIES glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits header::spirv
                       SPIRV-Tools-static)
add_subdirectory(stages)
add_subdirectory(io)
