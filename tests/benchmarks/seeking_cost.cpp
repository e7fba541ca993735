// Measures how long the player takes to reach a frame, from the command to the finished texture.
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

/// Drives a Playback on the calling thread, in the way that Player's thread does.
class PlaybackDriver : Immovable {
 public:
  PlaybackDriver(Pipeline& pipeline, DecoderChoice decoder) : pipeline_(&pipeline) {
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
      woken_.wait_until(lock, next_work, [this] { return has_work_; });
      has_work_ = false;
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

  /// Plays in the current direction until frame `number` is rendered, alone or in a batch.
  void play_to(FrameNumber number, double speed = Pace::unpaced) {
    playback_.set_speed(speed);
    playback_.set_playing(true);
    run_until([&](const PlaybackStatus& status) {
      const FrameNumber past = status.frame ? (status.frame->presentation.number - number) *
                                                  (status.pace.is_backward ? -1 : 1)
                                            : -1;
      return past >= 0 && past < FrameNumber{Swapchain::longest_batch};
    });
    playback_.set_playing(false);
  }

  std::string setup_name() const {
    return fmt::format("{}, {}", playback_.status().source.decoder.is_nvdec ? "NVDEC" : "software",
                       pipeline_->strategy()->id);
  }

 private:
  void wake() {
    const std::scoped_lock lock(mutex_);
    has_work_ = true;
    woken_.notify_one();
  }

  Pipeline* pipeline_;
  std::mutex mutex_;
  std::condition_variable woken_;
  bool has_work_ = false;
  Playback playback_{
      *pipeline_, {[this] { wake(); }, [](const std::string& line) { throw Error("{}", line); }}};
};

using Files = std::span<const std::string_view>;

void time_first_pictures(Pipeline& pipeline, DecoderChoice decoder, Files files) {
  std::map<std::string_view, std::vector<Duration>> times;
  std::string setup_name;
  for (int round = 0; round < 8; ++round) {
    for (const std::string_view file : files) {
      PlaybackDriver driver(pipeline, decoder);
      const Duration taken =
          driver.time([&](Playback& playback) { playback.open({Input(file), 0, true}); });
      if (round > 0) {  // the first round also opens the backend, so it is not timed
        times[file].push_back(taken);
      }
      setup_name = driver.setup_name();
    }
  }
  for (const std::string_view file : files) {
    fmt::print("first picture of {} ({}): median {:.1f} ms\n", file, setup_name,
               in_ms(distribution_of(times[file]).value_or(TimeDistribution{}).median));
  }
}

void time_going_back(Pipeline& pipeline, DecoderChoice decoder, Files files) {
  PlaybackDriver driver(pipeline, decoder);
  driver.open_indexed(Input(files.front()));
  driver.play_to(300);
  // Play slowly, because parallel decoders would use the cache's memory for the frames ahead.
  driver.play_to(400, 0.5);
  std::vector<Duration> times;
  for (int i = 0; i < 60; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(33));  // the repeat rate of a held key
    times.push_back(driver.time([](Playback& playback) { playback.step(-1); }));
    if (!driver.playback().status().frame.value_or(FrameMetadata{}).is_from_cache) {
      throw Error("step {} did not come from the cache", i);
    }
  }
  const TimeDistribution distribution = distribution_of(times).value_or(TimeDistribution{});
  fmt::print("cached step back ({}): median {:.2f} ms, p95 {:.2f} ms\n", driver.setup_name(),
             in_ms(distribution.median), in_ms(distribution.p95));

  driver.playback().set_backward(true);
  driver.play_to(60);  // warm up, so that any extra decoders are open
  const auto start = Clock::now();
  driver.play_to(driver.playback().status().source.index->count() - 420);
  fmt::print("backwards, unpaced ({}): {:.0f} frames/s\n", driver.setup_name(),
             480 / in_seconds(Clock::now() - start));
}

/// Reports the peak memory of the whole process, so each run can measure only one file.
void measure_memory(Pipeline& pipeline, DecoderChoice decoder, Files files) {
  const auto device = pipeline.decoder_options(DecoderChoice::automatic).nvdec;
  const std::size_t free_at_first = device ? device->free_bytes() : 0;
  std::size_t least_free = free_at_first;

  PlaybackDriver driver(pipeline, decoder);
  driver.open_indexed(Input(files.front()));
  const FrameNumber count = driver.playback().status().source.index->count();
  const auto start = Clock::now();
  for (int part = 1; part <= 20; ++part) {
    driver.play_to((count - 1) * part / 20);
    least_free = std::min(least_free, device ? device->free_bytes() : 0);
  }
  const double rate = static_cast<double>(count) / in_seconds(Clock::now() - start);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const CacheReport cache = driver.playback().status().source.cache;
  fmt::print(
      "{} frames at {:.0f} a second ({}): cache {} of {} MiB, peak {} MiB on the host and {} "
      "on the device\n",
      count, rate, driver.setup_name(), cache.bytes >> 20U, cache.limit >> 20U,
      usage.ru_maxrss >> 10, (free_at_first - least_free) >> 20U);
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
