#include "tests/benchmarks/kernel_speed/bench.hpp"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "core/backends/cpu/services.hpp"
#include "core/base/error.hpp"
#include "core/image/image.hpp"
#include "core/image/test_pattern.hpp"
#include "core/race/verification.hpp"
#include "core/timing/statistics.hpp"

namespace blitlens::benchmark {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t bytes_of_targets = 200'000'000;  // four times the largest GPU cache
constexpr int batches = 7;
constexpr Duration shortest_batch = 4ms;  // long enough to make the final wait negligible

HostPicture picture_of(const Frame& frame) {
  return std::get<HostPicture>(frame.picture);
}

/// Computed in floats, and by no code of Blitlens's.
cv::Mat exact_blur(const HostPicture& input, const ops::Gaussian& blur) {
  cv::Mat values;
  as_mat(input, 0).convertTo(values, CV_32F);
  cv::GaussianBlur(values, values, {blur.size, blur.size}, blur.sigma);
  cv::Mat rounded;
  values.convertTo(rounded, CV_8U);
  return rounded;
}

}  // namespace

Bench::Bench(const PictureFormat& format, const std::vector<Rig*>& rigs) {
  while (frames_.size() <
         std::max<std::size_t>(bytes_of_targets / target_format(format).bytes(), 3)) {
    frames_.push_back(make_test_pattern(format, static_cast<unsigned>(frames_.size() + 1)));
  }
  for (Rig* rig : rigs) {
    if (rig != nullptr) {
      rig->load(frames_);
    }
  }
}

std::optional<double> Bench::time(Rig* rig, const FilterChain& chain) const {
  std::optional<double> best;
  for (const Rig::Call& call : rig != nullptr ? rig->calls_for(chain) : std::vector<Rig::Call>()) {
    const double ms = time(*rig, call);
    best = std::min(best.value_or(ms), ms);
    verify(*rig, chain);
  }
  return best;
}

double Bench::time(Rig& rig, const Rig::Call& call) const {
  const auto run = [&](int laps) {
    const auto start = Clock::now();
    for (std::size_t i = 0; i < laps * frames_.size(); ++i) {
      call(i % frames_.size());
    }
    rig.finish();
    return Clock::now() - start;
  };
  run(1);  // a warm-up, which compiles and allocates
  const int laps = static_cast<int>(shortest_batch / run(1)) + 1;
  std::vector<Duration> times(batches);
  std::ranges::generate(times, [&] { return run(laps); });
  return in_ms(distribution_of(times).value_or(TimeDistribution{}).median) / laps /
         static_cast<double>(frames_.size());
}

void Bench::verify(Rig& rig, const FilterChain& chain) const {
  const cv::Mat actual = rig.result(1);
  if (actual.empty()) {
    return;
  }
  const PictureFormat& format = frames_[1].format();
  HostPicture input = picture_of(frames_[1]);
  cv::Mat converted;
  if (format.pixel.has_chroma() && !chain.empty()) {
    // Start from the rig's own conversion, because a filter can amplify a rounding difference of
    // one level.
    rig.calls_for({}).front()(1);
    converted = rig.result(1);
    input = as_picture(converted, target_format(format));
  }
  const HostPicture previous = picture_of(frames_[0]);
  const Operation last = passes_for(chain).back().operation;
  const auto* blur = std::get_if<ops::Gaussian>(&last);
  const cv::Mat expected =
      blur != nullptr && chain.size() == 1 && format.pixel == rgba8
          ? exact_blur(input, *blur)
          : cpu::process(input, chain, needs_previous(chain) ? &previous : nullptr);
  const bool is_exact = !chain.empty() && (std::holds_alternative<ops::PointOp>(last) ||
                                           std::holds_alternative<ops::Median>(last) ||
                                           std::holds_alternative<ops::Morphology>(last));
  if (const PixelError error{largest_difference(actual, expected, format.pixel.is_float ? 1e-5 : 1),
                             "the last filter"};
      error.worst.levels > (is_exact ? 0 : 1)) {
    throw Error("{}: {}", chain_text(chain), error.describe());
  }
}

}  // namespace blitlens::benchmark
