#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>
#include <unistd.h>

#include "core/backends/opencl/runtime/api.hpp"
#include "core/base/error.hpp"
#include "tests/core/api/imshow_fixture.hpp"
#include "tests/support/desktop.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {

/// The colours of a picture's quarters in BGR, row by row.
using Quarters = std::array<cv::Scalar, 4>;

/// Colours that the viewer's own controls do not have, and that differ for each `seed` below 12.
inline Quarters quarters_for(int seed) {
  const double level = 60 + (12 * seed);
  return {cv::Scalar(level, 20, 230), {20, 230, level}, {230, level, 20}, {level, 230, 230}};
}

inline cv::Mat picture_of_quarters(const Quarters& colours, cv::Size size = {64, 48}) {
  cv::Mat picture(size, CV_8UC3);
  const cv::Size half = size / 2;
  for (int index = 0; index < 4; ++index) {
    picture(cv::Rect({index % 2 * half.width, index / 2 * half.height}, half)) = colours.at(index);
  }
  return picture;
}

/// Whether the screenshot has a large area of each colour, and the areas lie as quarters do.
inline bool has_quarters(const cv::Mat& whole, const Quarters& colours, double tolerance) {
  if (whole.empty()) {
    return false;
  }
  cv::Mat screenshot;
  cv::resize(whole, screenshot, {160, 120}, 0, 0, cv::INTER_NEAREST);
  std::array<cv::Point2d, 4> centres;
  for (int index = 0; index < 4; ++index) {
    const cv::Scalar margin = cv::Scalar::all(tolerance);
    cv::Mat mask;
    cv::inRange(screenshot, colours.at(index) - margin, colours.at(index) + margin, mask);
    std::vector<cv::Point> found;
    cv::findNonZero(mask, found);
    if (found.size() < 200) {
      return false;
    }
    const cv::Scalar mean = cv::mean(found);
    centres.at(index) = {mean[0], mean[1]};
  }
  const auto [a, b, c, d] = centres;
  return std::max(a.x, c.x) < std::min(b.x, d.x) && std::max(a.y, b.y) < std::min(c.y, d.y);
}

/// Checks what the real viewer shows on the X display, in the window named `title`.
class ImshowWindow : public ImshowFixture {
 protected:
  void SetUp() override {
    set_variable("BLITLENS_VIEWER", std::nullopt);
    set_variable("WAYLAND_DISPLAY", std::nullopt);
    set_variable("XDG_CONFIG_HOME", scratch_folder() / "imshow-settings");
  }

  /// Keeps the viewer from compiling OpenCL's kernels, which takes long without a GPU.
  void hide_opencl_from_viewers() {
    // The loader reads the variables at its first call, and this process still needs its drivers.
    cl_uint platforms = 0;
    clGetPlatformIDs(0, nullptr, &platforms);
    cv::ocl::haveOpenCL();  // OpenCV may open another loader
    set_variable("OCL_ICD_FILENAMES", std::nullopt);
    set_variable("OCL_ICD_VENDORS", "/nonexistent");
  }

  testing::AssertionResult appears(const Quarters& colours, double tolerance = 0) const {
    cv::Mat screenshot;
    const auto is_shown = [&] {
      const std::optional<Desktop::Window> window = desktop.find(title);
      screenshot = window ? desktop.grab(*window) : cv::Mat();
      return has_quarters(screenshot, colours, tolerance);
    };
    if (eventually(is_shown)) {
      return testing::AssertionSuccess();
    }
    auto failure = testing::AssertionFailure() << "the colours have not appeared. ";
    if (screenshot.empty()) {
      failure << "There is no window. ";
    } else {
      failure << "Right of the centre it has "
              << screenshot.at<cv::Vec3b>(screenshot.rows / 3, screenshot.cols * 3 / 5) << ". ";
    }
    const auto problem = refusal_from([&] { wait_for_window(title, std::chrono::seconds(0)); });
    return failure << problem.value_or(Refusal{}).reason;
  }

  bool has_gone() const {
    return eventually([&] { return !desktop.find(title); });
  }

  void close_as_user() const { desktop.close(desktop.find(title).value_or(0)); }

  Desktop desktop;
  std::string title = fmt::format("stage 1/2 <b>{}", getpid());
};

}  // namespace blitlens::test
