// blitlens-analysis-speed [BACKEND...]
//
// Times each analysis of a 4K frame that is already in the backend's memory, from the call until
// the result is on the host. The histogram's and the scopes' times include the conversion to RGB.
// They depend on the picture: atomic additions to one bin take turns.
#include <algorithm>
#include <string_view>
#include <vector>

#include <opencv2/core.hpp>

#include "core/filters/analyses/analysis_table.hpp"
#include "core/image/mat.hpp"
#include "core/image/test_pattern.hpp"
#include "core/process/processor.hpp"
#include "core/timing/statistics.hpp"
#include "tests/benchmarks/figure.hpp"

namespace blitlens {
namespace {

/// Noise around mid grey, whose amplitude is `contrast` times the full range.
Frame noise_on_backend(Processor& processor, const PixelFormat& pixel, double contrast,
                       unsigned seed) {
  const Frame noise = make_test_pattern({pixel, {3840, 2160}}, seed);
  const double middle = 1 << (pixel.depth + pixel.shift - 1);
  for (int plane = 0; plane < pixel.plane_count(); ++plane) {
    const cv::Mat samples = as_mat(std::get<HostPicture>(noise.picture), plane);
    samples.convertTo(samples, -1, contrast, middle * (1 - contrast));
  }
  Frame copy = processor.backend().allocate(processor.backends(), noise.format());
  processor.render(noise, {.size = noise.format().size, .target = copy.picture, .keeps_yuv = true});
  return copy;
}

void time_analyses(const BackendInfo& backend) {
  Processor processor;
  processor.configure_for_memory(&backend, {});
  for (const auto& [name, pixel] : {std::pair{"nv12", nv12},
                                    {"yuv420p", {Layout::planar, {2, 2}}},
                                    {"p010", {Layout::semi_planar, {2, 2}, 10, 6}}}) {
    for (const double contrast : {1.0, 0.02}) {
      Frame frame = noise_on_backend(processor, pixel, contrast, 1);
      frame.reference = std::make_shared<Frame>(noise_on_backend(processor, pixel, contrast, 2));
      for (const AnalysisInfo& row : analysis_table()) {
        std::vector<Duration> times(backend.uses_device() ? 51 : 7);
        std::ranges::generate(times, [&] {
          const auto start = Clock::now();
          processor.analyse(frame, {row.analysis});
          return Clock::now() - start;
        });
        benchmark::print_figure(fmt::format("{} {} {} {}, ms", backend.id, name,
                                            contrast < 1 ? "grain" : "noise", row.name),
                                in_ms(distribution_of(times).value_or(TimeDistribution{}).median));
      }
    }
  }
}

}  // namespace
}  // namespace blitlens

int main(int argc, char** argv) {
  using namespace blitlens;
  try {
    const std::vector<std::string_view> chosen(argv + 1, argv + argc);
    for (const BackendInfo* backend : backend_table()) {
      if (backend->why_not_for_export.empty() &&
          (chosen.empty() || std::ranges::count(chosen, backend->id) > 0)) {
        time_analyses(*backend);
      }
    }
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
