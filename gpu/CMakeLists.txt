isolume_embed(shader_files ${CMAKE_CURRENT_SOURCE_DIR}/shaders *.glsl common/*)
isolume_part(gpu FOLDERS . SOURCES ${ISOLUME_GENERATED}/shader_files.cpp)
target_compile_definitions(isolume_gpu PRIVATE ISOLUME_VERSION="${PROJECT_VERSION}")
isolume_add_subfolders()
