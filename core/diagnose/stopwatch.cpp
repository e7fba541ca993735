#include "core/diagnose/stopwatch.hpp"

#include <future>

#include "core/export/blocking_feed.hpp"
#include "core/gl/context.hpp"
#include "core/gl/framebuffer.hpp"
#include "core/gl/presenter.hpp"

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

SharedIndex index_in_passing(const Input& file) {
  std::stop_source patience;
  std::future<SharedIndex> index =
      std::async(std::launch::async, [&] { return index_by_scanning(file, patience.get_token()); });
  index.wait_for(std::chrono::seconds(3));
  patience.request_stop();
  return index.get();
}

Played time_playback(Pipeline& pipeline, const Stretch& stretch, Recorder& draws,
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
      presenter.draw(
          {showing.texture, showing.original, showing.caption.presentation, playback_target},
          showing.caption.configuration, draws);
      ++drawn;
    });
    draws.collect();
  };

  // A frame that was submitted before is none of these.
  pipeline.publish_by(never);
  pipeline.swapchain().show([](const Swapchain::Shown& /*showing*/) {});

  BlockingFeed feed(stretch.file, pipeline.decoder_options(stretch.decoder),
                    {.course = {.looks_back = stretch.looks_back, .is_hurried = true},
                     .cache_bytes = stretch.cache_bytes,
                     .index = stretch.index,
                     .fills_cache = false});
  Frame last;
  const auto play = [&](std::int64_t frames) {
    drawn = 0;
    for (std::int64_t i = 0; i < frames; ++i) {
      last = feed.take();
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
    const RelayReport before = feed.source().relay;
    play(frames);
    const Source after = feed.source();
    const std::int64_t relayed = after.relay.decoded - before.decoded;
    return Played{Clock::now() - start, last, before.reach > 0 ? std::min(frames, relayed) : frames,
                  after.relay.decoders, after.relay_failure};
  };

  play(stretch.warm_up_frames);
  // Several decoders take over only once one has fallen behind, which spoils that timing. They have
  // to open and get into step, and then deliver in bursts, a leg at a time.
  Played played;
  FrameNumber reach = 0;
  do {
    reach = feed.source().relay.reach;
    play(reach / 2);
    played = time(std::max<FrameNumber>(stretch.timed_frames, reach));
  } while ((reach > 0) != (feed.source().relay.reach > 0));
  pipeline.finish();
  draws.collect();
  return played;
}

}  // namespace blitlens
