// blitlens-playback-speed FILE [FILTER...]
//
// Prints the frames a second of unpaced playback into a 1920x1080 target, with default settings,
// and libmpv's with no filter. libmpv's software configurations are timed once each. Blitlens then
// alternates with libmpv on NVDEC if it uses NVDEC itself, and otherwise with the faster of those.
// Details go to stderr.
#include <algorithm>
#include <array>
#include <span>

#include "core/media/io/library.hpp"
#include "core/race/stopwatch.hpp"
#include "core/race/verification.hpp"
#include "tests/benchmarks/figure.hpp"
#include "tests/benchmarks/mpv_peer.hpp"
#include "ui/session/gl_session.hpp"

namespace blitlens::benchmark {
namespace {

constexpr int rounds = 3;
constexpr int warm_up_frames = 40;
/// Keeps libmpv away from the end of the file, where it would stall to restart.
constexpr int frames_left_unplayed = 20;
constexpr int most_timed_frames = 540;
/// libmpv is slower, and its rate is steady from the start.
constexpr int most_timed_peer_frames = 360;

constexpr MpvSetup mpv_on_nvdec{"NVDEC", "nvdec"};
constexpr std::array<MpvSetup, 2> mpv_in_software{{{"software"}, {"software, PBO", "no", true}}};

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

/// Checks the order of the frames as they play. The last frame's texture is then compared with a
/// CPU rendering of the same frame, from a separate software decoder.
PlaybackResult play_and_verify(const FilterChain& filters, const PlaybackRun& run) {
  Pipeline pipeline;
  pipeline.configure({nullptr, filters});
  Recorder untimed;
  PlaybackResult played = time_playback(pipeline, run, untimed);
  if (!played.parallel_failure.empty()) {
    throw Error("one decoder went on alone: {}", played.parallel_failure);
  }

  const Settings chosen{pipeline.strategy(), filters};
  fmt::print(stderr, "Blitlens, {}: {:.1f} frames/s (decoders: {})\n", chosen.strategy->id,
             played.fps(), played.decoders);

  FrameReader reader(run.file, {});
  reader.use_index(run.index);
  const std::optional<Frame> expected = reader.read(played.last.presentation.number);
  if (!expected) {
    throw Error("the file has no frame {}", played.last.presentation.number);
  }
  if (const PixelError error = check_newest(pipeline, chosen, *expected); !error.is_tolerable()) {
    throw Error("{}", error.describe());
  }
  return played;
}

void compare(const Input& file, const FilterChain& filters) {
  const SharedIndex index = index_by_scanning(file);
  const auto frames = static_cast<int>(std::min<FrameNumber>(
      (index ? index->count() : 0) - warm_up_frames - frames_left_unplayed, most_timed_frames));
  if (frames < warm_up_frames) {
    throw Error("{} is too short, or has no sound timestamps", file.path.string());
  }
  const auto time_peer = [&](const MpvSetup& peer) {
    const double fps =
        mpv_fps(file.path, peer, warm_up_frames, std::min(frames, most_timed_peer_frames));
    fmt::print(stderr, "libmpv, {}: {:.1f} frames/s\n", peer.name, fps);
    return fps;
  };
  std::vector<double> in_software;
  std::ranges::transform(mpv_in_software, std::back_inserter(in_software), time_peer);
  const auto best = std::ranges::max_element(in_software);

  std::vector<double> ours;
  std::vector<double> theirs;
  bool uses_nvdec = false;
  for (int round = 0; round < rounds; ++round) {
    // Each round ends on a different frame.
    const PlaybackResult played =
        play_and_verify(filters, {.file = file,
                                  .warm_up_frames = warm_up_frames + (7 * round),
                                  .timed_frames = frames,
                                  .index = index});
    ours.push_back(played.fps());
    uses_nvdec = played.last.memory() == Memory::cuda;
    theirs.push_back(
        time_peer(uses_nvdec ? mpv_on_nvdec : mpv_in_software.at(best - in_software.begin())));
  }
  print_figure("Blitlens", median_of(ours));
  print_figure("libmpv in software", uses_nvdec ? *best : median_of(theirs));
  if (uses_nvdec) {
    print_figure("libmpv on NVDEC", median_of(theirs));
  }
}

}  // namespace
}  // namespace blitlens::benchmark

int main(int argc, char** argv) {
  using namespace blitlens;
  try {
    const std::vector<std::string_view> arguments(argv + 1, argv + argc);
    if (arguments.empty()) {
      throw Error("usage: blitlens-playback-speed FILE [FILTER...]");
    }
    FilterChain filters;
    for (const std::string_view spec : std::span(arguments).subspan(1)) {
      filters.push_back(Filter::parse(spec));
    }
    ffmpeg::capture_log();
    const ui::GlSession session(ui::GlChoice::automatic);
    const auto context = session.factory()();
    benchmark::compare(Input(arguments[0]), filters);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
