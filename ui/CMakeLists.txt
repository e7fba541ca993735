qt_add_library(blitlens_ui STATIC
  actions.cpp
  banner.cpp
  chain_model.cpp
  choices.cpp
  demo_clip.cpp
  device_menu.cpp
  display.cpp
  export_dialog.cpp
  export_form.cpp
  file_menu.cpp
  file_watcher.cpp
  filter_card.cpp
  filter_menu.cpp
  filter_panel.cpp
  frame_facts.cpp
  frame_slider.cpp
  gl_session.cpp
  help.cpp
  histogram_chart.cpp
  inspector.cpp
  interruption.cpp
  main_window.cpp
  parameter_row.cpp
  plain_text.cpp
  playback_menu.cpp
  player_link.cpp
  race_dialog.cpp
  ranking_chart.cpp
  raw_dialog.cpp
  recent_files.cpp
  save.cpp
  screen.cpp
  status_bar.cpp
  step_status.cpp
  strategy_selector.cpp
  survey.cpp
  sweep_chart.cpp
  timeline.cpp
  video_menu.cpp
  video_widget.cpp
  view_menu.cpp
  view_tags.cpp
  wipe_handle.cpp
  zoomable_video.cpp
)
set_target_properties(blitlens_ui PROPERTIES AUTOMOC ON)
target_compile_options(blitlens_ui PRIVATE ${BLITLENS_LIGHT_OPTIMISATION})
target_link_libraries(blitlens_ui
  PUBLIC blitlens_widgets blitlens_internals
  PRIVATE PkgConfig::Xcb)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB icons CONFIGURE_DEPENDS ${resources}/icons/*.svg)
qt_add_resources(blitlens_ui resources PREFIX / BASE ${resources} FILES ${icons} ${resources}/demo.mp4)
