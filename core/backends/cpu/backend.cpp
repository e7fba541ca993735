#include "core/backends/cpu/backend.hpp"

#include <algorithm>
#include <string>

#include <opencv2/imgproc.hpp>

#include "core/backends/cpu/point_op.hpp"
#include "core/image/mat.hpp"

namespace blitlens::cpu {
namespace {

/// The strip height that gives each core one strip. It suits filters that process the rows around
/// each strip again, for which fewer strips mean less repeated work.
int rows_per_core(const HostRgba& source) {
  return divide_up(source.size.height, cv::getNumThreads());
}

/// Runs `filter(source strip, target strip)` on all cores. Most OpenCV calls are single-threaded,
/// and a strip's temporaries stay in the cache. OpenCV's filters read beyond a strip into the
/// parent picture, so there are no seams.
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

/// Like `in_strips`, for OpenCV calls that treat a strip as the whole picture. `filter` receives
/// the strip with up to `halo` extra rows above and below, and returns a result for all of those
/// rows.
void in_padded_strips(const HostRgba& source, const HostRgba& target, int halo,
                      const auto& filter) {
  const auto padded = [&](const cv::Mat& from, cv::Mat& to) {
    cv::Size whole;
    cv::Point corner;
    from.locateROI(whole, corner);
    const int above = std::min(halo, corner.y);
    const cv::Mat& result = filter(cv::Mat(from).adjustROI(halo, halo, 0, 0));
    result.rowRange(above, above + from.rows).copyTo(to);
  };
  in_strips(source, target, padded, rows_per_core(source));
}

void copy_alpha(const cv::Mat& from, cv::Mat& to) {
  constexpr std::array alpha_to_alpha{3, 3};
  cv::mixChannels(&from, 1, &to, 1, alpha_to_alpha.data(), 1);
}

}  // namespace

void Backend::convert(const HostPicture& source, const PointOpArgs<Rgba>& point_args,
                      const HostRgba& target, Stream& /*stream*/) {
  cpu::convert(source, target, point_args);
}

void Backend::apply(const PointOpArgs<Rgba>& point_args, const HostRgba& source,
                    const HostRgba& target, Stream& /*stream*/) {
  point_op(source, target, point_args);
}

void Backend::apply(const ops::Gaussian& gaussian, const HostRgba& source, const HostRgba& target,
                    Stream& /*stream*/) {
  // cv::GaussianBlur is avoided: for 8-bit images it rounds the weights to 1/256, which puts a wide
  // blur up to 4 levels off.
  const cv::Mat taps = cv::getGaussianKernel(gaussian.size, gaussian.sigma, CV_32F);
  const auto blur = [&](const cv::Mat& from, cv::Mat& to) {
    cv::sepFilter2D(from, to, CV_8U, taps, taps, {-1, -1}, 0, cv::BORDER_REFLECT_101);
  };
  in_strips(source, target, blur, rows_per_core(source));
}

void Backend::apply(const ops::Box& box, const HostRgba& source, const HostRgba& target,
                    Stream& /*stream*/) {
  const auto blur = [&](const cv::Mat& from, cv::Mat& to) {
    cv::blur(from, to, {box.size, box.size});
  };
  in_strips(source, target, blur, rows_per_core(source));
}

void Backend::apply(const ops::Sharpen& sharpen, const HostRgba& source, const HostRgba& target,
                    Stream& /*stream*/) {
  const std::array weights = sharpen.weights();
  in_strips(source, target, [&](const cv::Mat& from, cv::Mat& to) {
    thread_local cv::Mat sharpened;
    cv::filter2D(from, sharpened, CV_8U, cv::Matx33f(weights.data()));
    copy_alpha(from, sharpened);
    sharpened.copyTo(to);
  });
}

void Backend::apply(const ops::Sobel& sobel, const HostRgba& source, const HostRgba& target,
                    Stream& /*stream*/) {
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

void Backend::apply(const ops::Median& median, const HostRgba& source, const HostRgba& target,
                    Stream& /*stream*/) {
  in_padded_strips(source, target, median.size / 2, [&](const cv::Mat& from) {
    thread_local cv::Mat medians;
    cv::medianBlur(from, medians, median.size);
    return medians;
  });
}

void Backend::apply(const ops::Bilateral& bilateral, const HostRgba& source, const HostRgba& target,
                    Stream& /*stream*/) {
  in_padded_strips(source, target, bilateral.size / 2, [&](const cv::Mat& from) {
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

void Backend::apply(const ops::Morphology& morphology, const HostRgba& source,
                    const HostRgba& target, Stream& /*stream*/) {
  const cv::Mat square = cv::Mat::ones(morphology.size, morphology.size, CV_8U);
  const auto morph = [&](const cv::Mat& from, cv::Mat& to) {
    cv::morphologyEx(from, to, morphology.erodes ? cv::MORPH_ERODE : cv::MORPH_DILATE, square);
  };
  in_strips(source, target, morph, rows_per_core(source));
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
