# A folder under cpp/ is a part of its own.
file(GLOB api_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} LIST_DIRECTORIES true cpp/*)
list(FILTER api_folders EXCLUDE REGEX "\\.")
foreach(folder IN ITEMS cpp ${api_folders})
  string(REPLACE "/" "_" part ${folder})
  isolume_part(${part} FOLDERS ${folder}
               LIBRARIES header::vulkan PkgConfig::stb TBB::tbb nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
endforeach()

file(GLOB commands CONFIGURE_DEPENDS cli/commands/*.cpp)
file(GLOB command_support CONFIGURE_DEPENDS cli/*.cpp)
isolume_list_header(bindings/cli/command_list.h ISOLUME_COMMANDS ${commands})
add_executable(isolume_command ${commands} ${command_support})
set_target_properties(isolume_command PROPERTIES OUTPUT_NAME isolume)
target_compile_definitions(isolume_command PRIVATE ISOLUME_VERSION="${PROJECT_VERSION}")
target_compile_options(isolume_command PRIVATE -O0)
target_link_libraries(isolume_command PRIVATE isolume CLI11::CLI11 fmt::fmt)

if(ISOLUME_PYTHON)
  add_subdirectory(python)
endif()
