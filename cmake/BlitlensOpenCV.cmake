# blitlens_find_opencv(MODULE...)
#
# Defines the target Blitlens::opencv_MODULE for each module. Sets BLITLENS_OPENCV_VERSION to the
# version, such as 4.6, or to nothing if a module is missing. OpenCV's own CMake package is not
# used, because Debian ships it only together with every module, which pulls in some 200 packages.
function(blitlens_find_opencv)
  set(BLITLENS_OPENCV_VERSION "" PARENT_SCOPE)
  find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp HINTS ${OpenCV_INCLUDE_DIRS} PATH_SUFFIXES opencv5 opencv4)
  foreach(module IN LISTS ARGN)
    string(TOUPPER OPENCV_${module}_LIBRARY library)
    find_library(${library} opencv_${module} HINTS ${OpenCV_INSTALL_PATH} PATH_SUFFIXES lib)
    if(NOT OPENCV_INCLUDE_DIR OR NOT ${library})
      return()
    endif()
    if(NOT TARGET Blitlens::opencv_${module})
      add_library(Blitlens::opencv_${module} UNKNOWN IMPORTED GLOBAL)
      set_target_properties(Blitlens::opencv_${module} PROPERTIES
        IMPORTED_LOCATION ${${library}} INTERFACE_INCLUDE_DIRECTORIES ${OPENCV_INCLUDE_DIR})
    endif()
  endforeach()
  file(STRINGS ${OPENCV_INCLUDE_DIR}/opencv2/core/version.hpp lines REGEX "^#define CV_VERSION_M(AJ|IN)OR ")
  string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
  list(JOIN numbers . version)
  set(BLITLENS_OPENCV_VERSION ${version} PARENT_SCOPE)
endfunction()
