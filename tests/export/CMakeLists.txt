target_sources(blitlens-tests PRIVATE
  reference.cpp
  renderer_test.cpp
)
target_link_libraries(blitlens-tests PRIVATE OpenCL::OpenCL PkgConfig::FFmpeg)
