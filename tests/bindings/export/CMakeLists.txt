isolume_tests(export FOLDERS . LIBRARIES nlohmann_json::nlohmann_json glslang::glslang glslang::SPIRV
                                         glslang::glslang-default-resource-limits)
target_compile_definitions(test_export PRIVATE ISOLUME_COMMAND="$<TARGET_FILE:isolume_command>")
add_dependencies(test_export isolume_command)
