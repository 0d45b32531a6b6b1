# `cmake --install` gives the library, its headers, the package config and the command. The component `wheel`
# is the Python package, with a library and a command of its own inside it.

include(CMakePackageConfigHelpers)

set_target_properties(isolume PROPERTIES SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(isolume_command PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})

# The entry headers have their installed names in the build tree too.
foreach(entry IN ITEMS isolume.h vulkan/engine.h)
  file(CONFIGURE OUTPUT ${ISOLUME_GENERATED}/isolume/${entry}
       CONTENT "#pragma once\n#include \"bindings/cpp/${entry}\"\n")
endforeach()

install(TARGETS isolume EXPORT isolume INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS isolume_command)
configure_file(${CMAKE_CURRENT_LIST_DIR}/install_headers.cmake.in install_headers.cmake @ONLY)
install(SCRIPT ${PROJECT_BINARY_DIR}/install_headers.cmake)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

# Every dependency is private to the shared library, so the exported target is the whole config.
set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/isolume)
install(EXPORT isolume NAMESPACE isolume:: FILE isolumeConfig.cmake DESTINATION ${config_folder})
write_basic_package_version_file(isolumeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/isolumeConfigVersion.cmake DESTINATION ${config_folder})

if(ISOLUME_PYTHON)
  set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
  cmake_path(SET wheel_lib NORMALIZE bin/${bin_to_lib})
  set_target_properties(isolume_python PROPERTIES INSTALL_RPATH $ORIGIN/${wheel_lib})
  install(TARGETS isolume_python DESTINATION isolume ${in_wheel})
  install(TARGETS isolume_command DESTINATION isolume/bin ${in_wheel})
  install(TARGETS isolume LIBRARY DESTINATION isolume/${wheel_lib} ${in_wheel} NAMELINK_SKIP)
  install(DIRECTORY bindings/python/isolume DESTINATION . ${in_wheel} PATTERN __pycache__ EXCLUDE)
  install(FILES bindings/python/_isolume_command.py DESTINATION . ${in_wheel})
endif()
