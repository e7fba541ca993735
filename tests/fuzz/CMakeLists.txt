# Without libFuzzer, compile the target only for the compiler's warnings and the lint.
if(NOT BLITLENS_FUZZ)
  add_library(blitlens_fuzz OBJECT parsers.cpp)
  target_link_libraries(blitlens_fuzz PRIVATE blitlens_core blitlens_internals PkgConfig::FFmpeg)
  return()
endif()

# Compile only the parsers' sources, which takes a fraction of the time of building the library.
set(core ${PROJECT_SOURCE_DIR}/core)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${core}/base/*.cpp ${core}/filters/*.cpp)
add_executable(blitlens-fuzz parsers.cpp ${sources} ${core}/media/encode/encoding.cpp
  ${core}/media/syntax/nal_units.cpp ${core}/media/syntax/stream_headers.cpp
  ${core}/media/io/size_limit.cpp)
set_target_properties(blitlens-fuzz PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(blitlens-fuzz
  PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/core/generated)
target_compile_options(blitlens-fuzz PRIVATE -O1 -ffunction-sections -fsanitize=fuzzer)
target_link_options(blitlens-fuzz PRIVATE -fsanitize=fuzzer LINKER:--gc-sections)
target_link_libraries(blitlens-fuzz
  PRIVATE blitlens_internals Blitlens::opencv_core Blitlens::opencv_imgproc PkgConfig::FFmpeg)
