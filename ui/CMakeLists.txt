qt_add_library(blitlens_ui STATIC)
blitlens_sources(blitlens_ui . EXCEPT ^widget/)
set_target_properties(blitlens_ui PROPERTIES AUTOMOC ON)
target_compile_options(blitlens_ui PRIVATE ${BLITLENS_LIGHT_OPTIMISATION})
target_link_libraries(blitlens_ui
  PUBLIC blitlens_widgets blitlens_internals
  PRIVATE PkgConfig::Displays PkgConfig::Sdl)

set(resources ${PROJECT_SOURCE_DIR}/resources)
file(GLOB embedded CONFIGURE_DEPENDS
  ${resources}/icons/*.svg ${resources}/kernels/*.c[lu] ${resources}/templates/*.c[lu])
qt_add_resources(blitlens_ui resources PREFIX / BASE ${resources} FILES ${embedded} ${resources}/demo.mp4)
