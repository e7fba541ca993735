# blitlens_find_opencv(MODULE...)
#
# Defines Blitlens::opencv_MODULE. Debian ships OpenCV's own CMake package only with every module,
# some 200 packages.
function(blitlens_find_opencv)
  find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
  foreach(module IN LISTS ARGN)
    string(TOUPPER OPENCV_${module}_LIBRARY library)
    find_library(${library} opencv_${module} REQUIRED)
    if(NOT TARGET Blitlens::opencv_${module})
      add_library(Blitlens::opencv_${module} UNKNOWN IMPORTED GLOBAL)
      set_target_properties(Blitlens::opencv_${module} PROPERTIES
        IMPORTED_LOCATION ${${library}} INTERFACE_INCLUDE_DIRECTORIES ${OPENCV_INCLUDE_DIR})
    endif()
  endforeach()
endfunction()
