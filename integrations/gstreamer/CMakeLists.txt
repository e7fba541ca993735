pkg_check_modules(GStreamerVideo QUIET IMPORTED_TARGET gstreamer-video-1.0>=1.22 gstreamer-base-1.0)
if(NOT GStreamerVideo_FOUND)
  message(NOTICE "Building without the GStreamer plugin, which needs the headers of GStreamer 1.22 "
    "or later and of its base plugins.")
  return()
endif()

add_library(gstblitlens MODULE)
blitlens_sources(gstblitlens .)
set_target_properties(gstblitlens PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gstreamer-1.0
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ${BLITLENS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(gstblitlens
  PRIVATE Blitlens::core blitlens_internals PkgConfig::GStreamerVideo ${CMAKE_DL_LIBS})
target_compile_options(gstblitlens PRIVATE ${BLITLENS_LIGHT_OPTIMISATION}
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>) # as in cmake/Unity.cmake
if(BLITLENS_HAS_CUDA)
  target_compile_definitions(gstblitlens PRIVATE BLITLENS_HAS_CUDA)
endif()
if(NOT BLITLENS_SANITIZE) # a sanitizer's runtime is linked into the program instead
  target_link_options(gstblitlens PRIVATE LINKER:--no-undefined)
endif()
