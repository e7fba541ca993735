#include "core/backends/opencv/backend.hpp"

#include <cmath>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "core/image/mat.hpp"

namespace blitlens::opencv {
namespace {

/// Wraps our OpenCL context for OpenCV. cv::ocl::Context::fromDevice is avoided: all threads would
/// share its single context per device, and another thread can find that context half-constructed.
/// If `queue` is empty, a new one is made.
cv::ocl::OpenCLExecutionContext make_context(const opencl::Device& own, cv::ocl::Queue queue = {}) {
  if (!cv::ocl::haveOpenCL()) {
    throw Unavailable({"OpenCV's OpenCL is turned off or was not built",
                       "unset OPENCV_OPENCL_RUNTIME, or install an OpenCV that has OpenCL"});
  }
  const auto context = cv::ocl::Context::fromHandle(own.context()());
  const cv::ocl::Device& device =
      context.device(0);  // OpenCV accepts only the context's own device object
  if (queue.ptr() == nullptr) {
    queue = cv::ocl::Queue(context, device).getProfilingQueue();
  }
  return cv::ocl::OpenCLExecutionContext::create(context, device, queue);
}

void copy_alpha(const cv::UMat& from, const cv::UMat& to) {
  cv::mixChannels(std::vector{from}, std::vector{to}, std::vector{3, 3});
}

opencl::DevicePixels view_of(const cv::UMat& image, cv::AccessFlag access) {
  if (image.empty()) {
    return {};
  }
  return {{{static_cast<cl_mem>(image.handle(access)), image.offset}, image.step},
          {image.cols, image.rows}};
}

/// `picture` holds the views of the operands' planes, and must outlive the result.
opencl::Backend::Operands views_of(const Backend::Operands& operands,
                                   opencl::DevicePicture& picture) {
  if (operands.planes != nullptr) {
    picture.format = operands.planes->format;
    for (int index = 0; index < picture.format.pixel.plane_count(); ++index) {
      picture.planes.at(index) = view_of(operands.planes->planes.at(index), cv::ACCESS_READ).plane;
    }
  }
  return {view_of(operands.source, cv::ACCESS_READ), view_of(operands.other, cv::ACCESS_RW),
          operands.planes != nullptr ? &picture : nullptr, view_of(operands.next, cv::ACCESS_READ)};
}

/// Builds a four-channel cv::LUT table for each step. The alpha channel is the identity.
std::vector<cv::UMat> tables_of(const ops::PointOp& filters) {
  std::vector<cv::UMat> tables;
  for (const kernels::ColourStep& step : filters.steps()) {
    cv::Mat4b table(1, 256);
    for (int given = 0; const uchar level : step.table) {
      table(given) = {level, level, level, static_cast<uchar>(given)};
      ++given;
    }
    table.copyTo(tables.emplace_back());
  }
  return tables;
}

}  // namespace

Backend::Backend(Backends& backends)
    : device_(backends.devices().callers_opencl ? opencl::chosen_device(backends)
                                                : opencl::chosen_device(backends).in_new_context()),
      context_(make_context(device_)),
      stream_(cl::CommandQueue(static_cast<cl_command_queue>(context_.getQueue().ptr()), true)) {}

bool Backend::is_bound() const {
  const auto& bound = cv::ocl::OpenCLExecutionContext::getCurrentRef();
  return !bound.empty() && bound.getQueue().ptr() == stream_.get()();
}

void Backend::unload_programs() {
  const cv::ocl::Queue queue = context_.getQueue();
  const auto marker = std::make_shared<cv::ocl::Context::UserContext>();
  context_.getContext().setUserContext(marker);
  bind();  // so that the context that is released next is ours
  images_ = {};
  cv::UMat().create(1, 1, CV_8U);  // OpenCV frees its own temporary UMats at the next allocation
  cv::ocl::OpenCLExecutionContext::getCurrentRef().release();
  context_.release();
  if (marker.use_count() == 1) {  // the wrapper has gone
    variants_.clear();
  }
  context_ = make_context(device_, queue);
  bind();
}

opencl::Backend& Backend::own_kernels() {
  if (!own_kernels_) {
    own_kernels_.emplace(opencl::Device(stream_.get()));
  }
  return *own_kernels_;
}

void Backend::launch(const FloatCall& call, const Operands& operands, const cv::UMat& target,
                     Stream& /*stream*/) {
  opencl::DevicePicture picture;
  own_kernels().launch(call, views_of(operands, picture), view_of(target, cv::ACCESS_WRITE),
                       own_queue_);
}

void Backend::convert(const UMatPicture& source, const PointOpArgs<Pixels>& point_args,
                      const cv::UMat& target, Stream& stream) {
  const auto convert_to = [&](const cv::UMat& rgba) {
    if (source.format.has_field_chroma()) {  // which no stock call interpolates
      launch(
          float_call::convert(source.format, FloatImage::of(rgba8, source.format.size), {}, false),
          {.planes = &source}, rgba, stream);
    } else {
      images_.converter.convert(source, rgba);
    }
  };
  if (point_args.filters.steps().empty()) {
    convert_to(target);
    return;
  }
  images_.converted.create(target.size(), CV_8UC4);
  convert_to(images_.converted);
  apply(point_args, images_.converted, target, stream);
}

void Backend::apply(const PointOpArgs<Pixels>& point_args, const cv::UMat& source,
                    const cv::UMat& target, Stream& /*stream*/) {
  const std::span steps = point_args.filters.steps();
  if (steps.empty()) {
    source.copyTo(target);
    return;
  }
  const std::vector<cv::UMat>& tables = images_.tables.of(
      point_args.filters.shared_steps(), [&] { return tables_of(point_args.filters); });
  cv::UMat input = source;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    images_.stepped.at(i % 2).create(source.size(), CV_8UC4);
    const cv::UMat& output = i + 1 == steps.size() ? target : images_.stepped.at(i % 2);
    if (steps[i].mixing == kernels::no_mixing) {
      cv::LUT(input, tables[i], output);
    } else if (ops::has_identity_table(steps[i])) {
      mix(steps[i], point_args, input, output);
    } else {
      images_.mixed.create(source.size(), CV_8UC4);
      mix(steps[i], point_args, input, images_.mixed);
      cv::LUT(images_.mixed, tables[i], output);
    }
    input = output;
  }
}

void Backend::mix(const kernels::ColourStep& step, const PointOpArgs<Pixels>& point_args,
                  const cv::UMat& source, const cv::UMat& target) {
  if (step.mixing == kernels::subtracting) {
    cv::absdiff(source, point_args.history_valid ? point_args.history : source, target);
    copy_alpha(source, target);
    source.copyTo(point_args.history);
    return;
  }
  cv::cvtColor(source, images_.luma, cv::COLOR_RGBA2GRAY);
  images_.grey.create(source.size(), CV_8UC4);
  // Input channel 0 is the luma, and channels 1 to 4 are the source's RGBA.
  cv::mixChannels(std::vector{images_.luma, source},
                  std::vector{step.saturation == 0 ? target : images_.grey},
                  std::vector{0, 0, 0, 1, 0, 2, 4, 3});
  if (step.saturation != 0) {
    // Add half a fixed-point unit, so that ties round up as on the other backends.
    const double unit = std::ldexp(1, -kernels::saturation_bits);
    cv::addWeighted(source, step.saturation * unit, images_.grey, 1 - (step.saturation * unit),
                    unit / 2, target);
  }
}

void Backend::apply(const ops::Gaussian& gaussian, const cv::UMat& source, const cv::UMat& target,
                    Stream& /*stream*/) {
  variants_.emplace("gaussian", gaussian.size, gaussian.sigma);
  // cv::GaussianBlur is avoided: for 8-bit images it rounds the weights to 1/256, which puts a wide
  // blur up to 4 levels off.
  const cv::Mat taps = cv::getGaussianKernel(gaussian.size, gaussian.sigma, CV_32F);
  cv::sepFilter2D(source, target, CV_8U, taps, taps, {-1, -1}, 0, cv::BORDER_REFLECT_101);
}

void Backend::apply(const ops::Box& box, const cv::UMat& source, const cv::UMat& target,
                    Stream& /*stream*/) {
  variants_.emplace("box", box.size, 0);
  cv::blur(source, target, {box.size, box.size});
}

void Backend::apply(const ops::Sharpen& sharpen, const cv::UMat& source, const cv::UMat& target,
                    Stream& /*stream*/) {
  variants_.emplace("sharpen", 3, sharpen.amount);
  cv::filter2D(source, target, CV_8U, cv::Matx33f(sharpen.weights().data()));
  copy_alpha(source, target);
}

void Backend::apply(const ops::Sobel& sobel, const cv::UMat& source, const cv::UMat& target,
                    Stream& /*stream*/) {
  cv::Sobel(source, images_.across, CV_32F, 1, 0);
  cv::Sobel(source, images_.down, CV_32F, 0, 1);
  cv::magnitude(images_.across, images_.down, images_.across);
  images_.across.convertTo(target, CV_8U, sobel.gain);
  copy_alpha(source, target);
}

void Backend::apply(const ops::Median& median, const cv::UMat& source, const cv::UMat& target,
                    Stream& /*stream*/) {
  cv::medianBlur(source, target, median.size);
}

void Backend::apply(const ops::Bilateral& bilateral, const cv::UMat& source, const cv::UMat& target,
                    Stream& /*stream*/) {
  variants_.emplace("bilateral", bilateral.size, bilateral.sigma_colour);
  cv::cvtColor(source, images_.colours, cv::COLOR_RGBA2RGB);
  cv::bilateralFilter(images_.colours, images_.smoothed, bilateral.size, bilateral.sigma_colour,
                      bilateral.sigma_space);
  // Input channels 0 to 2 are the smoothed RGB, and channels 3 to 6 are the source's RGBA.
  cv::mixChannels(std::vector{images_.smoothed, source}, std::vector{target},
                  std::vector{0, 0, 1, 1, 2, 2, 6, 3});
}

void Backend::apply(const ops::Morphology& morphology, const cv::UMat& source,
                    const cv::UMat& target, Stream& /*stream*/) {
  variants_.emplace(morphology.erodes ? "erode" : "dilate", morphology.size, 0);
  cv::morphologyEx(source, target, morphology.erodes ? cv::MORPH_ERODE : cv::MORPH_DILATE,
                   cv::Mat::ones(morphology.size, morphology.size, CV_8U));
}

void Backend::apply(const ops::StencilKernel& stencil, const cv::UMat& source,
                    const cv::UMat& target, Stream& /*stream*/) {
  own_kernels().apply(stencil, view_of(source, cv::ACCESS_READ), view_of(target, cv::ACCESS_WRITE),
                      own_queue_);
}

const cv::UMat& Backend::scratch(std::size_t index, const PictureFormat& format) {
  images_.scratch.at(index).create(cv_size(format.size), cv_type(format));
  return images_.scratch.at(index);
}

const UMatPicture& Backend::scratch_picture(const PictureFormat& format) {
  images_.scratch_picture.format = format;
  for (int plane = 0; plane < format.pixel.plane_count(); ++plane) {
    images_.scratch_picture.planes.at(plane).create(cv_size(format.plane_size(plane)),
                                                    cv_type(format, plane));
  }
  return images_.scratch_picture;
}

void Backend::Reduction::begin(std::size_t words, Stream& /*stream*/) {
  words_to_clear_ = words;
}

void Backend::Reduction::launch(const FloatCall& call, const Operands& operands,
                                const Target& target, Stream& /*stream*/) {
  used_stock_calls_ = is_rgba8_histogram(call);
  if (used_stock_calls_) {
    cv::absdiff(operands.other, operands.source, change_);
    for (int i = 0; cv::UMat & counts : counts_) {
      // With more than one channel, cv::calcHist would download the picture to the host.
      cv::extractChannel(i < 3 ? operands.source : change_, channel_, i % 3);
      cv::calcHist(std::vector{channel_}, {0}, cv::noArray(), counts, {256}, {0, 256});
      ++i;
    }
    operands.source.copyTo(target);
    return;
  }
  opencl::Backend::Reduction& own = own_ ? *own_ : own_.emplace(backend_->own_kernels());
  if (words_to_clear_ > 0) {
    own.begin(words_to_clear_, backend_->own_queue_);
    words_to_clear_ = 0;
  }
  opencl::DevicePicture picture;
  own.launch(call, views_of(operands, picture), view_of(target, cv::ACCESS_WRITE),
             backend_->own_queue_);
}

void Backend::Reduction::fetch(Stream& stream, Recorder& recorder) {
  if (own_ && !used_stock_calls_) {
    own_->fetch(backend_->own_queue_, recorder);
    return;
  }
  constexpr std::size_t levels = 256;
  const std::size_t bytes = counts_.size() * levels * sizeof(float);
  recorder.time(Stage::wait("counted"), [] { cv::ocl::finish(); });
  stream.time(Stage::copy("counts", Memory::opencl, Memory::host, bytes), recorder, [&] {
    bins_.assign(kernels::histogram_bins, 0);
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      const std::size_t first = std::min<std::size_t>(i, 3) * levels;
      const cv::Mat counts = counts_.at(i).getMat(cv::ACCESS_READ);
      for (int level = 0; level < counts.rows; ++level) {
        bins_.at(first + level) += static_cast<std::uint32_t>(counts.at<float>(level));
      }
    }
  });
}

}  // namespace blitlens::opencv
