# tests/nvcc/run configures this project with fake nvcc programs.
cmake_minimum_required(VERSION 3.25)
project(NvccTest LANGUAGES NONE)

if(PROCESSOR) # CMake cannot enable CUDA with a fake nvcc, so test only the steps before that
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
