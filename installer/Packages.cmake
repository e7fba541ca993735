set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME blitlens)
set(CPACK_PACKAGE_CONTACT "The Blitlens authors")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME blitlens-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION
"Blitlens plays video through CUDA, OpenCL or CPU filters into an OpenGL texture,
times each transfer strategy, and exports the result. It comes with a C++ library
and a GStreamer plugin, which offer the same to other programs.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# These plugins are loaded at run time, so dpkg-shlibdeps cannot find them. The NVIDIA driver is
# also loaded at run time, but is optional.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS
  "qt6-qpa-plugins" "qt6-svg-plugins | libqt6svg6 (<< 6.7)"
  "libheif-plugin-libde265 | libheif1 (<< 1.16)"
  "libheif-plugin-dav1d | libheif-plugin-aomdec | libheif1 (<< 1.16)")
# libavdevice is loaded when a camera is opened, and has libavformat's major version.
string(REGEX MATCH "^[0-9]+" avdevice_major "${FFmpeg_libavformat_VERSION}")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS
  qt6-wayland fonts-dejavu-core libgl1-mesa-dri libegl-mesa0 libavdevice${avdevice_major})
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS
  opencl-icd mesa-opencl-icd intel-opencl-icd libopencv-core-dev qt6-base-dev libqt6opengl6-dev
  gstreamer1.0-tools gstreamer1.0-plugins-bad)

if(TARGET gstblitlens)
  pkg_get_variable(CPACK_GSTREAMER_PLUGINS gstreamer-1.0 pluginsdir)
  set(CPACK_BLITLENS_PLUGIN ${CMAKE_INSTALL_LIBDIR}/gstreamer-1.0/libgstblitlens.so)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/LinkGStreamerPlugin.cmake)
endif()

include(CPack)
