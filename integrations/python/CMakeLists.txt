find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND AND NOT nanobind_DIR)
  # scripts/install-dependencies puts nanobind in the checkout's cache. Otherwise the interpreter's
  # own is used.
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE installed_nanobind OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(Python_FOUND)
  find_package(nanobind 3.1 CONFIG QUIET NO_DEFAULT_PATH
    PATHS ${installed_nanobind} ${PROJECT_SOURCE_DIR}/.cache/python-tools/nanobind/cmake)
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
  OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ${package} VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ${BLITLENS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
set_target_properties(nanobind-static-ps PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_link_libraries(blitlens_python PRIVATE Blitlens::core blitlens_internals)
target_compile_options(blitlens_python PRIVATE ${BLITLENS_LIGHT_OPTIMISATION}
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>) # as in cmake/Unity.cmake

# The build tree's package links to the Python sources, so an edit needs no build.
file(GLOB sources CONFIGURE_DEPENDS blitlens/*.py blitlens/*.pyi blitlens/py.typed)
file(GLOB old_links ${package}/*.py ${package}/*.pyi ${package}/py.typed)
file(REMOVE ${package}/py.typed ${old_links})
file(MAKE_DIRECTORY ${package})
foreach(source IN LISTS sources)
  cmake_path(GET source FILENAME name)
  file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC COPY_ON_ERROR)
endforeach()
