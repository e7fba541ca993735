find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  find_package(nanobind 3.1 CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
  set(needs "Python 3.10 or later with its headers, and nanobind 3.1 or later")
  if(SKBUILD)
    message(FATAL_ERROR "The Python package needs ${needs}.")
  endif()
  message(NOTICE "Building without the Python package, which needs ${needs}.")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/blitlens)

nanobind_add_module(blitlens_python NB_DOMAIN blitlens NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP PROTECT_STACK)
blitlens_sources(blitlens_python .)
set_target_properties(blitlens_python PROPERTIES
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} BUILD_RPATH_USE_ORIGIN ON
  VISIBILITY_INLINES_HIDDEN ON UNITY_BUILD ${BLITLENS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(blitlens_python PRIVATE Blitlens::core blitlens_internals)
target_compile_options(blitlens_python PRIVATE ${BLITLENS_LIGHT_OPTIMISATION}
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>) # as in cmake/Unity.cmake

# nanobind's own sources are neither linted nor sanitized.
set_target_properties(nanobind-static-ps PROPERTIES
  EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD ${BLITLENS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
if(BLITLENS_SANITIZE)
  target_compile_options(nanobind-static-ps PRIVATE -fno-sanitize=all)
endif()

# Copies the Python sources beside the module, so that the build tree's package can be imported.
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/blitlens blitlens/*.py* blitlens/py.typed)
set(copies "")
foreach(name IN LISTS names)
  set(source ${CMAKE_CURRENT_SOURCE_DIR}/blitlens/${name})
  add_custom_command(OUTPUT ${package}/${name} DEPENDS ${source} COMMENT "Copying ${name}"
    COMMAND ${CMAKE_COMMAND} -E rm -f ${package}/${name}
    COMMAND ${CMAKE_COMMAND} -E copy ${source} ${package}/${name} VERBATIM)
  list(APPEND copies ${package}/${name})
endforeach()
add_custom_target(blitlens_python_sources DEPENDS ${copies})
add_dependencies(blitlens_python blitlens_python_sources)

if(BLITLENS_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/python ${PROJECT_BINARY_DIR}/tests/python)
endif()
