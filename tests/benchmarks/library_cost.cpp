// Measures the time to wrap and copy images through the public API. docs/library.md describes the
// method.

#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <opencv2/core/ocl.hpp>

#include "blitlens/cuda.hpp"
#include "blitlens/opencl.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/backends/opencl/services.hpp"
#include "tests/benchmarks/target_row.hpp"

namespace blitlens::benchmark {
namespace {

/// The median of 15 batches.
double seconds_each(int batch, const std::function<void()>& work) {
  std::vector<Duration> times;
  for (int run = 0; run < 15; ++run) {
    const auto start = Clock::now();
    for (int i = 0; i < batch; ++i) {
      work();
    }
    times.push_back(Clock::now() - start);
  }
  return in_seconds(distribution_of(times).value_or(TimeDistribution{}).median) / batch;
}

/// `prepare(size)` allocates, and returns the call to time.
void time_wrapping(std::string_view name, const auto& prepare) {
  fmt::print("| {} |", name);
  for (const cv::Size size : {cv::Size(64, 64), {1920, 1080}, {7680, 4320}}) {
    fmt::print(" {:.0f} |", 1e9 * seconds_each(2000, prepare(size)));
  }
  fmt::print("\n");
}

void time_wrappings(bool has_cuda) {
  fmt::print("| ns | 64×64 | 1920×1080 | 7680×4320 |\n|---|--:|--:|--:|\n");
  time_wrapping("A pointer as a `Mat`", [](cv::Size size) {
    return [mat = cv::Mat(size, CV_8UC4)] { wrap(mat.data, mat.size(), CV_8UC4, mat.step, {}); };
  });
  time_wrapping("A `UMat` as a `cl_mem`", [](cv::Size size) {
    return [mat = cv::UMat(size, CV_8UC4)] { opencl::View(mat).buffer(); };
  });
  time_wrapping("A `cl_mem` as a `UMat`", [](cv::Size size) {
    return [home = opencl::View(cv::UMat(size, CV_8UC4)), size] {
      opencl::View(home.buffer(), size, CV_8UC4, home.pitch()).umat();
    };
  });
  if (!has_cuda) {
    return;
  }
  time_wrapping("A `CUdeviceptr` as a `GpuMat`", [](cv::Size size) {
    return [home = cuda::View::allocate(size, CV_8UC4), size] {
      cuda::View(home.address(), size, CV_8UC4, home.pitch()).gpu_mat();
    };
  });
  time_wrapping("A `GpuMat` as NV12 planes", [](cv::Size size) {
    return [mat = cuda::View::allocate({size.width, size.height * 3 / 2}, CV_8U).gpu_mat(), size] {
      cuda::Planes::split(mat, size, size.height);
    };
  });
}

/// The link's bandwidth is the best of 8 plain copies from pinned memory, as `doctor` measures it.
void time_upload(std::string_view name, cv::Mat pinned, const auto& target, auto queue,
                 const Link& link) {
  cv::Mat pageable(pinned.size(), pinned.type());
  cv::randu(pageable, 0, 256);
  pageable.copyTo(pinned);
  const auto rate_from = [&](const cv::Mat& source) {
    const double seconds = seconds_each(1, [&] { copy(source, target, queue).wait(); });
    return static_cast<double>(source.total() * source.elemSize()) / seconds / 1e9;
  };
  const auto text = [](double rate) { return fmt::format("{:.1f} GB/s", rate); };
  const double rate = rate_from(pinned);
  cv::Mat back;
  copy(target, back, queue).wait();
  if (cv::norm(back, pageable, cv::NORM_INF) != 0) {
    throw Error("the copy to {} is wrong", name);
  }
  print_target_row(fmt::format("A pinned `Mat` to {}", name),
                   fmt::format("{} (pageable: {})", text(rate), text(rate_from(pageable))),
                   "the measured link", text(link.upload_rate), rate / link.upload_rate, 0.9);
}

void time_library() {
  Backends backends;
  const bool has_cuda = !refusal_from([&] { cuda::device_in_use(backends); });
  cl_command_queue queue = opencl::opencv_queue();
  fmt::print("OpenCL on {}\n\n", cv::ocl::Device::getDefault().name());
  time_wrappings(has_cuda);

  print_target_heading();
  const cv::Size size(link_probe_size.width, link_probe_size.height);
  time_upload("a `cl_mem`", opencl::pinned_mat(size, CV_8UC4, queue),
              opencl::View(cv::UMat(size, CV_8UC4)), queue, opencl::measure_link(backends));
  if (has_cuda) {
    time_upload("CUDA", cuda::pinned_mat(size, CV_8UC4), cuda::View::allocate(size, CV_8UC4),
                cudaStream_t{}, cuda::measure_link(backends));
  }
}

}  // namespace
}  // namespace blitlens::benchmark

int main() {  // NOLINT(bugprone-exception-escape): only if stderr is closed
  const auto failure = blitlens::refusal_from(blitlens::benchmark::time_library);
  if (failure) {
    fmt::print(stderr, "{}\n", failure->reason);
  }
  return failure ? 1 : 0;
}
