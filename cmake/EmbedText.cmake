# blitlens_generate(TARGET HEADER TEXT)
#
# Writes a header that TARGET includes by that name, unless it holds the text already.
function(blitlens_generate target header text)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(CONFIGURE OUTPUT ${folder}/${header} @ONLY CONTENT "@text@")
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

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
  blitlens_generate(${target} embedded/${name}.hpp "#pragma once
namespace blitlens::embedded {
inline constexpr const char* ${name} = R\"embedded(${text})embedded\";
}
")
endfunction()
