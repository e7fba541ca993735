#include "core/cpu/backend.hpp"

#include <algorithm>
#include <string>

#include <opencv2/imgproc.hpp>

namespace blitlens::cpu {
namespace {

cv::Mat as_mat(const HostRgba& view) {
  return {view.size.height, view.size.width, CV_8UC4, view.plane.start, view.plane.pitch};
}

/// Runs `filter(source strip, target strip)` on all cores. Most of OpenCV's calls use one, and a
/// strip's temporaries stay in the cache. Its filters read past a strip into the whole picture, so
/// there are no seams.
void in_strips(const HostRgba& source, const HostRgba& target, const auto& filter,
               int strip_rows = 16) {
  const int height = source.size.height;
  const cv::Mat from = as_mat(source);
  const cv::Mat to = as_mat(target);
  cv::parallel_for_(cv::Range(0, divide_up(height, strip_rows)), [&](const cv::Range& strips) {
    for (int strip = strips.start; strip < strips.end; ++strip) {
      const cv::Range rows(strip * strip_rows, std::min((strip + 1) * strip_rows, height));
      cv::Mat output = to.rowRange(rows);
      filter(from.rowRange(rows), output);
    }
  });
}

void copy_alpha(const cv::Mat& from, cv::Mat& to) {
  constexpr std::array alpha_to_alpha{3, 3};
  cv::mixChannels(&from, 1, &to, 1, alpha_to_alpha.data(), 1);
}

}  // namespace

void Backend::apply(const ops::Gaussian& gaussian, const HostRgba& source, const HostRgba& target) {
  // Not cv::GaussianBlur, which rounds 8-bit weights to 1/256 and is up to 4 levels off when wide.
  const cv::Mat taps = cv::getGaussianKernel(gaussian.size, gaussian.sigma, CV_32F);
  const auto blur = [&](const cv::Mat& from, cv::Mat& to) {
    cv::sepFilter2D(from, to, CV_8U, taps, taps, {-1, -1}, 0, cv::BORDER_REFLECT_101);
  };
  // Each strip filters the rows around it once more, so there are as few as keep the cores busy.
  in_strips(source, target, blur, divide_up(source.size.height, cv::getNumThreads()));
}

void Backend::apply(const ops::Sobel& sobel, const HostRgba& source, const HostRgba& target) {
  in_strips(source, target, [&](const cv::Mat& from, cv::Mat& to) {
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

void Backend::apply(const ops::Grayscale& /*grayscale*/, const HostRgba& source,
                    const HostRgba& target) {
  in_strips(source, target, [](const cv::Mat& from, cv::Mat& to) {
    thread_local cv::Mat luma;
    thread_local cv::Mat alpha;
    cv::cvtColor(from, luma, cv::COLOR_RGBA2GRAY);
    cv::extractChannel(from, alpha, 3);
    const std::array channels{luma, luma, luma, alpha};
    cv::merge(channels.data(), channels.size(), to);
  });
}

void Backend::apply(const ops::Invert& /*invert*/, const HostRgba& source, const HostRgba& target) {
  in_strips(source, target, [](const cv::Mat& from, cv::Mat& to) {
    cv::bitwise_xor(from, cv::Scalar(255, 255, 255, 0), to);
  });
}

HostRgba Backend::scratch(std::size_t index, Size size) {
  Image& image = scratch_.at(index);
  if (image.size() != size) {
    image = Image(size);
  }
  return image.view();
}

Facts Backend::facts() {
  return {{"opencv", cv::getVersionString()}, {"threads", std::to_string(cv::getNumThreads())}};
}

}  // namespace blitlens::cpu
