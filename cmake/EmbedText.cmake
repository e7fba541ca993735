# blitlens_embed_text(TARGET NAME FILE...)
#
# Joins the files into the string blitlens::embedded::NAME, which TARGET finds in
# "embedded/NAME.hpp".
function(blitlens_embed_text target name)
  set(text "")
  foreach(file IN LISTS ARGN)
    file(READ ${file} part)
    string(APPEND text "${part}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  set(header "#pragma once
namespace blitlens::embedded {
inline constexpr const char* ${name} = R\"embedded(${text})embedded\";
}
")
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(CONFIGURE OUTPUT ${folder}/embedded/${name}.hpp @ONLY CONTENT "@header@")
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
