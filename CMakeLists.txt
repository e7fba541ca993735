cmake_minimum_required(VERSION 3.25)
project(Blitlens VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Video viewer that shows where every frame's bytes travel")

include(CMakeDependentOption)
option(BLITLENS_CUDA "Build the CUDA strategies and NVDEC if the CUDA Toolkit is found" ON)
option(BLITLENS_WIDGETS "Build Blitlens::widgets, which needs Qt" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(BLITLENS_VIEWER "Build the program" ${PROJECT_IS_TOP_LEVEL} BLITLENS_WIDGETS OFF)
cmake_dependent_option(BLITLENS_TESTS "Build the tests, examples and benchmarks" ON BLITLENS_VIEWER OFF)
option(BLITLENS_UNITY "Compile several source files at a time, which is faster" ON)
option(BLITLENS_WERROR "Treat compiler warnings as errors" OFF)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM} CACHE STRING "")
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE_PROGRAM} CACHE STRING "")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# For code that no pixel passes through. More would only slow the build.
set(BLITLENS_LIGHT_OPTIMISATION $<$<NOT:$<CONFIG:Debug>>:-O1>)

include(GNUInstallDirs)
include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/EmbedText.cmake)
include(cmake/Unity.cmake)
include(cmake/Warnings.cmake)
include(cmake/Libraries.cmake)

add_subdirectory(core)
if(BLITLENS_WIDGETS)
  add_subdirectory(widgets)
endif()
if(BLITLENS_VIEWER)
  add_subdirectory(ui)
  add_subdirectory(app)
endif()
if(BLITLENS_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
add_subdirectory(installer)

blitlens_unite(blitlens_core blitlens_widgets blitlens_ui blitlens blitlens_test_support
  blitlens-tests blitlens-window-tests)
