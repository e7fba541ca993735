add_executable(blitlens-kernel-speed bench.cpp cuda_rig.cpp main.cpp opencl_rig.cpp umat_rig.cpp)
target_link_libraries(blitlens-kernel-speed
  PRIVATE blitlens_ui OpenCL::OpenCL Blitlens::opencv_imgproc blitlens_cuda_runtime)

# NPP is in the full CUDA Toolkit. CMAKE_PREFIX_PATH can name another place.
find_path(NPP_INCLUDE_DIR npp.h HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
if(NOT NPP_INCLUDE_DIR)
  message(STATUS "NPP was not found, so blitlens-kernel-speed will not time it")
  return()
endif()
string(REGEX MATCH "^[0-9]+" major ${CMAKE_CUDA_COMPILER_VERSION})
foreach(part nppc nppicc nppif nppim)
  find_library(NPP_${part} NAMES ${part} lib${part}.so.${major} REQUIRED
    HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES})
  target_link_libraries(blitlens-kernel-speed PRIVATE ${NPP_${part}})
endforeach()
target_sources(blitlens-kernel-speed PRIVATE npp_rig.cpp)
target_include_directories(blitlens-kernel-speed SYSTEM PRIVATE ${NPP_INCLUDE_DIR})
target_compile_definitions(blitlens-kernel-speed PRIVATE BLITLENS_HAS_NPP)
