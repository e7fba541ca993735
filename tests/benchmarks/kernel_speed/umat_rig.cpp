// Times, for each filter, the single cv:: call that a user would make on a UMat that is already on
// the GPU. Several calls do less than the filter: Sobel computes one direction, grayscale writes
// one channel, bilateral is given a three-channel input, and levels only applies the lookup table.

#include <map>
#include <string_view>

#include <opencv2/imgproc.hpp>

#include "core/backends/opencv/backend.hpp"
#include "tests/benchmarks/kernel_speed/rig.hpp"

namespace blitlens::benchmark {
namespace {

class UMatRig final : public Rig {
 public:
  explicit UMatRig(Backends& backends) {
    backends.get<opencv::Backend>().bind();
    cv::Mat table(1, 256, CV_8U);
    cv::randu(table, 0, 256);
    table.copyTo(table_);
  }

  void load(std::span<const Frame> frames) override {
    slots_.clear();
    for (const Frame& frame : frames) {
      const auto& picture = std::get<HostPicture>(frame.picture);
      const auto [width, height] = picture.format.size;
      Slot& slot = slots_.emplace_back();
      if (picture.format.pixel == nv12) {
        cv::Mat(height * 3 / 2, width, CV_8U, picture.planes[0].start).copyTo(slot.in);
      } else {
        cv::Mat(height, width, CV_8UC4, picture.planes[0].start).copyTo(slot.in);
        cv::cvtColor(slot.in, slot.rgb, cv::COLOR_RGBA2RGB);
      }
    }
    for (const Slot* before = &slots_.back(); Slot & slot : slots_) {
      slot.before = std::exchange(before, &slot)->in;
    }
  }

  std::vector<Call> calls_for(const FilterChain& chain) override {
    if (chain.size() > (slots_[0].rgb.empty() ? 0 : 1)) {
      return {};
    }
    const std::string_view name = chain.empty() ? "convert" : chain[0].name();
    const int n =
        chain.empty() || chain[0].values().empty() ? 0 : static_cast<int>(chain[0].values()[0]);
    const cv::Mat square = cv::Mat::ones(std::abs(n), std::abs(n), CV_8U);
    const cv::Matx33f cross(ops::Sharpen{}.weights().data());
    const std::map<std::string_view, std::function<void(Slot&)>> calls{
        {"convert", [](Slot& s) { cv::cvtColor(s.in, s.out, cv::COLOR_YUV2RGBA_NV12); }},
        {"gaussian", [=](Slot& s) { cv::GaussianBlur(s.in, s.out, {n, n}, 0); }},
        {"box", [=](Slot& s) { cv::blur(s.in, s.out, {n, n}); }},
        {"median", [=](Slot& s) { cv::medianBlur(s.in, s.out, n); }},
        {"bilateral", [=](Slot& s) { cv::bilateralFilter(s.rgb, s.out, n, 50, 3); }},
        {"sharpen", [=](Slot& s) { cv::filter2D(s.in, s.out, CV_8U, cross); }},
        {"sobel", [](Slot& s) { cv::Sobel(s.in, s.out, CV_8U, 1, 0); }},
        {"dilate", [=](Slot& s) { cv::dilate(s.in, s.out, square); }},
        {"erode", [=](Slot& s) { cv::erode(s.in, s.out, square); }},
        {"levels", [this](Slot& s) { cv::LUT(s.in, table_, s.out); }},
        {"threshold", [=](Slot& s) { cv::threshold(s.in, s.out, n, 255, cv::THRESH_BINARY); }},
        {"grayscale", [](Slot& s) { cv::cvtColor(s.in, s.out, cv::COLOR_RGBA2GRAY); }},
        {"invert", [](Slot& s) { cv::bitwise_not(s.in, s.out); }},
        {"difference", [](Slot& s) { cv::absdiff(s.in, s.before, s.out); }},
    };
    return {[this, call = calls.at(name)](std::size_t slot) { call(slots_[slot]); }};
  }

  void finish() override { cv::ocl::finish(); }

 private:
  struct Slot {
    cv::UMat in;
    cv::UMat rgb;
    cv::UMat before;
    cv::UMat out;
  };

  cv::UMat table_;
  std::vector<Slot> slots_;
};

}  // namespace

std::unique_ptr<Rig> umat_rig(Backends& backends) {
  return std::make_unique<UMatRig>(backends);
}

}  // namespace blitlens::benchmark
