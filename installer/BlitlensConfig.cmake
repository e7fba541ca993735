# find_package(Blitlens) gives Blitlens::core, and with COMPONENTS widgets also Blitlens::widgets.

include(CMakeFindDependencyMacro)
include(${CMAKE_CURRENT_LIST_DIR}/BlitlensOpenCV.cmake)
blitlens_find_opencv(core)
include(${CMAKE_CURRENT_LIST_DIR}/Blitlens-core.cmake)
set(Blitlens_core_FOUND TRUE)

if(widgets IN_LIST Blitlens_FIND_COMPONENTS AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/Blitlens-widgets.cmake)
  find_dependency(Qt6 6.4 COMPONENTS Widgets OpenGLWidgets)
  include(${CMAKE_CURRENT_LIST_DIR}/Blitlens-widgets.cmake)
  set(Blitlens_widgets_FOUND TRUE)
endif()

foreach(Blitlens_component IN LISTS Blitlens_FIND_COMPONENTS)
  if(Blitlens_FIND_REQUIRED_${Blitlens_component} AND NOT Blitlens_${Blitlens_component}_FOUND)
    set(Blitlens_FOUND FALSE)
    set(Blitlens_NOT_FOUND_MESSAGE "This Blitlens has no component ${Blitlens_component}.")
  endif()
endforeach()
