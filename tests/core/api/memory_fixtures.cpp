#include "tests/core/api/memory_fixtures.hpp"

#include <cmath>

#include <GL/gl.h>
#include <opencv2/imgproc.hpp>

#include "core/backends/opencl/runtime/device.hpp"

namespace blitlens::test {
namespace {

double full_scale_of_type(int type) {
  if (CV_MAT_DEPTH(type) == CV_8U) {
    return 255;
  }
  return CV_MAT_DEPTH(type) == CV_16U ? 65535 : 1;
}

/// The absolute differences as floats. They are infinite where only one side is NaN.
cv::Mat distances_of_floats(const cv::Mat& actual, const cv::Mat& expected) {
  cv::Mat_<float> distances = fractions_of(actual).reshape(1);
  const cv::Mat_<float> others = fractions_of(expected).reshape(1);
  for (auto other = others.begin(); float& value : distances) {
    if (value == *other || (std::isnan(value) && std::isnan(*other))) {
      value = 0;
    } else {
      value = std::isnan(value - *other) ? INFINITY : std::abs(value - *other);
    }
    ++other;
  }
  return distances;
}

}  // namespace

cv::Mat noise_mat(cv::Size size, int type, unsigned seed) {
  const double full_scale = full_scale_of_type(type);
  if (full_scale == 1) {
    cv::Mat floats(size, CV_MAKETYPE(CV_32F, CV_MAT_CN(type)));
    cv::RNG(seed).fill(floats, cv::RNG::UNIFORM, -1, 2);
    return at_depth_of(type, floats);
  }
  cv::Mat mat(size, type);
  cv::RNG(seed).fill(mat, cv::RNG::UNIFORM, 0, full_scale + 1);
  return mat;
}

cv::Mat fractions_of(const cv::Mat& image) {
  cv::Mat fractions;
  image.convertTo(fractions, CV_32F, 1 / full_scale_of_type(image.type()));
  return fractions;
}

cv::Mat at_depth_of(int type, const cv::Mat& fractions) {
  cv::Mat image;
  fractions.convertTo(image, CV_MAT_DEPTH(type), full_scale_of_type(type));
  return image;
}

double tolerance_for(int type) {
  if (full_scale_of_type(type) > 1) {
    return 1;
  }
  return CV_MAT_DEPTH(type) == CV_16F ? 1.0 / 1024 : 1e-5;
}

cv::Mat rgba_of(const cv::Mat& image) {
  constexpr std::array codes{cv::COLOR_GRAY2RGBA, cv::COLOR_COLORCVT_MAX, cv::COLOR_BGR2RGBA,
                             cv::COLOR_BGRA2RGBA};
  cv::Mat rgba;
  cv::cvtColor(image, rgba, codes.at(image.channels() - 1));
  return rgba;
}

testing::AssertionResult agrees(const cv::Mat& actual, const cv::Mat& expected, double tolerance) {
  if (actual.size() != expected.size() || actual.type() != expected.type()) {
    return testing::AssertionFailure() << "it is " << actual.size() << " of type " << actual.type();
  }
  cv::Mat difference;
  if (actual.depth() == CV_16F || actual.depth() == CV_32F) {
    difference = distances_of_floats(actual, expected);
  } else {
    cv::absdiff(actual, expected, difference);
  }
  double worst = 0;
  cv::Point where;
  cv::minMaxLoc(difference.reshape(1), nullptr, &worst, nullptr, &where);
  return worst <= tolerance ? testing::AssertionSuccess()
                            : testing::AssertionFailure()
                                  << "pixel " << where.x / actual.channels() << ',' << where.y
                                  << " is out by " << worst;
}

cv::Mat pixels_of(const RenderedTexture& texture) {
  cv::Mat pixels(texture.size, CV_8UC4);
  glBindTexture(GL_TEXTURE_2D, texture.name);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data);
  glBindTexture(GL_TEXTURE_2D, 0);
  return pixels;
}

void OnOpenCl::SetUp() {
  skip_if_refused(strategy_id, refusal_from([] {
                    static const auto opencv = [] {
                      const auto own = cv::ocl::Context::fromDevice(
                          cv::ocl::Device::fromHandle(opencl::Device(std::optional(0)).get()()));
                      return cv::ocl::OpenCLExecutionContext::create(own, own.device(0));
                    }();
                    opencv.bind();
                  }));
}

cl::Context OnOpenCl::context() {
  return cl::CommandQueue(queue(), true).getInfo<CL_QUEUE_CONTEXT>();
}

cl::Buffer OnOpenCl::buffer_of(std::size_t bytes) {
  return {context(), CL_MEM_READ_WRITE, bytes};
}

opencl::View OnOpenCl::put(const cv::Mat& pixels) {
  const std::size_t offset = 36 * pixels.elemSize1();
  const std::size_t padding = 60 * pixels.elemSize1();
  const std::size_t pitch = (pixels.cols * pixels.elemSize()) + padding;
  View view(buffer_of(offset + (pitch * pixels.rows) - padding)(), pixels.size(), pixels.type(),
            pitch, offset);
  opencl::copy(pixels, view, queue()).wait();
  return view;
}

cv::Mat OnOpenCl::fetch(const View& view) {
  cv::Mat pixels;
  opencl::copy(view, pixels, queue()).wait();
  return pixels;
}

}  // namespace blitlens::test
