include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Blitlens)
foreach(name core widgets)
  if(TARGET blitlens_${name})
    set_target_properties(blitlens_${name} PROPERTIES INSTALL_RPATH $ORIGIN)
    install(TARGETS blitlens_${name} EXPORT ${name} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT ${name} NAMESPACE Blitlens:: FILE Blitlens-${name}.cmake DESTINATION ${config_folder})
  endif()
endforeach()
if(TARGET gstblitlens)
  set_target_properties(gstblitlens PROPERTIES INSTALL_RPATH $ORIGIN/..)
  install(TARGETS gstblitlens LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/gstreamer-1.0)
endif()
install(DIRECTORY ../include/blitlens TYPE INCLUDE)
# No release breaks a program that was written for an earlier one.
write_basic_package_version_file(BlitlensConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
configure_file(BlitlensConfig.cmake.in BlitlensConfig.cmake @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/BlitlensConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/BlitlensConfigVersion.cmake
  ../cmake/BlitlensOpenCV.cmake DESTINATION ${config_folder})

if(NOT BLITLENS_VIEWER)
  return()
endif()

# A relative RPATH lets the tarball run wherever it is unpacked.
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(blitlens PROPERTIES INSTALL_RPATH $ORIGIN/${libraries})
install(TARGETS blitlens)

# Builds what is installed, and nothing else.
add_custom_target(blitlens_installed)
add_dependencies(blitlens_installed blitlens)
if(TARGET gstblitlens)
  add_dependencies(blitlens_installed gstblitlens)
endif()

set(id org.blitlens.Blitlens)
set(data ${CMAKE_INSTALL_DATADIR})
set(manual ${data}/doc/blitlens)
install(FILES ${id}.desktop DESTINATION ${data}/applications)
install(FILES ${id}.metainfo.xml DESTINATION ${data}/metainfo)
install(FILES ../resources/icons/blitlens.svg DESTINATION ${data}/icons/hicolor/scalable/apps RENAME ${id}.svg)
install(FILES blitlens.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES blitlens.bash DESTINATION ${data}/bash-completion/completions RENAME blitlens)
install(FILES ../LICENSE DESTINATION ${manual} RENAME copyright)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md DESTINATION ${manual})
install(DIRECTORY ../docs ../examples DESTINATION ${manual})
install(DIRECTORY ../resources/kernels DESTINATION ${manual}/resources)

if(PROJECT_IS_TOP_LEVEL)
  include(Packages.cmake)
endif()
