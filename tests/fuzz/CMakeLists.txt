if(NOT BLITLENS_FUZZ) # then it is here for the compiler's warnings and the lint
  add_library(blitlens_fuzz OBJECT parsers.cpp)
  target_link_libraries(blitlens_fuzz PRIVATE blitlens_core blitlens_internals PkgConfig::FFmpeg)
  return()
endif()

# The parsers' own sources, which builds in a fraction of the library's time.
set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${core}/base/*.cpp ${core}/filters/*.cpp)
add_executable(blitlens-fuzz parsers.cpp ${sources} ${core}/export/encoding.cpp
  ${core}/media/nal_units.cpp ${core}/media/size_limit.cpp)
set_target_properties(blitlens-fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(blitlens-fuzz
  PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/core/generated)
target_compile_options(blitlens-fuzz PRIVATE -O1 -ffunction-sections -fsanitize=fuzzer)
target_link_options(blitlens-fuzz PRIVATE -fsanitize=fuzzer LINKER:--gc-sections)
target_link_libraries(blitlens-fuzz
  PRIVATE blitlens_internals Blitlens::opencv_core Blitlens::opencv_imgproc PkgConfig::FFmpeg)
