# Configured by the script beside it, with stand-ins for nvcc.
cmake_minimum_required(VERSION 3.25)
project(NvccTest LANGUAGES NONE)

if(PROCESSOR) # CMake cannot enable CUDA with a stand-in, so this stops short of it
  set(CMAKE_SYSTEM_PROCESSOR ${PROCESSOR})
  include(../../cmake/Nvcc.cmake)
  blitlens_find_nvcc()
  blitlens_cuda_architectures(architectures)
  message(NOTICE "${CMAKE_CUDA_COMPILER} builds for ${architectures}.")
else()
  set(BLITLENS_CUDA ON)
  include(../../cmake/Cuda.cmake)
  message(NOTICE "BLITLENS_HAS_CUDA is ${BLITLENS_HAS_CUDA}")
endif()
