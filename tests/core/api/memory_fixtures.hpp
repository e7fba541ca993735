#pragma once

#include <array>
#include <string>

#include <gmock/gmock.h>
#include <opencv2/core/ocl.hpp>

#include "blitlens/renderer.hpp"
#include "core/backends/opencl/runtime/api.hpp"
#include "tests/support/gl_test.hpp"

// A base fixture for each memory that a caller's pixels can be in: host, CUDA and OpenCL. The
// fixtures upload and download pixels through the public API only.

namespace blitlens::test {

/// Integers span their whole range. Floats run from -1 to 2, and so beyond full scale.
cv::Mat noise_mat(cv::Size size, int type, unsigned seed);

/// Every type of image that the library takes, apart from the 8-bit ones.
inline constexpr std::array deep_types{CV_16UC1, CV_16UC3, CV_16UC4, CV_16FC1, CV_16FC3,
                                       CV_16FC4, CV_32FC1, CV_32FC3, CV_32FC4};

/// The image as 32-bit floats, with full scale at 1.
cv::Mat fractions_of(const cv::Mat& image);
/// The reverse of `fractions_of`, to the depth of `type`. Integers are rounded and clipped.
cv::Mat at_depth_of(int type, const cv::Mat& fractions);
/// The largest error allowed in an image of `type`: one code for integers, or the rounding error
/// near full scale for floats.
double tolerance_for(int type);
/// A grey, BGR or BGRA image as RGBA of the same depth, which cannot be CV_16F.
cv::Mat rgba_of(const cv::Mat& image);

inline cv::Mat as_mat(Image image) {
  return cv::Mat(image.size().height, image.size().width, CV_8UC4, image.view().plane.start)
      .clone();
}

/// Downloads `texture` as RGBA.
cv::Mat pixels_of(const RenderedTexture& texture);

/// Compares two Mats, and reports where they differ by more than `tolerance`. NaN equals only NaN.
testing::AssertionResult agrees(const cv::Mat& actual, const cv::Mat& expected,
                                double tolerance = 0);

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

inline void skip_without(const char* strategy) {
  skip_if_refused(strategy, shared_pipeline().prober().refusal_of(*find_strategy(strategy)));
}

// These two need a device that shares objects with GL.
class CudaSharing : public OnCuda {
 protected:
  void SetUp() override { skip_without("cuda-pbo"); }
  static cudaStream_t queue() { return nullptr; }
  static cuda::GlBuffer registered(unsigned buffer, Access access) { return {buffer, access}; }
};

class OpenClSharing : public OnOpenCl {
 protected:
  void SetUp() override {
    skip_without("opencl-pbo");
    if (!IsSkipped() && !HasFailure()) {
      scope_.emplace(opencl::share_with_gl());
    }
  }

  static opencl::GlBuffer registered(unsigned buffer, Access access) {
    return {context()(), buffer, access};
  }

 private:
  std::optional<cv::ocl::OpenCLExecutionContextScope> scope_;
};

}  // namespace blitlens::test
