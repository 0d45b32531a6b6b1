# The package in <build>/python: the module, and links to the Python sources.

find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "Not found: Python 3.11 or newer with its headers. On Debian or Ubuntu:\n"
                      "  sudo apt-get install python3-dev\n")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m pybind11 --cmakedir OUTPUT_VARIABLE pybind11_folder
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(pybind11 3.0 CONFIG QUIET HINTS ${pybind11_folder})
if(NOT pybind11_FOUND)
  message(FATAL_ERROR "Not found: pybind11 3. Install it:\n  ${Python_EXECUTABLE} -m pip install 'pybind11>=3,<4'\n")
endif()

# Every module/bind_<topic>.cpp defines bind_<topic>(module), which fills isolume._native.<topic>.
file(GLOB topics CONFIGURE_DEPENDS module/bind_*.cpp)
file(GLOB module_sources CONFIGURE_DEPENDS module/*.cpp)
isolume_list_header(bindings/python/topic_list.h ISOLUME_PYTHON_TOPICS ${topics})

set(package ${PROJECT_BINARY_DIR}/python/isolume)
Python_add_library(isolume_python MODULE WITH_SOABI ${module_sources})
set_target_properties(isolume_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package}
                      CXX_VISIBILITY_PRESET hidden UNITY_BUILD_BATCH_SIZE 0)
target_compile_definitions(isolume_python PRIVATE ISOLUME_VERSION="${PROJECT_VERSION}")
# The module only translates, and pybind11 is slow to optimise.
target_compile_options(isolume_python PRIVATE -Og)
target_link_libraries(isolume_python PRIVATE isolume pybind11::headers fmt::fmt)

file(GLOB_RECURSE python_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/isolume
     isolume/*.py isolume/*.pyi isolume/*.typed)
file(MAKE_DIRECTORY ${package}/_native)
foreach(source IN LISTS python_sources)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/isolume/${source} ${package}/${source} SYMBOLIC)
endforeach()
