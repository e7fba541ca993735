find_package(GTest 1.12 REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

add_library(blitlens_test_support STATIC)
blitlens_sources(blitlens_test_support support EXCEPT _test)
if(BLITLENS_SANITIZE) # a sanitized reference implementation would dominate the tests' time
  target_compile_options(blitlens_test_support PRIVATE -O2 -fno-sanitize=all)
endif()
target_link_libraries(blitlens_test_support PUBLIC blitlens_ui blitlens_warnings)
target_link_libraries(blitlens_test_support PRIVATE OpenCL::OpenCL PkgConfig::Displays)
foreach(server http_server rtsp_server)
  blitlens_embed_text(blitlens_test_support ${server} ${CMAKE_CURRENT_SOURCE_DIR}/support/${server}.py)
endforeach()
if(BLITLENS_HAS_CUDA)
  target_include_directories(blitlens_test_support SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_definitions(blitlens_test_support PRIVATE BLITLENS_HAS_CUDA)
endif()

add_executable(blitlens-tests support/gl_test.cpp)
blitlens_sources(blitlens-tests app core faults properties ui/widget EXCEPT api/cuda_test)
target_link_libraries(blitlens-tests PRIVATE blitlens_test_support GTest::gtest GTest::gmock
  rapidcheck Blitlens::opencv_imgproc OpenGL::OpenGL OpenCL::OpenCL PkgConfig::FFmpeg PkgConfig::Lcms
  PkgConfig::Highway PkgConfig::Stills Qt6::Test)
add_dependencies(blitlens-tests blitlens blitlens_examples)
target_compile_options(blitlens-tests PRIVATE ${BLITLENS_TEST_OPTIONS})
foreach(example edge mosaic ripple)
  foreach(language cl cu)
    blitlens_embed_text(blitlens-tests ${example}_${language}
      ${PROJECT_SOURCE_DIR}/resources/kernels/${example}.${language})
  endforeach()
endforeach()

# Extracts the C++ program from the README, and builds it unchanged.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```cpp\n([^`]*)```" readme_program "${readme}")
set(readme_program "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT readme_program.cpp CONTENT "@readme_program@" @ONLY)
add_executable(example-readme ${CMAKE_CURRENT_BINARY_DIR}/readme_program.cpp)
target_link_libraries(example-readme PRIVATE Blitlens::widgets blitlens_warnings)
add_dependencies(blitlens-tests example-readme)

add_subdirectory(fuzz)

add_library(mock-camera MODULE camera/mock_camera.cpp)
set_target_properties(mock-camera PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_link_libraries(mock-camera PRIVATE blitlens_warnings)
# It is preloaded, and so may be called before a sanitizer has started.
target_compile_options(mock-camera PRIVATE -fno-sanitize=all)
target_link_options(mock-camera PRIVATE -fno-sanitize=all)
add_dependencies(blitlens-tests mock-camera)

if(BLITLENS_HAS_CUDA)
  target_sources(blitlens-tests PRIVATE core/api/cuda_test.cpp)
  target_link_libraries(blitlens-tests PRIVATE blitlens_cuda_runtime)

  add_library(nvtx-listener MODULE nvtx/listener.cpp)
  set_target_properties(nvtx-listener PROPERTIES
    PREFIX "" SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  target_include_directories(nvtx-listener SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(nvtx-listener PRIVATE blitlens_warnings)
  add_dependencies(blitlens-tests nvtx-listener)
  target_compile_definitions(blitlens-tests PRIVATE BLITLENS_HAS_CUDA)
endif()

add_executable(blitlens-window-tests)
blitlens_sources(blitlens-window-tests ui EXCEPT ^ui/widget/)
set_target_properties(blitlens-window-tests PROPERTIES AUTOMOC ON)
target_compile_options(blitlens-window-tests PRIVATE ${BLITLENS_TEST_OPTIONS})
target_link_libraries(blitlens-window-tests PRIVATE blitlens_test_support Qt6::Test)
if(Qt6_VERSION VERSION_GREATER_EQUAL 6.8) # its QTRY macros narrow a duration to an int
  # The flag comes from an interface library, so that it follows the flags of blitlens_warnings.
  add_library(blitlens_narrowing INTERFACE)
  target_compile_options(blitlens_narrowing INTERFACE -Wno-conversion)
  target_link_libraries(blitlens-window-tests PRIVATE blitlens_narrowing)
endif()

add_executable(blitlens-soak)
blitlens_sources(blitlens-soak soak)
target_compile_options(blitlens-soak PRIVATE ${BLITLENS_TEST_OPTIONS})
target_link_libraries(blitlens-soak PRIVATE blitlens_test_support Qt6::Test)

# scripts/test-packages builds and runs the consumer. It is compiled here only for the compiler's
# warnings and the lint.
add_library(blitlens_consumer OBJECT package/consumer.cpp)
target_link_libraries(blitlens_consumer PRIVATE Blitlens::core blitlens_warnings)

add_executable(blitlens-library-cost benchmarks/library_cost.cpp)
target_link_libraries(blitlens-library-cost PRIVATE blitlens_core blitlens_internals)
add_executable(blitlens-reader-speed benchmarks/reader_speed.cpp benchmarks/reader_timeline.cpp)
target_link_libraries(blitlens-reader-speed PRIVATE blitlens_core blitlens_internals)
add_executable(blitlens-imshow-cost benchmarks/imshow_cost.cpp)
target_link_libraries(blitlens-imshow-cost PRIVATE blitlens_core blitlens_internals)
add_dependencies(blitlens-imshow-cost blitlens)
add_executable(blitlens-analysis-speed benchmarks/analysis_speed.cpp)
target_link_libraries(blitlens-analysis-speed PRIVATE blitlens_ui blitlens_warnings)
add_executable(blitlens-measuring-cost benchmarks/measuring_cost.cpp)
target_link_libraries(blitlens-measuring-cost PRIVATE blitlens_ui blitlens_warnings)
add_executable(blitlens-renderer-cost benchmarks/renderer_cost.cpp)
target_link_libraries(blitlens-renderer-cost PRIVATE blitlens_ui blitlens_warnings)
add_executable(blitlens-seeking-cost benchmarks/seeking_cost.cpp)
target_link_libraries(blitlens-seeking-cost PRIVATE blitlens_ui blitlens_warnings)
add_executable(blitlens-dropped-frames benchmarks/dropped_frames.cpp)
target_link_libraries(blitlens-dropped-frames PRIVATE blitlens_ui blitlens_warnings)
add_subdirectory(benchmarks/kernel_speed)

pkg_check_modules(Mpv QUIET IMPORTED_TARGET mpv>=2.0)
if(Mpv_FOUND)
  add_executable(blitlens-playback-speed benchmarks/playback_speed.cpp benchmarks/mpv_peer.cpp)
  target_link_libraries(blitlens-playback-speed
    PRIVATE blitlens_ui blitlens_warnings PkgConfig::Mpv OpenGL::EGL)
else()
  message(STATUS "Building without blitlens-playback-speed, which needs libmpv")
endif()

# Timings under a sanitizer are meaningless, so only the lint compiles the benchmarks.
if(BLITLENS_SANITIZE)
  foreach(benchmark analysis-speed dropped-frames imshow-cost kernel-speed library-cost
                    measuring-cost playback-speed reader-speed renderer-cost seeking-cost)
    if(TARGET blitlens-${benchmark})
      set_target_properties(blitlens-${benchmark} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
  endforeach()
endif()

add_test(NAME symbols COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/symbols/run ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_test(NAME nvcc COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/nvcc/run ${CMAKE_COMMAND})

# Each test runs on a private X server, so that no window opens on the developer's screen.
set(on_xvfb env -u WAYLAND_DISPLAY xvfb-run -a -s "-screen 0 1920x1080x24 -noreset")
set(shards 4)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME core-${shard} COMMAND ${on_xvfb} env GTEST_TOTAL_SHARDS=${shards} GTEST_SHARD_INDEX=${index}
    $<TARGET_FILE:blitlens-tests> --gtest_brief=1)
endforeach()
# The first shard fills PoCL's cache. Side by side, the shards would each compile the same kernels.
foreach(shard RANGE 2 ${shards})
  set_tests_properties(core-${shard} PROPERTIES DEPENDS core-1)
endforeach()
add_test(NAME window COMMAND ${on_xvfb} $<TARGET_FILE:blitlens-window-tests>)
foreach(scale 1.5 2)
  add_test(NAME window-at-${scale}
    COMMAND ${on_xvfb} env QT_SCALE_FACTOR=${scale} $<TARGET_FILE:blitlens-window-tests> InspectionTest)
endforeach()
add_library(blitlens_serial_opencv OBJECT tsan/serial_opencv.cpp)
target_link_libraries(blitlens_serial_opencv PRIVATE Blitlens::opencv_core blitlens_warnings)
if(BLITLENS_SANITIZE STREQUAL thread)
  target_link_libraries(blitlens-tests PRIVATE blitlens_serial_opencv)
  target_link_libraries(blitlens-soak PRIVATE blitlens_serial_opencv)
  string(JOIN : threaded_tests PlaybackTest* Transport* *FileSource* ChangedFile.*
    *PlaybackFaults*opencl_pinned *ParallelReaderTest* LivePlayback.* BatchPlayback.* StreamProducer.*
    *EachRecording.* ImshowConnection.* FunctionPlayback.* PairedPlayback.* ComparisonJobs.*)
  add_test(NAME player COMMAND ${on_xvfb} $<TARGET_FILE:blitlens-tests> --gtest_brief=1
    --gtest_filter=${threaded_tests})
endif()
add_test(NAME soak COMMAND ${on_xvfb} $<TARGET_FILE:blitlens-soak> 100 2 1)
add_test(NAME soak-on-wayland
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/on-wayland $<TARGET_FILE:blitlens-soak> 30 1 2)
add_test(NAME headless
  COMMAND env -u DISPLAY -u WAYLAND_DISPLAY $<TARGET_FILE:blitlens-tests> --gtest_brief=1
          --gtest_filter=Each/Conformance.*/cpu_pbo:Each/Conformance.*/opencl_pinned:*Presenter*:*AFrameOutlives*)
