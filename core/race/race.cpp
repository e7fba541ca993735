#include "core/race/race.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "core/base/interrupt_scope.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/media/io/input_kind.hpp"
#include "core/race/capture.hpp"
#include "core/race/race_inputs.hpp"
#include "core/race/race_run.hpp"
#include "core/race/stopwatch.hpp"
#include "core/race/verification.hpp"

namespace blitlens {
namespace {

constexpr int most_rounds = 3;
/// Warm-up uses every transfer path twice: the first frame opens it, and the second runs with its
/// memory already touched.
constexpr int warm_up_frames = 2 * Swapchain::length;
/// The most threads that FFmpeg starts. Each decodes a frame of its own, so each needs a frame of
/// warm-up.
constexpr int most_decoder_threads = 16;
constexpr int sweep_frames = 15;
/// Paced frames are slow to come, so only one is timed for this many others, up to a limit.
constexpr int frames_per_paced_frame = 6;
constexpr int most_paced_frames = 120;

/// Thrown on a stop request. Not a std::exception, so that it is never taken for a strategy's
/// failure.
struct Stopped {};

class Race : Immovable {
 public:
  Race(const RaceSetup& setup, const RaceHooks& hooks)
      : setup_(&setup), hooks_(&hooks), pipeline_(setup.devices, make_recorder()) {
    pipeline_.kernel_monitor().set_stop_token(hooks.stop);
    report_.filters = setup.filters;
    report_.overlap = setup.overlap;
    report_.frames = setup.frames;
    report_.cache_bytes = setup.cache_bytes;
    report_.rounds = std::min(most_rounds, setup.frames);
  }

  RaceReport run() {
    examine_source();
    enter_strategies();
    report_.system = examine_system(pipeline_.backends());

    for (int round = 0; round < report_.rounds; ++round) {
      // The rounds' frame counts differ by at most one, and add up to the total.
      const int frames = (setup_->frames + round) / report_.rounds;
      take_turns(fmt::format("round {} of {}", round + 1, report_.rounds), [&](RaceRun& race_run) {
        run_round(race_run, frames);
        if (round == report_.rounds - 1 && !is_still_) {
          run_paced(race_run);
        }
        warn_about_kernels();
        if (round == 0) {
          run_patterns(race_run);
        }
        if (hooks_->on_standings && race_run.error.is_tolerable()) {
          hooks_->on_standings(ranked(report_, runs_));
        }
      });
    }
    if (setup_->sweep) {
      for (const Size size : sweep_sizes) {
        take_turns(fmt::format("sweep at {}x{}", size.width, size.height),
                   [&](RaceRun& race_run) { run_size(race_run, size); });
      }
    }
    return ranked(std::move(report_), runs_);
  }

 private:
  Recorder make_recorder() {
    const auto sink = [this](const FrameTimings& timings) {
      latest_ = timings;
      if (paced_) {
        paced_->add(timings);
      }
      if (hooks_->trace != nullptr && traced_ != nullptr) {
        hooks_->trace->add(traced_->id, timings);
      }
    };
    return Recorder(
        sink, hooks_->trace != nullptr ? Recorder::Detail::timeline : Recorder::Detail::durations);
  }

  void stop_if_asked() const {
    if (hooks_->stop.stop_requested()) {
      throw Stopped();
    }
  }

  void announce(const std::string& doing) const {
    stop_if_asked();
    if (hooks_->on_progress) {
      const std::size_t laps = report_.rounds + (setup_->sweep ? sweep_sizes.size() : 0);
      const std::size_t turns = std::max<std::size_t>(laps * runs_.size(), 1);
      hooks_->on_progress(static_cast<double>(turns_taken_) / static_cast<double>(turns), doing);
    }
  }

  void examine_source() {
    const Input& input = setup_->file;
    const bool is_file = !setup_->captured &&
                         !is_live(with_path_in_errors(input.path, [&] { return kind_of(input); }));
    const Frame first = is_file ? read_file_ahead() : capture();
    report_.format = first.format();
    report_.name = is_pipe_camera_or_url(input.path) ? input.path : input.path.filename();
    with_path_in_errors(input.path, [&] { gl::Texture::check_fits(report_.format.size); });
    pipeline_.adapt_to(first);
    check_regions(setup_->filters, first.presentation.orientation.upright(report_.format.size));
  }

  /// Returns the first of the frames.
  Frame capture() {
    announce("capturing frames");
    const std::shared_ptr<const CapturedFrames> captured =
        setup_->captured
            ? setup_->captured
            : capture_frames(setup_->file, decoder_options(setup_->decoder, pipeline_.backends()),
                             setup_->stall_timeout, hooks_->stop);
    stop_if_asked();
    inputs_.use(captured);
    report_.info = captured->info;
    report_.decoder = captured->decoder;
    report_.captured_frames = static_cast<int>(captured->frames.size());
    is_still_ = captured->frames.size() == 1;
    playback_warm_up_ = warm_up_frames;
    return captured->frames.front();
  }

  /// Decodes as far as the race will, so that a fault in the file is not blamed on a strategy.
  /// Returns the first frame.
  Frame read_file_ahead() {
    announce("reading the file");
    FrameReader reader(setup_->file, pipeline_.decoder_options(setup_->decoder));
    const int wanted =
        warm_up_frames + most_decoder_threads + divide_up(setup_->frames, report_.rounds);
    Frame first;
    FrameNumber count = 0;
    for (; count < wanted; ++count) {
      stop_if_asked();
      const std::optional<Frame> frame = reader.read(count);
      if (!frame) {
        break;
      }
      if (count == 0) {
        first = *frame;
      }
    }
    is_still_ = count == 1;
    const int threads =
        reader.decoder().is_nvdec ? 0 : static_cast<int>(std::thread::hardware_concurrency());
    playback_warm_up_ = warm_up_frames + std::min(threads, most_decoder_threads);
    report_.info = reader.info();
    report_.decoder = reader.decoder();
    index_ = report_.decoder.is_nvdec ? index_with_timeout(setup_->file) : nullptr;
    return first;
  }

  void enter_strategies() {
    for (const Strategy* named : setup_->strategies) {
      announce("trying the strategies");
      pipeline_.configure({named, setup_->filters});
      if (std::ranges::count(runs_, pipeline_.strategy(), &RaceRun::strategy) == 0) {
        runs_.push_back({pipeline_.strategy()});
      }
    }
    if (!runs_.empty()) {
      return;
    }
    for (const Strategy& strategy : strategies()) {
      announce(fmt::format("trying {}", strategy.id));
      std::optional<Refusal> refusal = pipeline_.prober().refusal_of(strategy);
      for (const Filter& filter : setup_->filters) {
        refusal =
            refusal || !filter.kernel() ? refusal : refusal_to_run(*filter.kernel(), strategy);
      }
      if (refusal) {
        report_.unavailable.push_back({&strategy, refusal});
      } else {
        runs_.push_back({&strategy});
      }
    }
  }

  void take_turns(const std::string& lap, const std::function<void(RaceRun&)>& turn) {
    for (RaceRun& race_run : runs_) {
      announce(fmt::format("{}: {}", lap, race_run.strategy->id));
      ++turns_taken_;
      if (race_run.failure) {
        continue;
      }
      if (const std::optional<Refusal> failed = failure_of(turn, race_run)) {
        race_run.failure = {race_run.strategy, std::nullopt, failed->reason};
      } else if (!race_run.error.is_tolerable()) {
        race_run.failure = {race_run.strategy, race_run.error.worst.levels,
                            race_run.error.describe()};
      }
      traced_ = nullptr;
    }
  }

  /// Runs one turn, and returns why it failed, if it did. A kernel's timeout is not the strategy's
  /// failure, and ends the race.
  std::optional<Refusal> failure_of(const std::function<void(RaceRun&)>& turn, RaceRun& race_run) {
    try {
      turn(race_run);
      return std::nullopt;
    } catch (const KernelTimeout&) {
      stop_if_asked();
      throw;
    } catch (const std::exception& error) {
      return Refusal{error.what(), ""};
    }
  }

  void warn_about_kernels() {
    if (hooks_->on_warning) {
      std::ranges::for_each(pipeline_.take_new_kernel_warnings(), hooks_->on_warning);
    }
  }

  Settings configure(const RaceRun& race_run, const FilterChain& filters) {
    const Settings settings{race_run.strategy, filters, setup_->overlap};
    pipeline_.configure(settings);
    return settings;
  }

  PlaybackRun playback_run(int warm_up, int frames) {
    return {setup_->file,
            setup_->decoder,
            warm_up,
            frames,
            needs_previous(setup_->filters),
            index_,
            setup_->cache_bytes,
            inputs_.are_captured() ? std::span(inputs_.samples()) : std::span<const Frame>()};
  }

  void run_round(RaceRun& race_run, int frames) {
    const Settings settings = configure(race_run, setup_->filters);
    std::vector<Duration> times;
    const Frame& last = time_singly(race_run, inputs_.samples(), frames, [&](Duration wall) {
      times.push_back(wall);
      latest_.generation = 0;  // one generation, so that all rounds are pooled
      latest_.whole = wall;
      latest_.start.reset();
      race_run.all_timings.add(latest_);
    });
    race_run.rounds.push_back(distribution_of(times).value_or(TimeDistribution{}).median);
    race_run.error.include(check_newest(pipeline_, settings, last));
    // With parallel decoding, one round may already have played more frames than were asked for.
    if (is_still_ || race_run.playback_frames >= setup_->frames) {
      return;
    }

    Recorder draws = make_recorder();
    const PlaybackRun run = playback_run(playback_warm_up_, frames);
    PlaybackResult playback;
    trace_phase(race_run, "playback", [&] {
      playback = time_playback(pipeline_, run, draws, [this] { stop_if_asked(); });
    });
    race_run.playback_time += playback.time;
    race_run.playback_frames += playback.frames;
    race_run.decoders = std::max(race_run.decoders, playback.decoders);
    if (!playback.parallel_failure.empty()) {
      report_.parallel_failure = playback.parallel_failure;
    }
    race_run.error.include(check_newest(pipeline_, settings, playback.last));
  }

  /// Measures the frame time under the viewer's conditions, and with its clock and statistics.
  void run_paced(RaceRun& race_run) {
    constexpr int warm_up = 2;  // for the decoder; the round has opened the transfer paths
    configure(race_run, setup_->filters);
    const int frames =
        std::min(divide_up(setup_->frames, frames_per_paced_frame), most_paced_frames);
    const Statistics& paced = paced_.emplace(frames);  // a window of this size forgets the warm-up
    Recorder draws([](const FrameTimings& /*timings*/) {});
    play_paced(pipeline_, playback_run(warm_up, frames), draws, [this] { stop_if_asked(); });
    race_run.paced_frame_time = paced.summary().frame_time;
    paced_.reset();
  }

  /// Checks the strategy on test patterns, untimed. A stale picture would look right on a static
  /// clip, but not on these.
  void run_patterns(RaceRun& race_run) {
    const Settings settings = configure(race_run, setup_->filters);
    const std::vector<Frame> patterns = inputs_.patterns(report_.format.size);
    pipeline_.render(patterns.back());
    race_run.error.include(check_newest(pipeline_, settings, patterns.back()));
    configure(race_run, {});
    race_run.error.include(check_overlapping(pipeline_, patterns));
  }

  /// Times one size of the sweep. Uses no filters, so that it measures the strategy alone.
  void run_size(RaceRun& race_run, Size size) {
    Sweep& sweep = race_run.sweep;
    if (!sweep.why_cut_short.empty()) {
      return;
    }
    try {
      const Settings settings = configure(race_run, {});
      const std::vector<Frame> inputs = inputs_.patterns(size);
      std::vector<Duration> times;
      const Frame& last = time_singly(race_run, inputs, sweep_frames,
                                      [&](Duration wall) { times.push_back(wall); });
      race_run.error.include(check_newest(pipeline_, settings, last));
      sweep.points.push_back({size, distribution_of(times).value_or(TimeDistribution{}).median});
    } catch (const Error& error) {
      // A device may be too small for a sweep size, which the user never asked for. That only ends
      // the sweep, provided that there are two points to fit.
      if (sweep.points.size() < 2) {
        throw;
      }
      sweep.why_cut_short = fmt::format("at {}x{}, {}", size.width, size.height, error.what());
    }
  }

  /// Warms up, and then times `frames` frames one at a time. Returns the last frame rendered.
  const Frame& time_singly(const RaceRun& race_run, const std::vector<Frame>& inputs, int frames,
                           const std::function<void(Duration)>& on_time) {
    std::size_t count = 0;
    const auto time_next = [&] {
      stop_if_asked();
      return time_frame(pipeline_, inputs[++count % inputs.size()]);
    };
    for (int i = 0; i < warm_up_frames; ++i) {
      time_next();
    }
    trace_phase(race_run, "one frame at a time", [&] {
      for (int i = 0; i < frames; ++i) {
        on_time(time_next());
      }
    });
    return inputs[count % inputs.size()];
  }

  void trace_phase(const RaceRun& race_run, std::string_view name,
                   const std::function<void()>& work) {
    pipeline_.finish();
    traced_ = race_run.strategy;
    const auto start = Clock::now();
    work();
    traced_ = nullptr;
    if (hooks_->trace != nullptr) {
      hooks_->trace->add_phase(race_run.strategy->id, name, start, Clock::now());
    }
  }

  const RaceSetup* setup_;
  const RaceHooks* hooks_;
  FrameTimings latest_;
  std::optional<Statistics> paced_;  // during paced playback
  const Strategy* traced_ = nullptr;
  Pipeline pipeline_;
  RaceReport report_;

  bool is_still_ = false;
  int playback_warm_up_ = 0;
  SharedIndex index_;
  RaceInputs inputs_{*setup_, report_, pipeline_};
  std::vector<RaceRun> runs_;
  int turns_taken_ = 0;
};

}  // namespace

std::optional<RaceReport> run_race(const gl::ContextFactory& make_context, const RaceSetup& setup,
                                   const RaceHooks& hooks) {
  const std::unique_ptr<gl::Context> context = make_context();
  const InterruptScope scope(hooks.stop);
  try {
    return Race(setup, hooks).run();
  } catch (const Stopped&) {
    return std::nullopt;
  } catch (const Error&) {
    if (hooks.stop.stop_requested()) {  // a wait for a server ends with an error
      return std::nullopt;
    }
    throw;
  }
}

}  // namespace blitlens
