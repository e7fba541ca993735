#include "core/diagnose/stopwatch.hpp"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "core/gl/context.hpp"
#include "core/gl/framebuffer.hpp"
#include "core/gl/presenter.hpp"
#include "core/pipeline/feed.hpp"

namespace blitlens {
namespace {

constexpr Size playback_target{1920, 1080};

/// A Feed that is waited for.
class BlockingFeed : Immovable {
 public:
  BlockingFeed(const Input& file, const DecoderOptions& options)
      : feed_(file, options, {}, [this] { on_change(); }) {}

  Frame take() {
    while (true) {
      if (std::optional<Frame> frame = feed_.take()) {
        return std::move(*frame);
      }
      if (const std::optional<std::string> failure = feed_.take_failure()) {
        throw Error("{}", *failure);
      }
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return std::exchange(has_changed_, false); });
    }
  }

 private:
  void on_change() {
    const std::scoped_lock lock(mutex_);
    has_changed_ = true;
    changed_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  bool has_changed_ = false;
  Feed feed_;
};

}  // namespace

Duration time_frame(Pipeline& pipeline, const Frame& frame) {
  const auto start = Clock::now();
  pipeline.render(frame);
  gl::finish();
  const Duration taken = Clock::now() - start;
  pipeline.finish();
  return taken;
}

Played time_playback(Pipeline& pipeline, const Stretch& stretch, Recorder& draws,
                     const std::function<void()>& between_frames) {
  const gl::Texture screen(playback_target);
  const gl::Framebuffer target(screen);
  gl::Presenter presenter;
  int drawn = 0;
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

  BlockingFeed feed(stretch.file, pipeline.decoder_options(stretch.decoder));
  Frame last;
  const auto play = [&](int frames) {
    drawn = 0;
    for (int i = 0; i < frames; ++i) {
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
  };

  play(stretch.warm_up_frames);
  const auto start = Clock::now();
  play(stretch.timed_frames);
  const Duration taken = Clock::now() - start;
  if (drawn != stretch.timed_frames) {
    throw Error("only {} of {} frames were drawn", drawn, stretch.timed_frames);
  }
  pipeline.finish();
  draws.collect();
  return {taken, last};
}

}  // namespace blitlens
