#include "core/race/stopwatch.hpp"

#include <future>
#include <thread>

#include "core/gl/context.hpp"
#include "core/gl/framebuffer.hpp"
#include "core/render/scene.hpp"
#include "core/source/blocking_source.hpp"

namespace blitlens {
namespace {

constexpr Size playback_target{1920, 1080};

/// Stands in for the viewer's window: it draws a pipeline's new frames into a texture.
class OffscreenWindow : Immovable {
 public:
  OffscreenWindow(Pipeline& pipeline, Recorder& draws) : pipeline_(&pipeline), draws_(&draws) {
    // Show any frame that was submitted earlier, so that it is not counted.
    pipeline.publish_by(never);
    pipeline.swapchain().show([](const Swapchain::Shown& /*showing*/) {});
  }

  /// Returns how many frames it drew: 1, or 0 if none was new.
  int draw_new_frame() {
    if (!pipeline_->swapchain().has_new()) {
      return 0;
    }
    int drawn = 0;
    pipeline_->swapchain().show([&](const Swapchain::Shown& showing) {
      presenter_.draw(scene_of(showing, playback_target), showing.metadata.generation, *draws_);
      ++drawn;
    });
    draws_->collect();
    return drawn;
  }

 private:
  Pipeline* pipeline_;
  Recorder* draws_;
  gl::Texture screen_{playback_target};
  gl::Framebuffer target_{screen_};
  gl::Presenter presenter_;
};

/// The frames of a PlaybackRun, without end.
class PlayedFrames : Immovable {
 public:
  PlayedFrames(Pipeline& pipeline, const PlaybackRun& run, bool is_paced)
      : captured_(run.captured) {
    if (captured_.empty()) {
      file_.emplace(run.file, pipeline.decoder_options(run.decoder),
                    FileSource::Start{.order = {.wants_max_throughput = !is_paced,
                                                .neighbours = Neighbours::needed_for(
                                                    run.needs_previous, Deinterlace::off)},
                                      .cache_bytes = run.cache_bytes,
                                      .index = run.index,
                                      .fills_cache = is_paced});
    }
  }

  bool is_ready() const { return !file_ || file_->is_ready(); }
  Frame take() { return file_ ? file_->take() : captured_[taken_++ % captured_.size()]; }
  SourceStatus source() const { return file_ ? file_->source() : SourceStatus{}; }

 private:
  std::span<const Frame> captured_;
  std::size_t taken_ = 0;
  std::optional<BlockingSource> file_;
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
  OffscreenWindow window(pipeline, draws);
  PlayedFrames source(pipeline, run, false);
  Frame last;
  const auto play = [&](std::int64_t frames) {
    std::int64_t drawn = 0;
    std::int64_t left = frames;
    const auto take = [&] {
      --left;
      last = source.take();
      return last;
    };
    const Pipeline::DueFrames due{[&] { return left > 0 && source.is_ready(); }, take,
                                  [&] { drawn += window.draw_new_frame(); }};
    while (left > 0) {
      pipeline.submit_batch(take(), due);
      if (between_frames) {
        between_frames();
      }
    }
    pipeline.publish_by(never);
    drawn += window.draw_new_frame();
    gl::finish();
    if (drawn != frames) {
      throw Error("only {} of {} frames were drawn", drawn, frames);
    }
  };
  const auto time = [&](std::int64_t frames) {
    const auto start = Clock::now();
    const ParallelReport before = source.source().parallel;
    play(frames);
    const SourceStatus after = source.source();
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
    frames_ahead = source.source().parallel.frames_ahead;
    play(frames_ahead / 2);
    played = time(std::max<FrameNumber>(run.timed_frames, frames_ahead));
  } while ((frames_ahead > 0) != (source.source().parallel.frames_ahead > 0));
  pipeline.finish();
  draws.collect();
  return played;
}

void play_paced(Pipeline& pipeline, const PlaybackRun& run, Recorder& draws,
                const std::function<void()>& between_frames) {
  constexpr Duration interval = Duration(std::chrono::seconds(1)) / 60;
  OffscreenWindow window(pipeline, draws);
  PlayedFrames source(pipeline, run, true);
  for (int i = 0; i < run.warm_up_frames + run.timed_frames; ++i) {
    const Frame frame = source.take();
    const auto next_due = Clock::now() + interval;
    pipeline.render(frame);
    window.draw_new_frame();
    gl::finish();  // or a draw that is slower than the interval would count in the next frame
    between_frames();
    std::this_thread::sleep_until(next_due);
  }
  pipeline.finish();
  draws.collect();
}

}  // namespace blitlens
