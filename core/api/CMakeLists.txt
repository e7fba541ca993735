# What stands behind the installed headers.
set(sources
  cuda_view.cpp
  filters.cpp
  gl_interop.cpp
  image_uploader.cpp
  opencl_copies.cpp
  opencl_gl.cpp
  opencl_host_memory.cpp
  opencl_view.cpp
  pictures.cpp
  planes.cpp
  video_reader.cpp
  video_writer.cpp
  view.cpp
)
if(BLITLENS_HAS_CUDA)
  list(APPEND sources cuda_calls.cpp cuda_gl.cpp cuda_runner.cpp)
else()
  list(APPEND sources cuda_absent.cpp)
endif()
target_sources(blitlens_core PRIVATE ${sources})
