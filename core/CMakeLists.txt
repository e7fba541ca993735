add_library(blitlens_core SHARED
  backend/kernel_compiler.cpp
  backend/pass.cpp
  base/nearest_name.cpp
  base/text_file.cpp
  cpu/backend.cpp
  cpu/convert.cpp
  cpu/counter.cpp
  cpu/recolour.cpp
  cpu/renderer.cpp
  cpu/resample.cpp
  cpu/route_pbo.cpp
  cpu/route_upload.cpp
  cpu/to_yuv.cpp
  cuda/refusals.cpp
  diagnose/bottleneck.cpp
  diagnose/doctor.cpp
  diagnose/json.cpp
  diagnose/race.cpp
  diagnose/race_csv.cpp
  diagnose/race_json.cpp
  diagnose/race_text.cpp
  diagnose/stopwatch.cpp
  diagnose/sweep.cpp
  diagnose/system.cpp
  diagnose/verification.cpp
  export/blocking_feed.cpp
  export/darkroom.cpp
  export/door.cpp
  export/encoder.cpp
  export/encoder_thread.cpp
  export/encoding.cpp
  export/exporter.cpp
  export/frame_writer.cpp
  export/muxer.cpp
  export/numbered_name.cpp
  export/pending_files.cpp
  export/soundtrack.cpp
  export/splices.cpp
  export/stream_shape.cpp
  filters/catalogue.cpp
  filters/conversion.cpp
  filters/filter.cpp
  filters/kernel_file.cpp
  filters/operations.cpp
  filters/parameter.cpp
  filters/preset.cpp
  filters/recolour.cpp
  filters/resampling.cpp
  filters/spec.cpp
  filters/tone_map.cpp
  gl/context.cpp
  gl/egl_image.cpp
  gl/fence.cpp
  gl/foreign.cpp
  gl/framebuffer.cpp
  gl/headless_context.cpp
  gl/native_context.cpp
  gl/pixel_buffer.cpp
  gl/presenter.cpp
  gl/program.cpp
  gl/query_span.cpp
  gl/texture.cpp
  gl/texture_upload.cpp
  gl/unpacker.cpp
  image/colour.cpp
  image/format.cpp
  image/histogram.cpp
  image/image.cpp
  image/test_pattern.cpp
  image/view.cpp
  image/viewing.cpp
  media/container.cpp
  media/decoder.cpp
  media/demuxer.cpp
  media/ffmpeg.cpp
  media/frame_cache.cpp
  media/frame_clock.cpp
  media/frame_copier.cpp
  media/frame_import.cpp
  media/frame_index.cpp
  media/frame_pool.cpp
  media/frame_reader.cpp
  media/indexer.cpp
  media/input.cpp
  media/input_files.cpp
  media/media_info.cpp
  media/nal_units.cpp
  media/packet_scan.cpp
  media/plain_frames.cpp
  media/repacker.cpp
  media/sequence.cpp
  media/tags.cpp
  opencl/api.cpp
  opencl/backend.cpp
  opencl/device.cpp
  opencl/gl_interop.cpp
  opencl/inlets.cpp
  opencl/memory.cpp
  opencl/program.cpp
  opencl/queue.cpp
  opencl/refusals.cpp
  opencl/renderer.cpp
  opencl/route_mapped.cpp
  opencl/route_pageable.cpp
  opencl/route_pbo.cpp
  opencl/route_pinned.cpp
  opencl/route_svm.cpp
  opencl/route_texture.cpp
  opencl/services.cpp
  opencl/sharing_lane.cpp
  opencl/user_program.cpp
  opencv/backend.cpp
  opencv/converter.cpp
  opencv/inlet.cpp
  opencv/renderer.cpp
  opencv/route_umat.cpp
  pipeline/caption.cpp
  pipeline/decoder_choice.cpp
  pipeline/feed.cpp
  pipeline/feed_decoder.cpp
  pipeline/frame_queue.cpp
  pipeline/kernel_builds.cpp
  pipeline/pacer.cpp
  pipeline/pipeline.cpp
  pipeline/pixel_probe.cpp
  pipeline/planner.cpp
  pipeline/playback.cpp
  pipeline/player.cpp
  pipeline/prober.cpp
  pipeline/projector.cpp
  pipeline/relay.cpp
  pipeline/strategy.cpp
  pipeline/swapchain.cpp
  timing/journey.cpp
  timing/link.cpp
  timing/recorder.cpp
  timing/statistics.cpp
  timing/trace.cpp
  timing/units.cpp
)
blitlens_public_library(core)
target_link_libraries(blitlens_core
  PUBLIC Blitlens::opencv_core
  PRIVATE blitlens_internals GLEW::GLEW OpenGL::OpenGL OpenGL::EGL OpenGL::GLX OpenCL::OpenCL
          Blitlens::opencv_imgproc PkgConfig::FFmpeg ${CMAKE_DL_LIBS})
target_compile_definitions(blitlens_core PRIVATE GLEW_NO_GLU)
add_subdirectory(api)

# So that loops with square roots and comparisons are vectorised.
set_source_files_properties(cpu/convert.cpp cpu/to_yuv.cpp PROPERTIES
  COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")

if(BLITLENS_HAS_CUDA)
  set(cuda_sources
    cuda/backend.cpp
    cuda/bridge.cpp
    cuda/counter.cpp
    cuda/device.cpp
    cuda/driver.cpp
    cuda/exportable_memory.cpp
    cuda/ffmpeg_device.cpp
    cuda/gl_interop.cpp
    cuda/inlets.cpp
    cuda/nvdec.cpp
    cuda/nvrtc.cpp
    cuda/nvtx.cpp
    cuda/renderer.cpp
    cuda/route_eglimage.cpp
    cuda/route_external.cpp
    cuda/route_pageable.cpp
    cuda/route_pbo.cpp
    cuda/route_pinned.cpp
    cuda/route_texture.cpp
    cuda/services.cpp
    cuda/stream.cpp
    cuda/user_module.cpp
  )
  target_sources(blitlens_core PRIVATE ${cuda_sources} cuda/kernels.cu)
  target_include_directories(blitlens_core SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
else()
  target_sources(blitlens_core PRIVATE cuda/absent.cpp)
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(kernels ${here}/filters/kernels)
set(filters tone.h saturation.h recolour.h convert.h lines.h separable.h patch.h edges.h median.h
            bilateral.h histogram.h resample.h to_yuv.h)
list(TRANSFORM filters PREPEND ${kernels}/)
blitlens_embed_text(blitlens_core opencl_kernels
  ${here}/opencl/prelude.cl ${kernels}/parameters.h ${kernels}/output_parameters.h
  ${kernels}/pixels.h ${here}/opencl/target.cl ${filters} ${here}/opencl/kernels.cl)
set(shaders ${PROJECT_SOURCE_DIR}/resources/shaders)
blitlens_embed_text(blitlens_core present_vertex ${shaders}/present.vert)
blitlens_embed_text(blitlens_core unpack_vertex ${shaders}/unpack.vert)
foreach(part common magnified reduced slightly_reduced unpack unscaled values)
  blitlens_embed_text(blitlens_core ${part}_fragment ${shaders}/${part}.frag)
endforeach()
