isolume_part(api FOLDERS cpp LIBRARIES PkgConfig::stb)

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(isolume_command ${command_sources})
set_target_properties(isolume_command PROPERTIES OUTPUT_NAME isolume)
target_compile_definitions(isolume_command PRIVATE ISOLUME_VERSION="${PROJECT_VERSION}")
target_compile_options(isolume_command PRIVATE -O1)
target_link_libraries(isolume_command PRIVATE isolume CLI11::CLI11 fmt::fmt)

if(ISOLUME_PYTHON)
  add_subdirectory(python)
endif()
