set(python ${Python_EXECUTABLE})
if(BLITLENS_SANITIZE MATCHES address)
  # The interpreter is not built with AddressSanitizer, whose runtime has to be loaded first.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so
    OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(python ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/sanitized-python)
  configure_file(sanitized/python.in ${python} @ONLY)
endif()

add_test(NAME python WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND env -u WAYLAND_DISPLAY xvfb-run -a -s "-screen 0 1920x1080x24 -noreset" ${python} -m pytest -ra)
set_property(TEST python PROPERTY ENVIRONMENT_MODIFICATION
  PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY}
  PYTHONPATH=set:${PROJECT_BINARY_DIR}/python)
