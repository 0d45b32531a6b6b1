get_property(code_paths GLOBAL PROPERTY ISOLUME_CODE_PATHS)
foreach(path IN LISTS code_paths)
  add_test(NAME symbols_${path}
           COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DPATH_NAME=${path} "-DOBJECTS=$<TARGET_OBJECTS:isolume_${path}>"
                   -P ${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.cmake)
endforeach()

# Sanitizers add memory of their own.
if(NOT ISOLUME_SANITIZE)
  isolume_tests(cpu_memory FOLDERS .)
endif()
