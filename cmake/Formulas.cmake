# blitlens_list_formulas(TARGET TEXTS)
#
# core/filters/formulas/NAME.h defines NAME_level. This numbers them in "listed/formula_numbers.hpp",
# and defines formula_level, which goes by that number, in "listed/formulas.h". TEXTS becomes the
# files that OpenCL, which includes nothing, needs in the latter's place.
function(blitlens_list_formulas target texts)
  file(GLOB files CONFIGURE_DEPENDS filters/formulas/*.h)
  set(names "")
  set(includes "")
  set(cases "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    list(LENGTH names number)
    list(APPEND names ${name})
    string(APPEND includes "#include \"core/filters/formulas/${name}.h\"\n")
    string(APPEND cases "    case ${number}: return ${name}_level(here, channel, values);\n")
  endforeach()
  list(JOIN names ", " names)

  blitlens_generate(${target} listed/formula_numbers.hpp "#pragma once
namespace blitlens::formulas {
enum { ${names}, count };
}
")
  blitlens_generate(${target} listed/formulas.h "#ifdef __cplusplus
${includes}#endif
DEVICE float formula_level(int number, Place here, int channel, const float* values) {
  switch (number) {
${cases}  }
  return 0.0f;
}
")
  set(${texts} ${files} ${CMAKE_CURRENT_BINARY_DIR}/generated/listed/formulas.h PARENT_SCOPE)
endfunction()
