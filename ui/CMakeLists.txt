qt_add_library(blitlens_ui STATIC
  actions.cpp
  banner.cpp
  demo_clip.cpp
  display.cpp
  filter_panel.cpp
  gl_session.cpp
  help.cpp
  main_window.cpp
  overlay.cpp
  overlay_report.cpp
  player_link.cpp
  recent_files.cpp
  screen.cpp
  status_bar.cpp
  strategy_selector.cpp
  text.cpp
  theme.cpp
  timeline.cpp
  video_widget.cpp
)
set_target_properties(blitlens_ui PROPERTIES AUTOMOC ON)
target_link_libraries(blitlens_ui
  PUBLIC blitlens_core Qt6::Widgets Qt6::OpenGLWidgets
  PRIVATE blitlens_warnings PkgConfig::Xcb)
target_compile_definitions(blitlens_ui PUBLIC BLITLENS_VERSION="${PROJECT_VERSION}")

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(blitlens_ui resources PREFIX / BASE ${resources} FILES ${icons} ${resources}/demo.mp4)
