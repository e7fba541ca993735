target_sources(blitlens-tests PRIVATE
  audio_test.cpp
  command_test.cpp
  door_test.cpp
  exporter_test.cpp
  frame_writer_test.cpp
  reading_back.cpp
  reference.cpp
  renderer_test.cpp
)
target_link_libraries(blitlens-tests PRIVATE OpenCL::OpenCL PkgConfig::FFmpeg)

# That target is made after this folder has been read.
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR}/tests
  CALL target_sources blitlens-window-tests PRIVATE ui/export_test.cpp)
