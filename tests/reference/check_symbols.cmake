# Every function that a code path's objects define must carry the path's name. One that does not could be merged
# with another build's copy, and run instructions that the CPU lacks.
execute_process(COMMAND ${NM} --defined-only --extern-only ${OBJECTS} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [TW] [^\n]+" functions "${listing}")
if(NOT functions)
  message(FATAL_ERROR "no functions were found in ${OBJECTS}")
endif()
list(FILTER functions EXCLUDE REGEX "${PATH_NAME}|__clang_call_terminate")
if(functions)
  message(FATAL_ERROR "${PATH_NAME} defines functions that other builds may share: ${functions}")
endif()
