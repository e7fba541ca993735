# The include path and libraries that Blitlens's own targets need in order to use the private
# headers.
add_library(blitlens_internals INTERFACE)
target_include_directories(blitlens_internals INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(blitlens_internals
  INTERFACE blitlens_warnings fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(blitlens_internals INTERFACE BLITLENS_VERSION="${PROJECT_VERSION}")

# blitlens_public_library(NAME)
#
# Makes the shared library blitlens_NAME known as Blitlens::NAME. Its users see only include/.
function(blitlens_public_library name)
  set(target blitlens_${name})
  add_library(Blitlens::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME blitlens-${name} EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  # Hide the symbols of the static CUDA runtime, so that they do not clash with a user program's
  # copy.
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  set(symbols ${PROJECT_BINARY_DIR}/symbols.map)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/symbols.map.in ${symbols} @ONLY)
  target_link_options(${target} PRIVATE LINKER:--version-script=${symbols})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${symbols})
  if(NOT BLITLENS_SANITIZE) # a sanitizer's runtime is linked into the program instead
    target_link_options(${target} PRIVATE LINKER:--no-undefined)
  endif()
endfunction()
