# With BLITLENS_PRECOMPILE, library headers are parsed once for each large target. That halves the
# time of Clang and clang-tidy, gains GCC little, and hides a missing include.
if(NOT BLITLENS_PRECOMPILE)
  return()
endif()

set(common algorithm array chrono cmath condition_variable deque filesystem fstream functional map
  memory mutex optional ranges regex set span sstream string thread variant vector
  fmt/format.h nlohmann/json.hpp opencv2/core.hpp)

function(blitlens_precompile target)
  if(TARGET ${target})
    foreach(header IN LISTS common ARGN)
      target_precompile_headers(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
    endforeach()
  endif()
endfunction()

blitlens_precompile(blitlens_core)
blitlens_precompile(blitlens_ui QtWidgets QOpenGLWidget)
blitlens_precompile(blitlens-tests gmock/gmock.h)
