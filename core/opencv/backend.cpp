#include "core/opencv/backend.hpp"

#include <vector>

#include <opencv2/imgproc.hpp>

#include "core/filters/conversion.hpp"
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

// cv::cvtColor would be one call, but it knows only 8-bit BT.601 and repeats chroma. cv::transform
// would be two, but it runs on the CPU.
void Backend::convert(const UMatPicture& source, const cv::UMat& target) {
  const cv::UMat& y = source.planes[0];
  if (source.format.pixel.layout == Layout::rgba) {
    y.copyTo(target);
    return;
  }
  const kernels::Conversion c = conversion_for(source.format);
  if (source.format.pixel.layout == Layout::grey) {
    y.convertTo(luma_, CV_8U, c.luma_gain, c.red.bias);
    cv::cvtColor(luma_, target, cv::COLOR_GRAY2RGBA);
    return;
  }

  upsample_chroma(source);
  const cv::UMat& u = chroma_[0].full;
  const cv::UMat& v = chroma_[1].full;
  cv::addWeighted(y, c.luma_gain, v, c.red.v, c.red.bias, rgba_[0], CV_8U);
  cv::addWeighted(u, c.green.u, v, c.green.v, c.green.bias, green_from_chroma_);
  cv::addWeighted(y, c.luma_gain, green_from_chroma_, 1, 0, rgba_[1], CV_8U);
  cv::addWeighted(y, c.luma_gain, u, c.blue.u, c.blue.bias, rgba_[2], CV_8U);
  if (rgba_[3].size() != y.size()) {
    rgba_[3] = cv::UMat(y.size(), CV_8U, cv::Scalar(255));
  }
  cv::merge(rgba_, target);
}

void Backend::upsample_chroma(const UMatPicture& source) {
  const kernels::Conversion c = conversion_for(source.format);
  // cv::resize knows only chroma in the centre, and on a UMat this knows only a constant border.
  const cv::Matx23d to_bordered(c.across.scale, 0, c.across.offset + 1,  //
                                0, c.down.scale, c.down.offset + 1);
  for (int i = 0; Chroma & chroma : chroma_) {
    const cv::UMat* stored = &chroma.stored;
    if (source.format.pixel.layout == Layout::semi_planar) {
      cv::extractChannel(source.planes[1], chroma.stored, i);
    } else {
      stored = &source.planes.at(1 + i);
    }
    if (source.format.pixel.subsampling == Size{1, 1}) {
      stored->convertTo(chroma.full, CV_32F);
    } else {
      cv::copyMakeBorder(*stored, chroma.bordered, 1, 1, 1, 1, cv::BORDER_REPLICATE);
      chroma.bordered.convertTo(chroma.floats, CV_32F);
      cv::warpAffine(chroma.floats, chroma.full, to_bordered, cv_size(source.format.size),
                     cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    }
    ++i;
  }
}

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
