find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

add_library(blitlens_test_support STATIC
  support/clips.cpp
  support/pictures.cpp
  support/reference.cpp
  support/requirements.cpp
  support/shell.cpp
)
target_link_libraries(blitlens_test_support PUBLIC blitlens_ui blitlens_warnings)

add_executable(blitlens-tests
  app/commands_test.cpp
  core/filters/filter_test.cpp
  core/gl/presenter_test.cpp
  core/image/format_test.cpp
  core/media/seeking_test.cpp
  core/media/video_reader_test.cpp
  core/pipeline/conformance_test.cpp
  core/pipeline/pacer_test.cpp
  core/pipeline/planner_test.cpp
  core/pipeline/playback_test.cpp
  core/pipeline/prober_test.cpp
  core/timing/timing_test.cpp
  support/gl_test.cpp
)
target_link_libraries(blitlens-tests
  PRIVATE blitlens_test_support GTest::gtest GTest::gmock nlohmann_json::nlohmann_json)
add_dependencies(blitlens-tests blitlens)

add_executable(blitlens-window-tests ui/window_driver.cpp ui/window_test.cpp)
set_target_properties(blitlens-window-tests PROPERTIES AUTOMOC ON)
target_link_libraries(blitlens-window-tests PRIVATE blitlens_test_support Qt6::Test)

add_executable(blitlens-measuring-cost benchmarks/measuring_cost.cpp)
target_link_libraries(blitlens-measuring-cost PRIVATE blitlens_ui blitlens_warnings)

# Each on an X server of its own, so that no window opens on the developer's screen.
set(on_xvfb env -u WAYLAND_DISPLAY xvfb-run -a -s "-screen 0 1920x1080x24 -noreset")
add_test(NAME core COMMAND ${on_xvfb} $<TARGET_FILE:blitlens-tests> --gtest_brief=1)
add_test(NAME window COMMAND ${on_xvfb} $<TARGET_FILE:blitlens-window-tests>)
add_test(NAME headless
  COMMAND env -u DISPLAY -u WAYLAND_DISPLAY $<TARGET_FILE:blitlens-tests> --gtest_brief=1
          --gtest_filter=*Conformance*)
