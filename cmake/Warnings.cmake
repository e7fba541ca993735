add_library(blitlens_warnings INTERFACE)

set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wno-sign-conversion -Wshadow -Wold-style-cast
  -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough
  # Designated initialisers leave fields at their defaults on purpose.
  -Wno-missing-field-initializers)
target_compile_options(blitlens_warnings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${warnings}>")

if(BLITLENS_WERROR)
  target_compile_options(blitlens_warnings INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
endif()
