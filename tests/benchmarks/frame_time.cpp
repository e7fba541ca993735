// blitlens-frame-time FILE [FILTER...]
//
// From a decoded frame in hand to its texture complete, one frame at a time on the wall clock, for
// every strategy in one run. The inputs rotate so that no cache flatters them, the strategies take
// turns so that drift hits all alike, and each one's pixels are checked against cpu-upload's.
#include <map>
#include <span>

#include "core/media/library.hpp"
#include "core/pipeline/decoder_choice.hpp"
#include "core/pipeline/pipeline.hpp"
#include "core/timing/statistics.hpp"
#include "ui/gl_session.hpp"

namespace blitlens {
namespace {

constexpr int rounds = 3;
constexpr std::size_t warm_up_frames = 8;
constexpr std::size_t frames_per_round = 60;
constexpr FrameNumber inputs = 7;

struct Result {
  std::vector<Duration> wall;
  Statistics ledgers;
  int worst_levels = 0;
};

class Bench {
 public:
  Bench(const std::filesystem::path& file, FilterChain filters)
      : reader_(file, decoder_options(DecoderChoice::automatic, pipeline_.backends())),
        filters_(std::move(filters)) {
    for (FrameNumber n = 0; n < inputs; ++n) {
      if (std::optional<Frame> frame = reader_.read(n)) {
        frames_.push_back(std::move(*frame));
      }
    }
    pipeline_.configure({find_strategy("cpu-upload"), filters_});
    expected_ = picture_of_first_frame();
  }

  void run() {
    const PictureFormat& format = frames_.front().format();
    fmt::print("{}x{} {}, decoded {}, on {}\n", format.size.width, format.size.height,
               describe(format.pixel), reader_.decoder().is_nvdec ? "by NVDEC" : "in software",
               gl::renderer());
    std::map<const Strategy*, Result> results;
    for (int round = 0; round < rounds; ++round) {
      for (const Strategy& strategy : strategies()) {
        if (!pipeline_.prober().refusal_of(strategy)) {
          measure(strategy, results[&strategy]);
        }
      }
    }
    fmt::print("{:<16}{:>10}{:>8}{:>12}{:>12}{:>7}  stages: CPU/GPU ms\n", "strategy", "median ms",
               "p95", "overlay ms", "host bytes", "error");
    for (const auto& [strategy, result] : results) {
      print(*strategy, result);
    }
    // A filter can amplify one level of rounding, so with filters the error is only reported.
    for (const auto& [strategy, result] : results) {
      if (filters_.empty() && result.worst_levels > 1) {
        throw Error("{} gave wrong pixels", strategy->id);
      }
    }
  }

 private:
  Image picture_of_first_frame() {
    pipeline_.render(frames_.front());
    return pipeline_.read_back();
  }

  void measure(const Strategy& strategy, Result& result) {
    pipeline_.configure({&strategy, filters_});
    for (std::size_t i = 0; i < warm_up_frames + frames_per_round; ++i) {
      const bool counts = i >= warm_up_frames;
      const auto started = Clock::now();
      pipeline_.render(frames_[i % frames_.size()]);
      gl::finish();
      const Duration taken = Clock::now() - started;
      pipeline_.finish();
      if (counts) {
        result.wall.push_back(taken);
        latest_.configuration = 0;  // the rounds are one sample
        result.ledgers.add(latest_);
      }
    }
    result.worst_levels = std::max(result.worst_levels,
                                   largest_difference(picture_of_first_frame(), expected_).levels);
    pipeline_.finish();
  }

  static void print(const Strategy& strategy, const Result& result) {
    const auto median = [](const std::optional<Spread>& spread) {
      return spread ? fmt::format("{:.3f}", in_ms(spread->median)) : "-";
    };
    const Summary summary = result.ledgers.summary();
    const Spread wall = spread_of(result.wall).value_or(Spread{});
    fmt::print("{:<16}{:>10.3f}{:>8.3f}{:>12}{:>12}{:>7} ", strategy.id, in_ms(wall.median),
               in_ms(wall.p95), median(summary.whole), summary.host_bytes, result.worst_levels);
    for (const StageSummary& row : summary.stages) {
      if (row.stage.kind != StageKind::decode) {
        fmt::print(" {} {}/{};", row.stage.name, median(row.cpu), median(row.gpu));
      }
    }
    fmt::print("\n");
  }

  Ledger latest_;
  Pipeline pipeline_{[this](const Ledger& ledger) { latest_ = ledger; }};
  VideoReader reader_;
  FilterChain filters_;
  std::vector<Frame> frames_;
  Image expected_;
};

}  // namespace
}  // namespace blitlens

int main(int argc, char** argv) {
  using namespace blitlens;
  try {
    const std::span arguments(argv, argc);
    if (arguments.size() < 2) {
      throw Error("usage: blitlens-frame-time FILE [FILTER...]");
    }
    FilterChain filters;
    for (const char* spec : arguments.subspan(2)) {
      filters.push_back(Filter::parse(spec));
    }
    ffmpeg::capture_log();
    const ui::GlSession session(ui::GlChoice::automatic);
    const auto context = session.factory()();
    Bench(arguments[1], filters).run();
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
