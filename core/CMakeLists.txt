add_library(blitlens_core SHARED)
blitlens_sources(blitlens_core
  audio backends/common backends/cpu backends/gl backends/opencl backends/opencv base compare doctor export
  filters gl image media playback process race render source timing)
blitlens_public_library(core)
target_link_libraries(blitlens_core
  PUBLIC Blitlens::opencv_core
  PRIVATE blitlens_internals GLEW::GLEW OpenGL::OpenGL OpenGL::EGL OpenGL::GLX OpenCL::OpenCL
          Blitlens::opencv_imgproc PkgConfig::FFmpeg PkgConfig::Lcms PkgConfig::Stills
          PkgConfig::Highway ${CMAKE_DL_LIBS})
target_compile_definitions(blitlens_core PRIVATE GLEW_NO_GLU)

# These are compiled separately from their callers, so that the fault tests can interpose their
# `check` functions.
set_source_files_properties(backends/cuda/runtime/api.cpp backends/opencl/runtime/api.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# These flags let the compiler vectorise loops with square roots and comparisons. The kernels have
# pragmas for GPU compilers, and GCC 12 cannot turn that warning off in the source.
set(kernel_options -fno-math-errno -fno-trapping-math -Wno-unknown-pragmas)
set_source_files_properties(backends/cpu/float_kernels.cpp backends/cpu/tensor_copy.cpp PROPERTIES
  SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS "${kernel_options};${BLITLENS_PIXEL_OPTIMISATION}")

# Highway's code is too slow to use unless it is optimised, so every build type does that.
set_source_files_properties(backends/cpu/simd/row_kernels.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON
  COMPILE_OPTIONS "${kernel_options};-O3;${BLITLENS_PIXEL_OPTIMISATION}")

if(BLITLENS_PIXEL_OPTIMISATION)
  set_source_files_properties(backends/cpu/reduction.cpp backends/cpu/point_op.cpp
    image/image.cpp
    PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS ${BLITLENS_PIXEL_OPTIMISATION})
endif()

if(BLITLENS_HAS_CUDA)
  blitlens_sources(blitlens_core api backends/cuda EXCEPT absent)
  target_sources(blitlens_core PRIVATE backends/cuda/kernels.cu backends/cuda/float_kernels.cu
    backends/cuda/tensor_copy.cu backends/cuda/user_kernels/margins.cu)
  target_include_directories(blitlens_core SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
else()
  blitlens_sources(blitlens_core api EXCEPT "cuda_(calls|gl)")
  target_sources(blitlens_core PRIVATE backends/cuda/absent.cpp backends/cuda/runtime/refusals.cpp)
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(kernels ${here}/filters/kernels)
set(opencl ${here}/backends/opencl)
set(opencl_common ${opencl}/prelude.cl ${kernels}/ptx.h ${kernels}/parameters.h
  ${kernels}/output_parameters.h ${kernels}/rows.h ${opencl}/parameter_macros.cl)
set(filters saturation.h point_op.h convert.h packed.h lines.h separable.h patch.h edges.h
  median_network.h median.h bilateral.h histogram.h pixel_context.h stencils.h stencil_tile.h)
list(TRANSFORM filters PREPEND ${kernels}/)
blitlens_embed_text(blitlens_core opencl_kernels
  ${opencl_common} ${kernels}/pixels.h ${opencl}/target.cl ${filters} ${opencl}/kernels.cl)
set(filters float/point_op.h float/ictcp.h float/convert.h float/to_planes.h float/resample.h
  float/pixel_context.h stencils.h float/neighbourhood.h float/display_table.h float/display.h
  float/deinterlace.h float/per_item.h float/separable.h float/narrow_blur.h median_network.h
  float/median.h float/measure.h float/reduce.h float/metrics.h float/scopes.h float/analyses.h
  float/entry.h)
list(TRANSFORM filters PREPEND ${kernels}/)
blitlens_embed_text(blitlens_core opencl_float_kernels
  ${opencl_common} ${kernels}/float/parameters.h ${kernels}/float/pixel.h ${opencl}/float_target.cl
  ${filters} ${opencl}/float_kernels.cl)
blitlens_embed_text(blitlens_core opencl_margins
  ${opencl}/prelude.cl ${kernels}/margin_parameters.h ${kernels}/margins.h ${opencl}/user_kernels/margins.cl)
set(glsl ${here}/backends/gl/shaders)
set(gl_kernels ${kernels}/parameters.h ${kernels}/output_parameters.h ${kernels}/float/parameters.h
  ${kernels}/rows.h)
set(gl_shaders ${glsl}/memory.glsl ${glsl}/separable.glsl)
blitlens_embed_text(blitlens_core gl_prelude ${glsl}/prelude.glsl)
blitlens_embed_text(blitlens_core gl_rgba8_kernels
  ${gl_kernels} ${kernels}/pixels.h ${kernels}/saturation.h ${kernels}/convert.h)
blitlens_embed_text(blitlens_core gl_rgba8_shaders ${gl_shaders} ${glsl}/rgba8.glsl)
set(filters float/pixel.h float/point_op.h float/ictcp.h float/convert.h float/to_planes.h
  float/resample.h float/pixel_context.h stencils.h float/neighbourhood.h float/deinterlace.h
  float/per_item.h median_network.h float/reduce.h float/metrics.h float/scopes.h float/analyses.h)
list(TRANSFORM filters PREPEND ${kernels}/)
blitlens_embed_text(blitlens_core gl_float_kernels ${gl_kernels} ${filters})
blitlens_embed_text(blitlens_core gl_float_shaders ${gl_shaders} ${glsl}/floats.glsl)
set(shaders ${PROJECT_SOURCE_DIR}/resources/shaders)
blitlens_embed_text(blitlens_core present_vertex ${shaders}/present.vert)
blitlens_embed_text(blitlens_core present_compute ${shaders}/present.comp)
blitlens_embed_text(blitlens_core display_fragment
  ${kernels}/float/display_table.h ${shaders}/texels.glsl ${shaders}/display_prelude.glsl
  ${kernels}/float/display.h ${shaders}/display.frag)
blitlens_embed_text(blitlens_core values_fragment ${shaders}/texels.glsl ${shaders}/values.frag)
foreach(part aligned common magnified reduced slightly_reduced ssim unscaled)
  blitlens_embed_text(blitlens_core ${part}_fragment ${shaders}/${part}.frag)
endforeach()
blitlens_embed_text(blitlens_core mask_fragment ${shaders}/texels.glsl ${shaders}/mask.frag)
blitlens_embed_text(blitlens_core sprite_vertex ${shaders}/sprite.vert)
blitlens_embed_text(blitlens_core sprite_fragment ${shaders}/sprite.frag)
