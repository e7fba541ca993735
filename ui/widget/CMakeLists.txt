qt_add_library(blitlens_widgets SHARED ${PROJECT_SOURCE_DIR}/include/blitlens/video_widget.hpp)
blitlens_sources(blitlens_widgets .)
blitlens_public_library(widgets)
set_target_properties(blitlens_widgets PROPERTIES AUTOMOC ON)
target_link_libraries(blitlens_widgets
  PUBLIC blitlens_core Qt6::Widgets Qt6::OpenGLWidgets
  PRIVATE blitlens_internals)
