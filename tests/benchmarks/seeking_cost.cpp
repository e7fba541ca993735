// What getting to a frame costs in the player, from the command to the finished texture.
#include <algorithm>
#include <condition_variable>
#include <map>

#include <sys/resource.h>

#include "core/media/io/library.hpp"
#include "core/playback/playback.hpp"
#include "core/timing/statistics.hpp"
#include "ui/session/gl_session.hpp"

namespace blitlens {
namespace {

/// Turns a Playback as the player's thread does.
class Turntable : Immovable {
 public:
  Turntable(Pipeline& pipeline, DecoderChoice decoder) : pipeline_(&pipeline) {
    playback_.choose_decoder(decoder);
  }

  Playback& playback() { return playback_; }

  void run_until(const std::function<bool(const PlaybackStatus&)>& is_done) {
    while (true) {
      const Clock::time_point next_work = playback_.advance();
      pipeline_->swapchain().show([](const Swapchain::Shown& /*shown*/) {});
      if (is_done(playback_.status())) {
        return;
      }
      std::unique_lock lock(mutex_);
      woken_.wait_until(lock, next_work, [this] { return std::exchange(has_news_, false); });
    }
  }

  Duration time(const std::function<void(Playback&)>& command) {
    const auto start = Clock::now();
    command(playback_);
    run_until(
        [](const PlaybackStatus& status) { return !status.is_opening && !status.is_seeking; });
    gl::finish();
    return Clock::now() - start;
  }

  void open_indexed(const Input& input) {
    playback_.open({input, 0, true});
    run_until([](const PlaybackStatus& status) { return status.source.index != nullptr; });
  }

  /// In the direction set.
  void play_to(FrameNumber number, double speed = Pace::unpaced) {
    playback_.set_speed(speed);
    playback_.set_playing(true);
    run_until([&](const PlaybackStatus& status) {
      return status.frame && status.frame->presentation.number == number;
    });
    playback_.set_playing(false);
  }

  std::string route() const {
    return fmt::format("{}, {}", playback_.status().source.decoder.is_nvdec ? "NVDEC" : "software",
                       pipeline_->strategy()->id);
  }

 private:
  void wake() {
    const std::scoped_lock lock(mutex_);
    has_news_ = true;
    woken_.notify_one();
  }

  Pipeline* pipeline_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool has_news_ = false;
  Playback playback_{
      *pipeline_, {[this] { wake(); }, [](const std::string& line) { throw Error("{}", line); }}};
};

using Files = std::span<const std::string_view>;

void time_first_pictures(Pipeline& pipeline, DecoderChoice decoder, Files files) {
  std::map<std::string_view, std::vector<Duration>> times;
  std::string route;
  for (int round = 0; round < 8; ++round) {
    for (const std::string_view file : files) {
      Turntable table(pipeline, decoder);
      const Duration taken =
          table.time([&](Playback& playback) { playback.open({Input(file), 0, true}); });
      if (round > 0) {  // the first opens the backend
        times[file].push_back(taken);
      }
      route = table.route();
    }
  }
  for (const std::string_view file : files) {
    fmt::print("first picture of {} ({}): median {:.1f} ms\n", file, route,
               in_ms(distribution_of(times[file]).value_or(TimeDistribution{}).median));
  }
}

void time_going_back(Pipeline& pipeline, DecoderChoice decoder, Files files) {
  Turntable table(pipeline, decoder);
  table.open_indexed(Input(files.front()));
  table.play_to(300);
  table.play_to(400, 0.5);  // several decoders would take the cache's memory for the way ahead
  std::vector<Duration> times;
  for (int i = 0; i < 60; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(33));  // as a held key repeats
    times.push_back(table.time([](Playback& playback) { playback.step(-1); }));
    if (!table.playback().status().frame.value_or(FrameMetadata{}).is_from_cache) {
      throw Error("step {} did not come from the cache", i);
    }
  }
  const TimeDistribution spread = distribution_of(times).value_or(TimeDistribution{});
  fmt::print("cached step back ({}): median {:.2f} ms, p95 {:.2f} ms\n", table.route(),
             in_ms(spread.median), in_ms(spread.p95));

  table.playback().set_backward(true);
  table.play_to(60);  // by when any further decoders are open
  const auto start = Clock::now();
  table.play_to(table.playback().status().source.index->count() - 420);
  fmt::print("backwards, unpaced ({}): {:.0f} frames/s\n", table.route(),
             480 / in_seconds(Clock::now() - start));
}

/// The process's peak, so one file to a run.
void measure_memory(Pipeline& pipeline, DecoderChoice decoder, Files files) {
  const auto device = pipeline.decoder_options(DecoderChoice::automatic).nvdec;
  const std::size_t free_at_first = device ? device->free_bytes() : 0;
  std::size_t least_free = free_at_first;

  Turntable table(pipeline, decoder);
  table.open_indexed(Input(files.front()));
  const FrameNumber count = table.playback().status().source.index->count();
  const auto start = Clock::now();
  for (int part = 1; part <= 20; ++part) {
    table.play_to((count - 1) * part / 20);
    least_free = std::min(least_free, device ? device->free_bytes() : 0);
  }
  const double rate = static_cast<double>(count) / in_seconds(Clock::now() - start);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const CacheReport cache = table.playback().status().source.cache;
  fmt::print(
      "{} frames at {:.0f} a second ({}): cache {} of {} MiB, peak {} MiB on the host and {} "
      "on the device\n",
      count, rate, table.route(), cache.bytes >> 20U, cache.limit >> 20U, usage.ru_maxrss >> 10,
      (free_at_first - least_free) >> 20U);
}

}  // namespace
}  // namespace blitlens

int main(int argc, char** argv) {
  using namespace blitlens;
  try {
    const std::vector<std::string_view> arguments(argv + 1, argv + argc);
    const std::map<std::string_view, decltype(&measure_memory)> benchmarks{
        {"first", time_first_pictures}, {"back", time_going_back}, {"memory", measure_memory}};
    if (arguments.size() < 3 || !benchmarks.contains(arguments[0])) {
      throw Error("usage: blitlens-seeking-cost first|back|memory auto|software FILE...");
    }
    ffmpeg::capture_log();
    const ui::GlSession session(ui::GlChoice::automatic);
    const auto context = session.factory()();
    Pipeline pipeline;
    benchmarks.at(arguments[0])(
        pipeline, arguments[1] == "software" ? DecoderChoice::software : DecoderChoice::automatic,
        std::span(arguments).subspan(2));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
