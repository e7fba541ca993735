// blitlens-measuring-cost FILE STRATEGY...
//
// What the overlay's measuring takes from throughput: every timer, the statistics, and a summary
// five times a second, against a pipeline that measures nothing. The two take turns. Playback is
// often held up by the decoder, which would hide the cost, so frames in hand are timed too.
#include <span>

#include "core/diagnose/stopwatch.hpp"
#include "core/media/library.hpp"
#include "core/timing/statistics.hpp"
#include "ui/gl_session.hpp"

namespace blitlens {
namespace {

constexpr int rounds = 7;
constexpr int warm_up_frames = 24;
constexpr int frames_per_round = 100;

/// Does with ledgers what the player and the overlay do.
class Onlooker {
 public:
  void operator()(const Ledger& ledger) {
    statistics_.add(ledger);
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
  double playback_fps() const { return fps_of(playback_); }
  double in_hand_fps() const { return fps_of(in_hand_); }

  void take_turn(const std::filesystem::path& file) {
    const auto [time, frame] = time_playback(
        pipeline_, {file, DecoderChoice::automatic, warm_up_frames, frames_per_round}, draws_);
    playback_.push_back(time);

    const auto start = Clock::now();
    for (int i = 0; i < frames_per_round; ++i) {
      pipeline_.submit(frame);
    }
    pipeline_.finish();
    in_hand_.push_back(Clock::now() - start);
  }

 private:
  static double fps_of(const std::vector<Duration>& times) {
    return frames_per_round / in_seconds(spread_of(times).value_or(Spread{}).median);
  }

  Pipeline pipeline_;
  Recorder draws_;
  std::vector<Duration> playback_;
  std::vector<Duration> in_hand_;
};

void compare(const std::filesystem::path& file, const Strategy* strategy) {
  Contender bare(strategy, {});
  Contender measured(strategy, Onlooker());
  for (int round = 0; round < rounds; ++round) {
    // Each goes first in turn.
    (round % 2 == 0 ? bare : measured).take_turn(file);
    (round % 2 == 0 ? measured : bare).take_turn(file);
  }
  const auto print = [&](std::string_view what, double (Contender::*fps)() const) {
    fmt::print("{:<17}{:<16}{:>12.1f}{:>12.1f}{:>8.1f}%\n", bare.strategy().id, what, (bare.*fps)(),
               (measured.*fps)(), 100 * (1 - ((measured.*fps)() / (bare.*fps)())));
  };
  print("playback", &Contender::playback_fps);
  print("frames in hand", &Contender::in_hand_fps);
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
    fmt::print("{:<33}{:>12}{:>12}{:>9}\n", "frames/s", "unmeasured", "measured", "cost");
    for (const std::string_view id : std::span(arguments).subspan(1)) {
      compare(arguments[0], find_strategy(id));
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
