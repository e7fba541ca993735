// Measures how long imshow holds its caller, while the real viewer shows the images.
// docs/library.md describes the method.

#include <chrono>
#include <functional>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "blitlens/imshow.hpp"
#include "core/base/error.hpp"
#include "core/timing/statistics.hpp"
#include "tests/benchmarks/target_row.hpp"

namespace blitlens::benchmark {
namespace {

constexpr auto title = "imshow's cost";
constexpr std::chrono::milliseconds frame_interval{16};

std::string text_of(const TimeDistribution& times) {
  return fmt::format("{:.3f} ms (95%: {:.3f})", in_ms(times.median), in_ms(times.p95));
}

/// Calls `work` 200 times. Pauses between calls, and throws if the window does not stay open.
TimeDistribution time_calls(std::chrono::milliseconds pause, const std::function<void()>& work) {
  std::vector<Duration> times(200);
  for (Duration& time : times) {
    const Clock::time_point start = Clock::now();
    work();
    time = Clock::now() - start;
    if (wait_for_window(title, pause)) {
      throw Error("the window has closed");
    }
  }
  return distribution_of(times).value_or(TimeDistribution{});
}

void time_on_cuda(cv::Mat& pixels) {
  constexpr double budget = 0.3;
  const cuda::View view = cuda::View::allocate(pixels.size(), pixels.type());
  cuda::copy(pixels, view, nullptr).wait();
  const auto show = [gpu_mat = view.gpu_mat()] {
    imshow(title, static_cast<const cv::cuda::GpuMat&>(gpu_mat));
  };
  const TimeDistribution paced = time_calls(frame_interval, show);
  const TimeDistribution unpaced = time_calls({}, show);
  const cuda::View other = cuda::View::allocate(pixels.size(), pixels.type());
  const TimeDistribution queued =
      time_calls(frame_interval, [&] { cuda::copy(view, other, nullptr); });
  const TimeDistribution download =
      time_calls({}, [&] { cuda::copy(view, pixels, nullptr).wait(); });
  print_target_row("`imshow` of a 4K `GpuMat`, 60 a second", text_of(paced), "a budget", "0.3 ms",
                   budget / in_ms(paced.median), 1);
  print_target_row("`imshow` of a 4K `GpuMat`, with no pause", text_of(unpaced), "a budget",
                   "0.3 ms", budget / in_ms(unpaced.median), 1);
  print_target_row("`imshow` of a 4K `GpuMat`, 60 a second", text_of(paced),
                   "a download to a `Mat`", text_of(download),
                   in_ms(download.median) / in_ms(paced.median), 1);
  fmt::print("\nQueueing a bare copy within the device, 60 a second, takes {}\n", text_of(queued));
}

void time_imshow() {
  cv::Mat pixels(2160, 3840, CV_8UC4);
  cv::randu(pixels, 0, 256);
  const Clock::time_point start = Clock::now();
  imshow(title, pixels);
  fmt::print("The first call, which starts the viewer, takes {:.1f} ms\n",
             in_ms(Clock::now() - start));
  wait_for_window(title, std::chrono::seconds(4));  // for the viewer to load

  print_target_heading();
  cv::Mat copy = pixels.clone();
  const TimeDistribution shown = time_calls(frame_interval, [&] { imshow(title, pixels); });
  const TimeDistribution copied = time_calls(frame_interval, [&] { pixels.copyTo(copy); });
  print_target_row("`imshow` of a 4K `Mat`, 60 a second", text_of(shown), "`Mat::copyTo`",
                   text_of(copied), in_ms(copied.median) / in_ms(shown.median), 0.5);
  if (const auto refusal = refusal_from([] { cuda::View::allocate({1, 1}, CV_8U); })) {
    fmt::print("\nThe `GpuMat` is not measured: {}\n", refusal->reason);
  } else {
    time_on_cuda(pixels);
  }
}

}  // namespace
}  // namespace blitlens::benchmark

int main() {  // NOLINT(bugprone-exception-escape): only if stderr is closed
  const auto failure = blitlens::refusal_from(blitlens::benchmark::time_imshow);
  blitlens::close_windows();
  if (failure) {
    fmt::print(stderr, "{}\n", failure->reason);
  }
  return failure ? 1 : 0;
}
