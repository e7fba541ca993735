#pragma once

#include <string>

#include <gmock/gmock.h>
#include <opencv2/core/ocl.hpp>

#include "blitlens/renderer.hpp"
#include "core/backends/opencl/runtime/api.hpp"
#include "tests/support/gl_test.hpp"

// A base fixture for each memory that a caller's pixels can be in: host, CUDA and OpenCL. The
// fixtures upload and download pixels through the public API only.

namespace blitlens::test {

inline cv::Mat noise_mat(cv::Size size, int type, unsigned seed) {
  cv::Mat mat(size, type);
  cv::RNG(seed).fill(mat, cv::RNG::UNIFORM, 0, CV_MAT_DEPTH(type) == CV_8U ? 1 << 8 : 1 << 16);
  return mat;
}

inline cv::Mat as_mat(Image image) {
  return cv::Mat(image.size().height, image.size().width, CV_8UC4, image.view().plane.start)
      .clone();
}

/// Downloads `texture` as RGBA.
cv::Mat pixels_of(const RenderedTexture& texture);

/// Compares two Mats, and reports where they first differ by more than `tolerance`.
inline testing::AssertionResult agrees(const cv::Mat& actual, const cv::Mat& expected,
                                       double tolerance = 0) {
  if (actual.size() != expected.size() || actual.type() != expected.type()) {
    return testing::AssertionFailure() << "it is " << actual.size() << " of type " << actual.type();
  }
  cv::Mat difference;
  cv::absdiff(actual, expected, difference);
  double worst = 0;
  cv::Point where;
  cv::minMaxLoc(difference.reshape(1), nullptr, &worst, nullptr, &where);
  return worst <= tolerance ? testing::AssertionSuccess()
                            : testing::AssertionFailure()
                                  << "pixel " << where.x / actual.channels() << ',' << where.y
                                  << " is out by " << worst;
}

/// Matches a call that throws std::invalid_argument with `cause` in its message.
inline auto is_refused_for(const std::string& cause) {
  return testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr(cause));
}

class OnHost : public testing::Test {
 protected:
  using View = cv::Mat;
  static constexpr auto strategy_id = "cpu-upload";

  static View put(const cv::Mat& pixels) { return pixels.clone(); }
  static cv::Mat fetch(const View& view) { return view.clone(); }
  static void run(Filters& filters, const auto& surface) { filters.run(surface); }
  static void run(Filters& filters, const Surface<View>& source, const Surface<View>& target) {
    filters.run(source, target);
  }
  static RenderedTexture render(Renderer& renderer, const Surface<View>& image) {
    return renderer.render(image);
  }
};

class OnCuda : public testing::Test {
 protected:
  using View = cuda::View;
  static constexpr auto strategy_id = "cuda-pageable";

  void SetUp() override {
    skip_if_refused(strategy_id, refusal_from([] { View::allocate({1, 1}, CV_8U); }));
  }

  static View put(const cv::Mat& pixels) {
    View view = View::allocate(pixels.size(), pixels.type());
    cuda::copy(pixels, view, nullptr).wait();
    return view;
  }

  static cv::Mat fetch(const View& view) {
    cv::Mat pixels;
    cuda::copy(view, pixels, nullptr).wait();
    return pixels;
  }

  static void run(Filters& filters, const auto& surface) { filters.run(surface, nullptr); }
  static void run(Filters& filters, const Surface<View>& source, const Surface<View>& target) {
    filters.run(source, target, nullptr);
  }
  static RenderedTexture render(Renderer& renderer, const Surface<View>& image) {
    return renderer.render(image, nullptr);
  }
};

/// Pixels in OpenCL memory. OpenCV uses the same device, even if that device is not a GPU.
class OnOpenCl : public testing::Test {
 protected:
  using View = opencl::View;
  static constexpr auto strategy_id = "opencl-pageable";

  void SetUp() override;

  static cl_command_queue queue() { return opencl::opencv_queue(); }
  static cl::Context context();
  static cl::Buffer buffer_of(std::size_t bytes);

  /// Uploads `pixels` to a buffer with an offset, and with padding after every row but the last.
  static View put(const cv::Mat& pixels);
  static cv::Mat fetch(const View& view);
  static void run(Filters& filters, const auto& surface) { filters.run(surface, queue()); }
  static void run(Filters& filters, const Surface<View>& source, const Surface<View>& target) {
    filters.run(source, target, queue());
  }
  static RenderedTexture render(Renderer& renderer, const Surface<View>& image) {
    return renderer.render(image, queue());
  }
};

}  // namespace blitlens::test
