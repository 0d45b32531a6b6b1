cmake_minimum_required(VERSION 3.22)
project(isolume VERSION 0.1.0 LANGUAGES C CXX)

option(ISOLUME_TESTS "Build the tests" OFF)
option(ISOLUME_BENCHMARKS "Build the benchmarks" OFF)
option(ISOLUME_FUZZ "Build the fuzzers (needs Clang)" OFF)
option(ISOLUME_PYTHON "Build the Python module" OFF)
option(ISOLUME_WERROR "Treat compiler warnings as errors" OFF)
set(ISOLUME_SANITIZE "" CACHE STRING "Sanitizers to build with, as -fsanitize takes them")

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_library(isolume SHARED)
add_library(isolume::isolume ALIAS isolume)
target_compile_features(isolume PUBLIC cxx_std_20)
target_include_directories(isolume PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                          $<BUILD_INTERFACE:${ISOLUME_GENERATED}>)
target_link_options(isolume PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)

add_subdirectory(core)
add_subdirectory(reference)
add_subdirectory(gpu)
add_subdirectory(bindings)

if(ISOLUME_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ISOLUME_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
