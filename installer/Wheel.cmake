# What pip installs beside the Python sources; see pyproject.toml. The package has its own bin/ and
# lib/, so the library finds the viewer as it does in any other installation.
set_target_properties(blitlens_python PROPERTIES INSTALL_RPATH $ORIGIN/lib)
install(TARGETS blitlens_python LIBRARY DESTINATION blitlens)

foreach(library blitlens_core blitlens_widgets)
  if(TARGET ${library})
    # A wheel cannot hold symbolic links, so each library's file has the name that it is loaded by.
    get_target_property(loaded_version ${library} SOVERSION)
    set_target_properties(${library} PROPERTIES VERSION ${loaded_version} INSTALL_RPATH $ORIGIN)
    install(TARGETS ${library} LIBRARY DESTINATION blitlens/lib NAMELINK_SKIP)
  endif()
endforeach()

if(BLITLENS_VIEWER)
  set_target_properties(blitlens PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
  install(TARGETS blitlens RUNTIME DESTINATION blitlens/bin)
endif()
install(FILES installer/_blitlens_command.py DESTINATION .)
