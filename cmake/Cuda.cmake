# Sets BLITLENS_HAS_CUDA, and enables the language if it is true.

set(BLITLENS_HAS_CUDA OFF)
if(NOT BLITLENS_CUDA)
  message(STATUS "Building without CUDA: BLITLENS_CUDA is off")
  return()
endif()

find_program(BLITLENS_NVCC nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
if(NOT BLITLENS_NVCC)
  message(NOTICE
    "The CUDA Toolkit is missing (no nvcc on the PATH, in $CUDA_PATH or in /usr/local/cuda).\n"
    "Building without the cuda-* strategies and NVDEC. Install it and build again to get them.")
  return()
endif()

set(CMAKE_CUDA_COMPILER ${BLITLENS_NVCC} CACHE FILEPATH "")
# Turing, Ampere and Ada, Hopper; newer cards compile Hopper's PTX on first use.
set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90 CACHE STRING "")
set(CMAKE_CUDA_STANDARD 20)
# The static runtime opens the driver on demand, so one binary also starts where there is none.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
set(BLITLENS_HAS_CUDA ON)

# CMake learnt that nvcc speaks C++20 only in 3.25.2, and Debian 12 has 3.25.1.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

# For the tests, benchmarks and examples that call CUDA themselves, from C++.
find_library(BLITLENS_CUDART cudart_static REQUIRED HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
add_library(blitlens_cuda_runtime INTERFACE)
target_include_directories(blitlens_cuda_runtime SYSTEM INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(blitlens_cuda_runtime INTERFACE ${BLITLENS_CUDART} ${CMAKE_DL_LIBS} rt)
