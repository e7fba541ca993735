# blitlens_declare_routes(TARGET)
#
# core/BACKEND/route_NAME.cpp defines BACKEND::open_NAME_lane. This declares them all for the table
# of strategies, in "listed/routes.hpp". Without CUDA, each of its openers is one that refuses.
function(blitlens_declare_routes target)
  file(GLOB routes CONFIGURE_DEPENDS */route_*.cpp)
  set(declarations "")
  foreach(route IN LISTS routes)
    string(REGEX MATCH "([^/]+)/route_([^/]+)\\.cpp$" _ ${route})
    set(backend ${CMAKE_MATCH_1})
    set(opener open_${CMAKE_MATCH_2}_lane)
    if(backend STREQUAL "cuda" AND NOT BLITLENS_HAS_CUDA)
      set(declaration "LaneOpener refuse_lane; inline constexpr LaneOpener* ${opener} = refuse_lane;")
    else()
      set(declaration "LaneOpener ${opener};")
    endif()
    string(APPEND declarations "namespace blitlens::${backend} { ${declaration} }\n")
  endforeach()
  blitlens_generate(${target} listed/routes.hpp
    "#pragma once\n#include \"core/backend/lane.hpp\"\n${declarations}")
endfunction()
