# These tests are part of blitlens-tests. As an object library, only they get GStreamer's flags.
find_package(GTest REQUIRED)
pkg_check_modules(GStreamerCheck REQUIRED IMPORTED_TARGET gstreamer-check-1.0 gstreamer-video-1.0)

# The plugin exports no class, so the one that is tested directly is compiled in.
add_library(blitlens_gstreamer_tests OBJECT ${PROJECT_SOURCE_DIR}/integrations/gstreamer/video_format.cpp)
blitlens_sources(blitlens_gstreamer_tests .)
target_link_libraries(blitlens_gstreamer_tests
  PRIVATE blitlens_test_support GTest::gmock Blitlens::opencv_imgproc PkgConfig::GStreamerCheck)
set_target_properties(blitlens_gstreamer_tests PROPERTIES
  UNITY_BUILD ${BLITLENS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_compile_options(blitlens_gstreamer_tests PRIVATE ${BLITLENS_TEST_OPTIONS}
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>) # as in cmake/Unity.cmake
target_link_libraries(blitlens-tests PRIVATE blitlens_gstreamer_tests)
add_dependencies(blitlens-tests gstblitlens)

# gst-launch cannot load a sanitized plugin. scripts/test-packages runs this on the installed one.
if(NOT BLITLENS_SANITIZE)
  add_test(NAME gst-launch
    COMMAND env -u WAYLAND_DISPLAY GST_PLUGIN_PATH=$<TARGET_FILE_DIR:gstblitlens>
            xvfb-run -a ${CMAKE_CURRENT_SOURCE_DIR}/launch $<TARGET_FILE:blitlens>)
endif()
