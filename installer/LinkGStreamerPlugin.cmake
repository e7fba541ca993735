# CPack runs this on the files of each package. The .deb has its libraries in /usr/lib, and Debian's
# GStreamer searches only a folder such as /usr/lib/x86_64-linux-gnu/gstreamer-1.0, so the plugin
# gets a link there.
set(link ${CPACK_TEMPORARY_DIRECTORY}${CPACK_GSTREAMER_PLUGINS}/libgstblitlens.so)
if(CPACK_GENERATOR STREQUAL "DEB" AND NOT EXISTS ${link})
  file(RELATIVE_PATH plugin ${CPACK_GSTREAMER_PLUGINS} /usr/${CPACK_BLITLENS_PLUGIN})
  file(MAKE_DIRECTORY ${CPACK_TEMPORARY_DIRECTORY}${CPACK_GSTREAMER_PLUGINS})
  file(CREATE_LINK ${plugin} ${link} SYMBOLIC)
endif()
