// blitlens-playback-speed gpu|no-gpu FILE
//
// Compares unpaced playback into a 1920x1080 target with libmpv's, and prints rows of the table of
// targets. Each libmpv configuration is timed once, and the fastest then alternates with Blitlens.
// Details go to stderr.
#include <algorithm>
#include <map>

#include "core/media/io/library.hpp"
#include "core/race/stopwatch.hpp"
#include "core/race/verification.hpp"
#include "tests/benchmarks/mpv_peer.hpp"
#include "tests/benchmarks/target_row.hpp"
#include "ui/session/gl_session.hpp"

namespace blitlens::benchmark {
namespace {

constexpr int rounds = 3;
constexpr int warm_up_frames = 40;
/// Keeps libmpv away from the end of the file, where it would stall to restart.
constexpr int frames_left_unplayed = 20;
constexpr int most_timed_frames = 540;

struct Contest {
  std::string_view what;
  Settings settings;
  DecoderChoice decoder = DecoderChoice::automatic;
  std::vector<MpvSetup> peers;
  double wanted = 1;
  std::vector<CacheSize> caches{CacheSize()};  ///< cache sizes; one table row each
};

Contest contest_named(std::string_view name) {
  std::vector<MpvSetup> peers{{"software", "no"}, {"software, PBO", "no", true}};
  if (name == "gpu") {
    peers.push_back({"NVDEC", "nvdec"});
    return {"playback_fps, NVDEC, cuda-texture, blur 31",
            {find_strategy("cuda-texture"), {Filter::parse("gaussian:size=31")}},
            DecoderChoice::nvdec,
            peers,
            2.5,
            {std::nullopt, default_cache_bytes}};
  }
  if (!gl::is_software(gl::renderer())) {
    throw Error("no-gpu needs software GL, and this is {}", gl::renderer());
  }
  return {"playback_fps with no GPU, cpu-pbo",
          {find_strategy("cpu-pbo")},
          DecoderChoice::software,
          peers};
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

MpvSetup fastest_peer(const Contest& contest, const Input& file, int frames) {
  std::vector<double> rates;
  for (const MpvSetup& peer : contest.peers) {
    rates.push_back(mpv_fps(file.path, peer, warm_up_frames, frames));
    fmt::print(stderr, "trial of libmpv, {}: {:.1f} frames/s\n", peer.name, rates.back());
  }
  return contest.peers.at(std::ranges::max_element(rates) - rates.begin());
}

/// Checks the order of the frames as they play. The last frame's texture is then compared with a
/// CPU rendering of the same frame, from a separate software decoder.
PlaybackResult play_and_verify(const Contest& contest, const PlaybackRun& run) {
  Pipeline pipeline;
  pipeline.configure(contest.settings);
  Recorder untimed;
  PlaybackResult played = time_playback(pipeline, run, untimed);
  if (!played.parallel_failure.empty()) {
    throw Error("one decoder went on alone: {}", played.parallel_failure);
  }

  FrameReader reader(run.file, {});
  reader.use_index(run.index);
  const std::optional<Frame> expected = reader.read(played.last.presentation.number);
  if (!expected) {
    throw Error("the file has no frame {}", played.last.presentation.number);
  }
  if (const PixelError error = check_newest(pipeline, contest.settings, *expected);
      !error.is_tolerable()) {
    throw Error("{}", error.describe());
  }
  return played;
}

void hold(const Contest& contest, const Input& file) {
  const SharedIndex index = index_by_scanning(file);
  const auto frames = static_cast<int>(std::min<FrameNumber>(
      (index ? index->count() : 0) - warm_up_frames - frames_left_unplayed, most_timed_frames));
  if (frames < warm_up_frames) {
    throw Error("{} is too short, or has no sound timestamps", file.path.string());
  }
  const MpvSetup peer = fastest_peer(contest, file, frames / 3);

  std::map<CacheSize, std::vector<double>> ours;
  std::vector<double> theirs;
  Size size;
  for (int round = 0; round < rounds; ++round) {
    for (const CacheSize& cache : contest.caches) {
      // Each round ends on a different frame.
      const PlaybackResult played =
          play_and_verify(contest, {.file = file,
                                    .decoder = contest.decoder,
                                    .warm_up_frames = warm_up_frames + (7 * round),
                                    .timed_frames = frames,
                                    .index = index,
                                    .cache_bytes = cache});
      size = played.last.format().size;
      ours[cache].push_back(played.fps());
      fmt::print(stderr, "Blitlens: {:.1f} frames/s (decoders: {})\n", played.fps(),
                 played.decoders);
    }
    theirs.push_back(mpv_fps(file.path, peer, warm_up_frames, frames));
    fmt::print(stderr, "libmpv: {:.1f} frames/s\n", theirs.back());
  }
  for (const auto& [cache, rates] : ours) {
    const std::string memory = cache ? fmt::format(", cache of {} GiB", *cache >> 30U) : "";
    print_target_row(fmt::format("{}, {}×{}{}", contest.what, size.width, size.height, memory),
                     fmt::format("{:.1f} frames/s", median_of(rates)),
                     fmt::format("libmpv at its best ({}), no filter", peer.name),
                     fmt::format("{:.1f} frames/s", median_of(theirs)),
                     median_of(rates) / median_of(theirs), contest.wanted);
  }
}

}  // namespace
}  // namespace blitlens::benchmark

int main(int argc, char** argv) {
  using namespace blitlens;
  try {
    const std::vector<std::string_view> arguments(argv + 1, argv + argc);
    if (arguments.size() != 2 || (arguments[0] != "gpu" && arguments[0] != "no-gpu")) {
      throw Error("usage: blitlens-playback-speed gpu|no-gpu FILE");
    }
    ffmpeg::capture_log();
    const ui::GlSession session(ui::GlChoice::automatic);
    const auto context = session.factory()();
    benchmark::hold(benchmark::contest_named(arguments[0]), Input(arguments[1]));
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
