cmake_minimum_required(VERSION 3.25)

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE_PROGRAM} CACHE STRING "")
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE_PROGRAM} CACHE STRING "")
endif()

project(Blitlens VERSION 0.1.0 LANGUAGES CXX)

option(BLITLENS_CUDA "Build the CUDA strategies and NVDEC if the CUDA Toolkit is found" ON)
option(BLITLENS_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(BLITLENS_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/EmbedText.cmake)
include(cmake/Warnings.cmake)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
if(BLITLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
