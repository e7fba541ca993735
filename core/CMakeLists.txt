add_library(blitlens_core SHARED)
blitlens_sources(blitlens_core
  backend base cpu diagnose export filters gl image media opencl opencv pipeline timing)
blitlens_public_library(core)
target_link_libraries(blitlens_core
  PUBLIC Blitlens::opencv_core
  PRIVATE blitlens_internals GLEW::GLEW OpenGL::OpenGL OpenGL::EGL OpenGL::GLX OpenCL::OpenCL
          Blitlens::opencv_imgproc PkgConfig::FFmpeg ${CMAKE_DL_LIBS})
target_compile_definitions(blitlens_core PRIVATE GLEW_NO_GLU)

# So that loops with square roots and comparisons are vectorised.
set_source_files_properties(cpu/convert.cpp cpu/to_yuv.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math;${BLITLENS_PIXEL_OPTIMISATION}")

if(BLITLENS_PIXEL_OPTIMISATION)
  set_source_files_properties(cpu/counter.cpp cpu/recolour.cpp cpu/resample.cpp image/image.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS ${BLITLENS_PIXEL_OPTIMISATION})
endif()

if(BLITLENS_HAS_CUDA)
  blitlens_sources(blitlens_core api cuda EXCEPT absent)
  target_sources(blitlens_core PRIVATE cuda/kernels.cu cuda/margins.cu)
  target_include_directories(blitlens_core SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
else()
  blitlens_sources(blitlens_core api EXCEPT "cuda_(calls|gl|runner)")
  target_sources(blitlens_core PRIVATE cuda/absent.cpp cuda/refusals.cpp)
endif()

include(../cmake/Routes.cmake)
blitlens_declare_routes(blitlens_core)

include(../cmake/Formulas.cmake)
blitlens_list_formulas(blitlens_core formulas)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(kernels ${here}/filters/kernels)
set(filters tone.h saturation.h recolour.h convert.h lines.h separable.h patch.h edges.h median.h
            bilateral.h histogram.h resample.h to_yuv.h place.h)
list(TRANSFORM filters PREPEND ${kernels}/)
blitlens_embed_text(blitlens_core opencl_kernels
  ${here}/opencl/prelude.cl ${kernels}/ptx.h ${kernels}/parameters.h ${kernels}/output_parameters.h
  ${kernels}/pixels.h ${here}/opencl/target.cl ${filters} ${formulas} ${kernels}/formula.h
  ${here}/opencl/kernels.cl)
blitlens_embed_text(blitlens_core opencl_margins
  ${here}/opencl/prelude.cl ${kernels}/margin_parameters.h ${kernels}/margins.h ${here}/opencl/margins.cl)
set(shaders ${PROJECT_SOURCE_DIR}/resources/shaders)
blitlens_embed_text(blitlens_core present_vertex ${shaders}/present.vert)
blitlens_embed_text(blitlens_core unpack_vertex ${shaders}/unpack.vert)
foreach(part common magnified reduced slightly_reduced unpack unscaled values)
  blitlens_embed_text(blitlens_core ${part}_fragment ${shaders}/${part}.frag)
endforeach()
