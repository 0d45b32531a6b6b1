# Builds examples/engine against an installation, and runs it under the validation layer.

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY OUTPUT_QUIET)
endfunction()

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})
run(${CMAKE_COMMAND} --install ${BUILD} --prefix installed)
execute_process(COMMAND ${WORK}/installed/bin/isolume devices OUTPUT_VARIABLE devices)
if(NOT devices MATCHES "vulkan:" AND NOT DEFINED ENV{CI})
  message("skipped: no Vulkan device")
  return()
endif()
run(${CMAKE_COMMAND} -S ${SOURCE} -B build -G ${GENERATOR} -DCMAKE_CXX_COMPILER=${COMPILER}
    -DCMAKE_PREFIX_PATH=${WORK}/installed)
run(${CMAKE_COMMAND} --build build)

set(ENV{VK_INSTANCE_LAYERS} VK_LAYER_KHRONOS_validation)
set(ENV{VK_LAYER_ENABLES} VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
execute_process(COMMAND ${WORK}/build/engine OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR NOT output MATCHES ": 0 pixels differ" OR output MATCHES "Validation (Error|Warning)")
  message(FATAL_ERROR "The example ended with ${status}:\n${output}")
endif()
