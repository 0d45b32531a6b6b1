# One test program a folder. Tests are built without optimisation: the work is in the library.

function(isolume_tests name)
  cmake_parse_arguments(TESTS "" "" "FOLDERS;LIBRARIES" ${ARGN})
  list(TRANSFORM TESTS_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${TESTS_FOLDERS})
  add_executable(test_${name} ${sources})
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE isolume fmt::fmt GTest::gmock GTest::gtest_main ${TESTS_LIBRARIES})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

isolume_tests(io FOLDERS core/io LIBRARIES OpenEXR::OpenEXR PkgConfig::stb PkgConfig::libdeflate TBB::tbb)
isolume_add_subfolders(fuzz)
