# docs/installing.md lists these minimum versions.
set(oldest_GNU 12)
set(oldest_Clang 16)
if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${oldest_${CMAKE_CXX_COMPILER_ID}}")
  message(FATAL_ERROR "${CMAKE_CXX_COMPILER} is version ${CMAKE_CXX_COMPILER_VERSION}. "
    "Blitlens needs the C++20 of GCC ${oldest_GNU} or Clang ${oldest_Clang}.")
endif()

find_package(Threads REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(GLEW REQUIRED)
find_package(OpenCL REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET # FFmpeg 5.1 or later
  libavformat>=59.27 libavcodec>=59.37 libavutil>=57.28 libavfilter>=8.44 libswscale>=6.7
  libswresample>=4.7)

pkg_check_modules(Stills REQUIRED IMPORTED_TARGET libtiff-4>=4.5 libheif>=1.15 libjpeg)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy>=1.0.3)
pkg_check_modules(Lcms REQUIRED IMPORTED_TARGET lcms2>=2.14)

include(cmake/BlitlensOpenCV.cmake)
blitlens_find_opencv(core imgproc)
if(NOT BLITLENS_OPENCV_VERSION)
  message(FATAL_ERROR "OpenCV's core and imgproc modules were not found.")
elseif(BLITLENS_OPENCV_VERSION VERSION_LESS 4.6)
  message(FATAL_ERROR "OpenCV ${BLITLENS_OPENCV_VERSION} was found, and 4.6 or later is needed.")
endif()

if(BLITLENS_WIDGETS)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets OpenGLWidgets)
endif()
if(BLITLENS_VIEWER)
  find_package(CLI11 2.1 REQUIRED)
  pkg_check_modules(Displays REQUIRED IMPORTED_TARGET xcb wayland-client)
  pkg_check_modules(Sdl REQUIRED IMPORTED_TARGET sdl2>=2.26)
endif()
