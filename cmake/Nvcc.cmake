# Chooses nvcc and the GPUs to compile for, before CMake's CUDA language is enabled.

# Checks whether NVCC can build this project. Sets RESULT to the problem and its fix, or to nothing.
function(blitlens_check_nvcc result nvcc)
  set(${result} "" PARENT_SCOPE)
  execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE banner ERROR_VARIABLE banner RESULT_VARIABLE status)
  if(NOT status EQUAL 0 OR NOT banner MATCHES "release ([0-9]+\\.[0-9]+)")
    string(STRIP "${banner}" banner)
    set(${result} "${nvcc} does not report a CUDA release (status ${status}). Reinstall the CUDA Toolkit.\n${banner}"
      PARENT_SCOPE)
    return()
  endif()
  set(release ${CMAKE_MATCH_1})
  if(release VERSION_LESS 12.0)
    set(${result} "${nvcc} is of CUDA ${release}, which has no C++20. Install CUDA 12.0 or later." PARENT_SCOPE)
    return()
  endif()

  # The same flags and host compiler as CMake will use.
  set(flags "$ENV{CUDAFLAGS}")
  if(DEFINED CMAKE_CUDA_FLAGS)
    set(flags "${CMAKE_CUDA_FLAGS}")
  endif()
  separate_arguments(flags UNIX_COMMAND "${flags}")
  if(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    list(APPEND flags "-ccbin=$ENV{CUDAHOSTCXX}")
  elseif(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND flags "-ccbin=${CMAKE_CUDA_HOST_COMPILER}")
  endif()

  # Cache a successful trial build, because it takes seconds and the scripts configure before every
  # build.
  string(SHA1 trial "${nvcc} ${banner} ${flags}")
  if(trial STREQUAL "${BLITLENS_PASSED_NVCC_TRIAL}")
    return()
  endif()
  execute_process(
    COMMAND ${nvcc} -std=c++20 ${flags} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nvcc_trial.cu
            -o ${PROJECT_BINARY_DIR}/CMakeFiles/nvcc_trial
    OUTPUT_VARIABLE output ERROR_VARIABLE output RESULT_VARIABLE status)
  if(status EQUAL 0)
    set(BLITLENS_PASSED_NVCC_TRIAL ${trial} CACHE INTERNAL "")
    return()
  endif()
  string(REGEX MATCH "[^\n]*(error|fatal|cannot find)[^\n]*" first_error "${output}")
  if(first_error STREQUAL "")
    string(STRIP "${output}" first_error)
  endif()
  set(${result} "${nvcc}, of CUDA ${release}, cannot build a small C++20 program (status ${status}):
  ${first_error}
If it refuses the host compiler, name another in CUDAHOSTCXX, such as g++-12. Otherwise install a complete, newer toolkit."
    PARENT_SCOPE)
endfunction()

# Sets CMAKE_CUDA_COMPILER to the first nvcc that can build this project. If there is none, leaves
# that variable unchanged and sets BLITLENS_WHY_NO_NVCC. CMake's own check would stop the whole
# build instead.
function(blitlens_find_nvcc)
  if(CMAKE_CUDA_COMPILER)
    set(candidates ${CMAKE_CUDA_COMPILER})
  elseif(NOT "$ENV{CUDACXX}" STREQUAL "")
    set(candidates $ENV{CUDACXX})
  else()
    cmake_path(CONVERT "$ENV{PATH}" TO_CMAKE_PATH_LIST folders)
    if(NOT "$ENV{CUDA_PATH}" STREQUAL "")
      list(PREPEND folders $ENV{CUDA_PATH}/bin)
    endif()
    list(APPEND folders /usr/local/cuda/bin)
    set(candidates "")
    set(seen "")
    foreach(folder IN LISTS folders)
      file(REAL_PATH ${folder}/nvcc real)
      if(EXISTS ${real} AND NOT real IN_LIST seen)
        list(APPEND candidates ${folder}/nvcc)
        list(APPEND seen ${real})
      endif()
    endforeach()
  endif()

  set(why_not "")
  foreach(nvcc IN LISTS candidates)
    blitlens_check_nvcc(fault ${nvcc})
    if(fault STREQUAL "")
      set(CMAKE_CUDA_COMPILER ${nvcc} CACHE FILEPATH "")
      return()
    endif()
    string(APPEND why_not "${fault}\n")
  endforeach()
  if(NOT candidates)
    set(why_not "The CUDA Toolkit is missing (no nvcc in $CUDA_PATH, on the PATH or in /usr/local/cuda).\n")
  endif()
  set(BLITLENS_WHY_NO_NVCC "${why_not}" PARENT_SCOPE)
endfunction()

# Sets RESULT to the default for CMAKE_CUDA_ARCHITECTURES.
function(blitlens_cuda_architectures result)
  # A GPU runs code compiled for the first architecture of its major version, and newer GPUs compile
  # the PTX of the last entry. Jetson GPUs (Orin's sm_87 and Thor's sm_110) run only their own code.
  # CUDA 13 starts at sm_75.
  set(wanted 60 70 75 80 87 90 100 110 120)
  if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    list(REMOVE_ITEM wanted 87 110)
  endif()
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE listing)
  string(REGEX MATCHALL "[0-9]+" known "${listing}")
  set(architectures "")
  foreach(number IN LISTS wanted)
    if(number IN_LIST known)
      list(APPEND architectures ${number}-real)
    endif()
  endforeach()
  string(REGEX REPLACE "-real$" "" architectures "${architectures}")
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()
