# These stand in for an engine, so they link Vulkan's loader themselves.
find_package(Vulkan REQUIRED)
isolume_tests(interop FOLDERS . LIBRARIES Vulkan::Vulkan)

# An application built without the sanitizers cannot load a library built with them.
if(NOT ISOLUME_SANITIZE)
  add_test(NAME engine_example
           COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DWORK=${CMAKE_CURRENT_BINARY_DIR}/work
                   -DSOURCE=${PROJECT_SOURCE_DIR}/examples/engine -DGENERATOR=${CMAKE_GENERATOR}
                   -DCOMPILER=${CMAKE_CXX_COMPILER} -P ${CMAKE_CURRENT_SOURCE_DIR}/check_example.cmake)
  set_tests_properties(engine_example PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: no Vulkan device")
endif()
