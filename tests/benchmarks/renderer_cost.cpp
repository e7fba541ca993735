// Compares the frame time through the public Renderer with the race's frame time for the same
// strategy. docs/performance.md describes the method.

#include <vector>

#include <fmt/format.h>

#include "blitlens/renderer.hpp"
#include "blitlens/video.hpp"
#include "core/gl/context.hpp"
#include "core/race/race.hpp"
#include "tests/benchmarks/target_row.hpp"
#include "ui/session/gl_session.hpp"

namespace blitlens::benchmark {
namespace {

constexpr auto strategy_id = "cuda-texture";
constexpr int timed_frames = 300;

Duration race_frame_time(const gl::ContextFactory& factory, const std::filesystem::path& clip,
                         const std::vector<std::string>& specs) {
  RaceSetup setup{.file = clip, .strategies = {find_strategy(strategy_id)}, .frames = timed_frames};
  std::ranges::transform(specs, std::back_inserter(setup.filters), Filter::parse);
  return run_race(factory, setup).value_or(RaceReport{}).ranking.at(0).frame_time.median;
}

/// Times a frame as the race does: cycling through six images, from the call until glFinish
/// returns.
template <class Kind>
Duration renderer_frame_time(const std::filesystem::path& clip, int type,
                             const std::vector<std::string>& specs, const auto& as_argument) {
  VideoReader<Kind> reader(clip, {.type = type});
  std::vector<Kind> images;
  for (std::optional<VideoFrame<Kind>> frame; images.size() < 6 && (frame = reader.read());) {
    images.push_back(frame->picture);
  }
  Renderer renderer(strategy_id);
  renderer.set_filters(specs);
  constexpr int warm_up_frames = 8;
  std::vector<Duration> times;
  for (int i = 0; i < warm_up_frames + timed_frames; ++i) {
    const auto& image = as_argument(images.at(i % images.size()));
    const auto start = Clock::now();
    renderer.render(image, nullptr);
    gl::finish();
    if (i >= warm_up_frames) {
      times.push_back(Clock::now() - start);
    }
    renderer.finish();
  }
  if (renderer.take_timings().back().host_bytes() != 0) {
    throw Error("the image crossed the bus: {}", renderer.why_through_host());
  }
  return distribution_of(times).value_or(TimeDistribution{}).median;
}

void compare(const std::filesystem::path& clip) {
  const ui::GlSession session(ui::GlChoice::automatic);
  const auto as_gpu_mat = [](const cuda::View& view) { return view.gpu_mat(); };
  print_target_heading();
  for (const std::vector<std::string>& specs : {std::vector<std::string>{}, {"gaussian:size=31"}}) {
    const Duration race = race_frame_time(session.factory(), clip, specs);
    const auto context = session.factory()();
    const auto print = [&](std::string_view image, Duration ours) {
      const auto text = [](Duration time) { return fmt::format("{:.3f} ms", in_ms(time)); };
      print_target_row(fmt::format("{}, {}", image, specs.empty() ? "no filter" : specs[0]),
                       text(ours), "the race, from NVDEC", text(race), in_ms(race) / in_ms(ours),
                       1 / 1.1);
    };
    print("A BGR `GpuMat`", renderer_frame_time<cuda::View>(clip, CV_8UC3, specs, as_gpu_mat));
    print("An RGBA `GpuMat`", renderer_frame_time<cuda::View>(clip, CV_8UC4, specs, as_gpu_mat));
    print("NV12 planes", renderer_frame_time<cuda::Planes>(clip, CV_8UC4, specs, std::identity()));
  }
}

}  // namespace
}  // namespace blitlens::benchmark

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only if stderr is closed
  if (argc != 2) {
    fmt::print(stderr, "usage: blitlens-renderer-cost VIDEO\n");
    return 2;
  }
  const auto failure = blitlens::refusal_from([&] { blitlens::benchmark::compare(argv[1]); });
  if (failure) {
    fmt::print(stderr, "{}\n", failure->reason);
  }
  return failure ? 1 : 0;
}
