#include "core/race/stopwatch.hpp"

#include <future>

#include "core/gl/context.hpp"
#include "core/gl/framebuffer.hpp"
#include "core/gl/presenter.hpp"
#include "core/source/blocking_source.hpp"

namespace blitlens {
namespace {

constexpr Size playback_target{1920, 1080};

}  // namespace

Duration time_frame(Pipeline& pipeline, const Frame& frame) {
  const auto start = Clock::now();
  pipeline.render(frame);
  gl::finish();
  const Duration taken = Clock::now() - start;
  pipeline.finish();
  return taken;
}

SharedIndex index_with_timeout(const Input& file) {
  std::stop_source timeout;
  std::future<SharedIndex> index =
      std::async(std::launch::async, [&] { return index_by_scanning(file, timeout.get_token()); });
  index.wait_for(std::chrono::seconds(3));
  timeout.request_stop();
  return index.get();
}

PlaybackResult time_playback(Pipeline& pipeline, const PlaybackRun& run, Recorder& draws,
                             const std::function<void()>& between_frames) {
  const gl::Texture screen(playback_target);
  const gl::Framebuffer target(screen);
  gl::Presenter presenter;
  std::int64_t drawn = 0;
  const auto draw_if_new = [&] {
    if (!pipeline.swapchain().has_new()) {
      return;
    }
    pipeline.swapchain().show([&](const Swapchain::Shown& showing) {
      presenter.draw({showing.texture,
                      showing.original,
                      showing.metadata.presentation,
                      playback_target,
                      {},
                      1,
                      showing.metadata.result,
                      showing.metadata.unfiltered},
                     showing.metadata.generation, draws);
      ++drawn;
    });
    draws.collect();
  };

  // Show any frame that was submitted earlier, so that it is not counted.
  pipeline.publish_by(never);
  pipeline.swapchain().show([](const Swapchain::Shown& /*showing*/) {});

  BlockingSource file_source(
      run.file, pipeline.decoder_options(run.decoder),
      {.order = {.wants_max_throughput = true,
                 .neighbours = Neighbours::needed_for(run.needs_previous, Deinterlace::off)},
       .cache_bytes = run.cache_bytes,
       .index = run.index,
       .fills_cache = false});
  Frame last;
  const auto play = [&](std::int64_t frames) {
    drawn = 0;
    for (std::int64_t i = 0; i < frames; ++i) {
      last = file_source.take();
      pipeline.submit(last);
      draw_if_new();
      if (between_frames) {
        between_frames();
      }
    }
    pipeline.publish_by(never);
    draw_if_new();
    gl::finish();
    if (drawn != frames) {
      throw Error("only {} of {} frames were drawn", drawn, frames);
    }
  };
  const auto time = [&](std::int64_t frames) {
    const auto start = Clock::now();
    const ParallelReport before = file_source.source().parallel;
    play(frames);
    const SourceStatus after = file_source.source();
    const std::int64_t in_parallel = after.parallel.decoded - before.decoded;
    return PlaybackResult{Clock::now() - start, last,
                          before.frames_ahead > 0 ? std::min(frames, in_parallel) : frames,
                          after.parallel.decoders, after.parallel_failure};
  };

  play(run.warm_up_frames);
  // Parallel decoding starts only once a single decoder has fallen behind, which invalidates that
  // timing, so it is repeated. The decoders first have to open and get into step, and then deliver
  // in bursts of one segment.
  PlaybackResult played;
  FrameNumber frames_ahead = 0;
  do {
    frames_ahead = file_source.source().parallel.frames_ahead;
    play(frames_ahead / 2);
    played = time(std::max<FrameNumber>(run.timed_frames, frames_ahead));
  } while ((frames_ahead > 0) != (file_source.source().parallel.frames_ahead > 0));
  pipeline.finish();
  draws.collect();
  return played;
}

}  // namespace blitlens
