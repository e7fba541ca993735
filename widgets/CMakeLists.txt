qt_add_library(blitlens_widgets SHARED
  drawing.cpp
  frame_graph.cpp
  frame_rate.cpp
  image_sink.cpp
  journey_picture.cpp
  overlay.cpp
  overlay_report.cpp
  text.cpp
  theme.cpp
  upload_context.cpp
  video_widget.cpp
  ${PROJECT_SOURCE_DIR}/include/blitlens/video_widget.hpp
)
blitlens_public_library(widgets)
set_target_properties(blitlens_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(blitlens_widgets
  PUBLIC blitlens_core Qt6::Widgets Qt6::OpenGLWidgets
  PRIVATE blitlens_internals)
