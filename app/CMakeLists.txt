add_executable(blitlens command_line.cpp doctor.cpp export.cpp info.cpp main.cpp option_values.cpp race.cpp snapshot.cpp view.cpp)
target_link_libraries(blitlens
  PRIVATE blitlens_ui blitlens_warnings CLI11::CLI11)
target_compile_options(blitlens PRIVATE ${BLITLENS_LIGHT_OPTIMISATION})
