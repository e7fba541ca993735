target_sources(blitlens-tests PRIVATE
  examples_test.cpp
  gl_interop_test.cpp
  in_place_test.cpp
  opencl_test.cpp
  places.cpp
  video_test.cpp
  views_test.cpp
  widget_test.cpp
)
target_link_libraries(blitlens-tests PRIVATE OpenCL::OpenCL Qt6::Test)
add_dependencies(blitlens-tests blitlens_examples)
if(BLITLENS_HAS_CUDA)
  target_sources(blitlens-tests PRIVATE cuda_test.cpp)
  target_link_libraries(blitlens-tests PRIVATE blitlens_cuda_runtime)
endif()
