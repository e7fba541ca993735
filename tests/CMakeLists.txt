find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

add_library(blitlens_test_support STATIC
  support/clips.cpp
  support/pictures.cpp
  support/reference.cpp
  support/reference_hdr.cpp
  support/requirements.cpp
  support/shell.cpp
)
target_link_libraries(blitlens_test_support PUBLIC blitlens_ui blitlens_warnings)

add_executable(blitlens-tests
  app/commands_test.cpp
  app/filter_options_test.cpp
  app/input_options_test.cpp
  app/race_command_test.cpp
  core/backend/pass_test.cpp
  core/diagnose/bottleneck_test.cpp
  core/diagnose/race_test.cpp
  core/diagnose/refusals_test.cpp
  core/filters/filter_test.cpp
  core/filters/kernel_file_test.cpp
  core/filters/preset_test.cpp
  core/gl/presenter_test.cpp
  core/image/format_test.cpp
  core/image/viewing_test.cpp
  core/media/agreement_test.cpp
  core/media/frame_pool_test.cpp
  core/media/input_test.cpp
  core/media/seeking_test.cpp
  core/media/frame_reader_test.cpp
  core/pipeline/colour_conformance_test.cpp
  core/pipeline/conformance_test.cpp
  core/pipeline/feed_test.cpp
  core/pipeline/filter_conformance_test.cpp
  core/pipeline/frame_queue_test.cpp
  core/pipeline/inspection_conformance_test.cpp
  core/pipeline/pacer_test.cpp
  core/pipeline/planner_test.cpp
  core/pipeline/playback_test.cpp
  core/pipeline/prober_test.cpp
  core/pipeline/transport_test.cpp
  core/pipeline/user_kernel_test.cpp
  core/pipeline/waiting_test.cpp
  core/timing/journey_test.cpp
  core/timing/timing_test.cpp
  support/gl_test.cpp
)
target_link_libraries(blitlens-tests
  PRIVATE blitlens_test_support GTest::gtest GTest::gmock Blitlens::opencv_imgproc)
add_dependencies(blitlens-tests blitlens)
target_compile_options(blitlens-tests PRIVATE ${BLITLENS_LIGHT_OPTIMISATION})
foreach(example edge mosaic ripple)
  foreach(language cl cu)
    blitlens_embed_text(blitlens-tests ${example}_${language}
      ${PROJECT_SOURCE_DIR}/resources/kernels/${example}.${language})
  endforeach()
endforeach()

add_subdirectory(api)
add_subdirectory(export)

if(BLITLENS_HAS_CUDA)
  add_library(nvtx-listener MODULE nvtx/listener.cpp)
  set_target_properties(nvtx-listener PROPERTIES
    PREFIX "" SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  target_include_directories(nvtx-listener SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(nvtx-listener PRIVATE blitlens_warnings)
  add_dependencies(blitlens-tests nvtx-listener)
  target_compile_definitions(blitlens-tests PRIVATE BLITLENS_HAS_CUDA)
endif()

add_executable(blitlens-window-tests ui/window_driver.cpp ui/window_test.cpp ui/diagnosis_test.cpp
  ui/filter_dock_test.cpp ui/inspection_test.cpp ui/transport_test.cpp ui/main.cpp)
set_target_properties(blitlens-window-tests PROPERTIES AUTOMOC ON)
target_compile_options(blitlens-window-tests PRIVATE ${BLITLENS_LIGHT_OPTIMISATION})
target_link_libraries(blitlens-window-tests PRIVATE blitlens_test_support Qt6::Test)

# scripts/test-packages builds and runs it. Here it is for the compiler's warnings and the lint.
add_library(blitlens_consumer OBJECT package/consumer.cpp)
target_link_libraries(blitlens_consumer PRIVATE Blitlens::core blitlens_warnings)

add_executable(blitlens-library-cost benchmarks/library_cost.cpp)
target_link_libraries(blitlens-library-cost PRIVATE blitlens_core blitlens_internals)
add_executable(blitlens-measuring-cost benchmarks/measuring_cost.cpp)
target_link_libraries(blitlens-measuring-cost PRIVATE blitlens_ui blitlens_warnings)
add_executable(blitlens-seeking-cost benchmarks/seeking_cost.cpp)
target_link_libraries(blitlens-seeking-cost PRIVATE blitlens_ui blitlens_warnings)
if(BLITLENS_HAS_CUDA)
  add_subdirectory(benchmarks/kernel_speed)
endif()

pkg_check_modules(Mpv QUIET IMPORTED_TARGET mpv>=2.0)
if(Mpv_FOUND)
  add_executable(blitlens-playback-speed benchmarks/playback_speed.cpp benchmarks/mpv_peer.cpp)
  target_link_libraries(blitlens-playback-speed
    PRIVATE blitlens_ui blitlens_warnings PkgConfig::Mpv OpenGL::EGL)
else()
  message(STATUS "Building without blitlens-playback-speed, which needs libmpv")
endif()

# Each on an X server of its own, so that no window opens on the developer's screen.
set(on_xvfb env -u WAYLAND_DISPLAY xvfb-run -a -s "-screen 0 1920x1080x24 -noreset")
set(shards 4)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_test(NAME core-${shard} COMMAND ${on_xvfb} env GTEST_TOTAL_SHARDS=${shards} GTEST_SHARD_INDEX=${index}
    $<TARGET_FILE:blitlens-tests> --gtest_brief=1)
endforeach()
add_test(NAME window COMMAND ${on_xvfb} $<TARGET_FILE:blitlens-window-tests>)
foreach(scale 1.5 2)
  add_test(NAME window-at-${scale}
    COMMAND ${on_xvfb} env QT_SCALE_FACTOR=${scale} $<TARGET_FILE:blitlens-window-tests> InspectionTest)
endforeach()
add_test(NAME headless
  COMMAND env -u DISPLAY -u WAYLAND_DISPLAY $<TARGET_FILE:blitlens-tests> --gtest_brief=1
          --gtest_filter=*Conformance*)
