add_executable(blitlens)
blitlens_sources(blitlens .)
target_link_libraries(blitlens
  PRIVATE blitlens_ui blitlens_warnings CLI11::CLI11)
target_compile_options(blitlens PRIVATE ${BLITLENS_LIGHT_OPTIMISATION})
