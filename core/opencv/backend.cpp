#include "core/opencv/backend.hpp"

#include <vector>

#include <opencv2/imgproc.hpp>

#include "core/opencl/backend.hpp"

namespace blitlens::opencv {
namespace {

/// OpenCV keeps a context for as long as the thread lives, so it gets none that is tied to GL's.
cv::ocl::OpenCLExecutionContext make_context(const opencl::Device& chosen) {
  if (!cv::ocl::haveOpenCL()) {
    throw Unavailable({"OpenCV's OpenCL is turned off or was not built",
                       "unset OPENCV_OPENCL_RUNTIME, or install an OpenCV that has OpenCL"});
  }
  const auto context =
      cv::ocl::Context::fromDevice(cv::ocl::Device::fromHandle(chosen.get().get()));
  const cv::ocl::Device& device =
      context.device(0);  // it takes no other object for the same device
  const cv::ocl::Queue queue(context, device);
  return cv::ocl::OpenCLExecutionContext::create(context, device, queue.getProfilingQueue());
}

cv::Size cv_size(Size size) {
  return {size.width, size.height};
}

}  // namespace

Backend::Backend(Backends& backends)
    : context_(make_context(backends.get<opencl::Backend>().device())),
      queue_(static_cast<cl_command_queue>(context_.getQueue().ptr()), true) {}

void Backend::apply(const ops::Gaussian& gaussian, const cv::UMat& source, const cv::UMat& target) {
  // Not cv::GaussianBlur, which rounds 8-bit weights to 1/256 and is up to 4 levels off when wide.
  const cv::Mat taps = cv::getGaussianKernel(gaussian.size, gaussian.sigma, CV_32F);
  cv::sepFilter2D(source, target, CV_8U, taps, taps, {-1, -1}, 0, cv::BORDER_REFLECT_101);
}

void Backend::apply(const ops::Sobel& sobel, const cv::UMat& source, const cv::UMat& target) {
  cv::Sobel(source, across_, CV_32F, 1, 0);
  cv::Sobel(source, down_, CV_32F, 0, 1);
  cv::magnitude(across_, down_, across_);
  across_.convertTo(target, CV_8U, sobel.gain);
  cv::mixChannels(std::vector{source}, std::vector{target}, std::vector{3, 3});
}

void Backend::apply(const ops::Grayscale& /*grayscale*/, const cv::UMat& source,
                    const cv::UMat& target) {
  cv::cvtColor(source, luma_, cv::COLOR_RGBA2GRAY);
  // Channel 0 is the luma, and 1 to 4 are the source's.
  cv::mixChannels(std::vector{luma_, source}, std::vector{target},
                  std::vector{0, 0, 0, 1, 0, 2, 4, 3});
}

void Backend::apply(const ops::Invert& /*invert*/, const cv::UMat& source, const cv::UMat& target) {
  cv::bitwise_xor(source, cv::Scalar(255, 255, 255, 0), target);
}

const cv::UMat& Backend::scratch(std::size_t index, Size size) {
  scratch_.at(index).create(cv_size(size), CV_8UC4);
  return scratch_.at(index);
}

void Backend::Counter::count(const cv::UMat& before, const cv::UMat& after,
                             const cv::UMat& target) {
  cv::absdiff(before, after, change_);
  for (int i = 0; cv::UMat & counts : counts_) {
    // Given more than one channel, cv::calcHist would bring the picture to the host.
    cv::extractChannel(i < 3 ? after : change_, channel_, i % 3);
    cv::calcHist(std::vector{channel_}, {0}, cv::noArray(), counts, {256}, {0, 256});
    ++i;
  }
  after.copyTo(target);
}

void Backend::Counter::fetch(Recorder& recorder) {
  const std::size_t bytes = counts_.size() * sizeof(Histogram::Counts);
  recorder.time(Stage::wait("counted"), [] { cv::ocl::finish(); });
  backend_->time(Stage::copy("counts", Memory::opencl, Memory::host, bytes), recorder, [&] {
    histogram_ = {};
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      Histogram::Counts& sum = i < 3 ? histogram_.rgb.at(i) : histogram_.change;
      const cv::Mat counts = counts_.at(i).getMat(cv::ACCESS_READ);
      for (int level = 0; level < counts.rows; ++level) {
        sum.at(level) += static_cast<std::uint32_t>(counts.at<float>(level));
      }
    }
  });
}

void Backend::MarkerSpan::begin() {
  EventSpan::begin();
  end();
}

void Backend::MarkerSpan::end() {
  cl::Event marker;
  opencl::check(queue_.enqueueMarkerWithWaitList(nullptr, &marker), "clEnqueueMarkerWithWaitList");
  add(marker);
}

}  // namespace blitlens::opencv
