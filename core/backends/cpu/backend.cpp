#include "core/backends/cpu/backend.hpp"

#include <algorithm>
#include <string>

#include <opencv2/imgproc.hpp>

#include "core/backends/cpu/point_op.hpp"
#include "core/backends/cpu/separable.hpp"
#include "core/backends/cpu/simd/row_kernels.hpp"
#include "core/backends/cpu/strips.hpp"
#include "core/image/mat.hpp"

namespace blitlens::cpu {
namespace {

constexpr kernels::Storage rgba8_storage{kernels::unorm8, rgba_pixel_bytes};

/// The buffer only grows, because two compared videos of different sizes use it in turn.
std::uint8_t* at_least(std::size_t bytes, std::vector<std::uint8_t>& buffer) {
  if (buffer.size() < bytes) {
    buffer = std::vector<std::uint8_t>(bytes);
  }
  return buffer.data();
}

void copy_alpha(const cv::Mat& from, cv::Mat& to) {
  constexpr std::array alpha_to_alpha{3, 3};
  cv::mixChannels(&from, 1, &to, 1, alpha_to_alpha.data(), 1);
}

}  // namespace

void Backend::convert(const HostPicture& source, const PointOpArgs<Pixels>& point_args,
                      const HostPixels& target, Stream& /*stream*/) {
  cpu::convert(source, target, point_args);
}

void Backend::apply(const PointOpArgs<Pixels>& point_args, const HostPixels& source,
                    const HostPixels& target, Stream& /*stream*/) {
  point_op(source, target, point_args);
}

void Backend::apply(const ops::Gaussian& gaussian, const HostPixels& source,
                    const HostPixels& target, Stream& /*stream*/) {
  blur(*gaussian.weights.whole, rgba8_storage, source, target);
}

void Backend::apply(const ops::Box& box, const HostPixels& source, const HostPixels& target,
                    Stream& /*stream*/) {
  blur(*box.weights.whole, rgba8_storage, source, target);
}

void Backend::apply(const ops::Sharpen& sharpen, const HostPixels& source, const HostPixels& target,
                    Stream& /*stream*/) {
  const std::array weights = sharpen.weights();
  in_strips(as_mat(source), as_mat(target), [&](const cv::Mat& from, cv::Mat& to) {
    thread_local cv::Mat sharpened;
    cv::filter2D(from, sharpened, CV_8U, cv::Matx33f(weights.data()));
    copy_alpha(from, sharpened);
    sharpened.copyTo(to);
  });
}

void Backend::apply(const ops::Sobel& sobel, const HostPixels& source, const HostPixels& target,
                    Stream& /*stream*/) {
  in_strips(as_mat(source), as_mat(target), [&](const cv::Mat& from, cv::Mat& to) {
    thread_local cv::Mat across;
    thread_local cv::Mat down;
    thread_local cv::Mat edges;
    cv::Sobel(from, across, CV_32F, 1, 0);
    cv::Sobel(from, down, CV_32F, 0, 1);
    cv::magnitude(across, down, across);
    across.convertTo(edges, CV_8U, sobel.gain);
    copy_alpha(from, edges);
    edges.copyTo(to);
  });
}

void Backend::apply(const ops::Median& median, const HostPixels& source, const HostPixels& target,
                    Stream& /*stream*/) {
  in_padded_strips(as_mat(source), as_mat(target), median.size / 2, [&](const cv::Mat& from) {
    thread_local cv::Mat medians;
    cv::medianBlur(from, medians, median.size);
    return medians;
  });
}

void Backend::apply(const ops::Bilateral& bilateral, const HostPixels& source,
                    const HostPixels& target, Stream& /*stream*/) {
  in_padded_strips(as_mat(source), as_mat(target), bilateral.size / 2, [&](const cv::Mat& from) {
    thread_local cv::Mat colours;
    thread_local cv::Mat smoothed;
    thread_local cv::Mat result;
    cv::cvtColor(from, colours, cv::COLOR_RGBA2RGB);
    cv::bilateralFilter(colours, smoothed, bilateral.size, bilateral.sigma_colour,
                        bilateral.sigma_space);
    cv::cvtColor(smoothed, result, cv::COLOR_RGB2RGBA);
    copy_alpha(from, result);
    return result;
  });
}

void Backend::apply(const ops::Morphology& morphology, const HostPixels& source,
                    const HostPixels& target, Stream& /*stream*/) {
  if (morphology.size >= 15) {
    dilate_or_erode(morphology.size / 2, morphology.erodes, rgba8_storage, source, target);
    return;
  }
  // Memory limits the speed of a small window, and OpenCV is slightly faster there.
  const cv::Mat square = cv::Mat::ones(morphology.size, morphology.size, CV_8U);
  const auto morph = [&](const cv::Mat& from, cv::Mat& to) {
    cv::morphologyEx(from, to, morphology.erodes ? cv::MORPH_ERODE : cv::MORPH_DILATE, square);
  };
  in_strips(as_mat(source), as_mat(target), morph, rows_per_core(as_mat(source)));
}

HostPixels Backend::scratch(std::size_t index, const PictureFormat& format) {
  return HostPixels::packed(format, at_least(format.bytes(), scratch_.at(index)));
}

HostPicture Backend::scratch_picture(const PictureFormat& format) {
  return HostPicture::packed(format, at_least(format.bytes(), scratch_picture_));
}

Facts Backend::facts() {
  return {{"opencv", cv::getVersionString()},
          {"simd", row_kernels().instruction_set},
          {"threads", std::to_string(cv::getNumThreads())}};
}

}  // namespace blitlens::cpu
