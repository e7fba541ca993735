// blitlens-measuring-cost FILE STRATEGY...
//
// Measures how much throughput the overlay's instrumentation costs. A pipeline with every timer,
// the statistics, and five summaries a second alternates with a pipeline that measures nothing. The
// decoder often limits playback, which would hide the cost, so frames that are already decoded are
// timed too.
#include <array>
#include <span>

#include "core/media/io/library.hpp"
#include "core/race/stopwatch.hpp"
#include "core/timing/statistics.hpp"
#include "ui/session/gl_session.hpp"

namespace blitlens {
namespace {

constexpr std::array loads{"playback", "playback, software", "frames in hand"};
constexpr int rounds = 7;
constexpr int warm_up_frames = 24;
constexpr int frames_per_round = 100;

/// Accumulates and summarises frame timings as the player and the overlay do.
class TimingsConsumer {
 public:
  void operator()(const FrameTimings& timings) {
    statistics_.add(timings);
    if (const auto now = Clock::now(); now - summed_at_ > std::chrono::milliseconds(200)) {
      summary_ = statistics_.summary();
      summed_at_ = now;
    }
  }

 private:
  Statistics statistics_;
  Summary summary_;
  Clock::time_point summed_at_;
};

class Contender {
 public:
  Contender(const Strategy* strategy, const Recorder::Sink& sink)
      : pipeline_({}, Recorder(sink)), draws_(sink) {
    pipeline_.configure({strategy});
  }

  const Strategy& strategy() const { return *pipeline_.strategy(); }
  double fps(std::size_t load) const {
    return frames_per_round /
           in_seconds(distribution_of(times_.at(load)).value_or(TimeDistribution{}).median);
  }

  void take_turn(const std::filesystem::path& file) {
    const auto play = [&](DecoderChoice decoder) {
      return time_playback(pipeline_, {file, decoder, warm_up_frames, frames_per_round}, draws_);
    };
    const PlaybackResult played = play(DecoderChoice::automatic);
    times_[0].push_back(played.time);
    times_[1].push_back(play(DecoderChoice::software).time);

    const auto start = Clock::now();
    for (int i = 0; i < frames_per_round; ++i) {
      pipeline_.submit(played.last);
    }
    pipeline_.finish();
    times_[2].push_back(Clock::now() - start);
  }

 private:
  Pipeline pipeline_;
  Recorder draws_;
  std::array<std::vector<Duration>, loads.size()> times_;
};

void compare(const std::filesystem::path& file, const Strategy* strategy) {
  Contender bare(strategy, {});
  Contender measured(strategy, TimingsConsumer());
  for (int round = 0; round < rounds; ++round) {
    // Alternate which pipeline runs first.
    (round % 2 == 0 ? bare : measured).take_turn(file);
    (round % 2 == 0 ? measured : bare).take_turn(file);
  }
  for (std::size_t load = 0; load < loads.size(); ++load) {
    fmt::print("{:<17}{:<20}{:>12.1f}{:>12.1f}{:>8.1f}%\n", bare.strategy().id, loads.at(load),
               bare.fps(load), measured.fps(load),
               100 * (1 - (measured.fps(load) / bare.fps(load))));
  }
}

}  // namespace
}  // namespace blitlens

int main(int argc, char** argv) {
  using namespace blitlens;
  try {
    const std::vector<std::string_view> arguments(argv + 1, argv + argc);
    if (arguments.size() < 2) {
      throw Error("usage: blitlens-measuring-cost FILE STRATEGY...");
    }
    ffmpeg::capture_log();
    const ui::GlSession session(ui::GlChoice::automatic);
    const auto context = session.factory()();
    fmt::print("{:<37}{:>12}{:>12}{:>9}\n", "frames/s", "unmeasured", "measured", "cost");
    for (const std::string_view id : std::span(arguments).subspan(1)) {
      compare(arguments[0], find_strategy(id));
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
