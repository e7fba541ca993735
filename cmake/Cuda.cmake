# Sets BLITLENS_HAS_CUDA, and enables CMake's CUDA language if a working toolkit is found.

set(BLITLENS_HAS_CUDA OFF)
if(NOT BLITLENS_CUDA)
  message(STATUS "Building without CUDA: BLITLENS_CUDA is off")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake)
blitlens_find_nvcc()
if(DEFINED BLITLENS_WHY_NO_NVCC)
  message(NOTICE "${BLITLENS_WHY_NO_NVCC}"
    "Building without the cuda-* strategies and NVDEC. Build again with a working toolkit to get them.")
  return()
endif()

blitlens_cuda_architectures(architectures)
if(NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} CACHE STRING "")
endif()

set(CMAKE_CUDA_STANDARD 20)
# The static runtime loads the driver on demand, so the same binary also starts without a driver.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)
set(BLITLENS_HAS_CUDA ON)
# Nvcc warns about targets before sm_75.
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>)

# Link with only the toolkit's directories. The directories of nvcc's host compiler could shadow a
# newer C++ library.
set(CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES ${CMAKE_CUDA_HOST_IMPLICIT_LINK_DIRECTORIES})

# CMake knows nvcc's C++20 flag only from 3.25.2, and Debian 12 has 3.25.1.
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

# For the tests and benchmarks that call CUDA themselves, from C++.
find_library(BLITLENS_CUDART cudart_static REQUIRED HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
add_library(blitlens_cuda_runtime INTERFACE)
target_include_directories(blitlens_cuda_runtime SYSTEM INTERFACE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
target_link_libraries(blitlens_cuda_runtime INTERFACE ${BLITLENS_CUDART} ${CMAKE_DL_LIBS} rt)
