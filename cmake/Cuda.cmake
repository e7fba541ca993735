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

# A card runs the code of the first of its major version, and later ones compile the last's PTX.
# sm_110 is only in Arm machines.
set(wanted 75 80 90 100 110 120)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(REMOVE_ITEM wanted 110)
endif()
execute_process(COMMAND ${BLITLENS_NVCC} --list-gpu-code OUTPUT_VARIABLE known)
set(architectures "")
foreach(number IN LISTS wanted)
  if(known MATCHES "sm_${number}")
    list(APPEND architectures ${number}-real)
  endif()
endforeach()
string(REGEX REPLACE "-real$" "" architectures "${architectures}")
if(NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "")
endif()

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

# For the tests and benchmarks that call CUDA themselves, from C++.
find_library(BLITLENS_CUDART cudart_static REQUIRED HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
add_library(blitlens_cuda_runtime INTERFACE)
target_include_directories(blitlens_cuda_runtime SYSTEM INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(blitlens_cuda_runtime INTERFACE ${BLITLENS_CUDART} ${CMAKE_DL_LIBS} rt)
