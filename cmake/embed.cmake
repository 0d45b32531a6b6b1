# Puts text files inside the library. Included, it defines isolume_embed(); run as a script, it does the work.

if(CMAKE_SCRIPT_MODE_FILE)
  set(text "#include \"core/shader/compiler.h\"\nnamespace isolume {\nconst ShaderFiles& ${FUNCTION}() {\n")
  string(APPEND text "static const ShaderFiles files{\n")
  foreach(name IN LISTS NAMES)
    file(READ ${BASE}/${name} content)
    string(APPEND text "{\"${name}\", R\"embedded(${content})embedded\"},\n")
  endforeach()
  file(WRITE ${OUTPUT} "${text}};\nreturn files;\n}\n}\n")
  return()
endif()

# isolume_embed(function base patterns...) generates ${ISOLUME_GENERATED}/<function>.cpp. The function gives the
# files that match, by their paths from `base`.
function(isolume_embed function base)
  list(TRANSFORM ARGN PREPEND ${base}/)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${base} ${ARGN})
  list(TRANSFORM names PREPEND ${base}/ OUTPUT_VARIABLE paths)
  set(output ${ISOLUME_GENERATED}/${function}.cpp)
  add_custom_command(OUTPUT ${output} DEPENDS ${paths} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DBASE=${base} "-DNAMES=${names}"
                             -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
