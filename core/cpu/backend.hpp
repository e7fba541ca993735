#pragma once

#include <array>
#include <cstddef>
#include <variant>

#include "core/backend/passes.hpp"
#include "core/base/facts.hpp"
#include "core/cpu/convert.hpp"
#include "core/filters/operations.hpp"
#include "core/filters/resampling.hpp"
#include "core/image/frame.hpp"
#include "core/image/image.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::cpu {

/// Filters through OpenCV, but for the per-pixel ones and formulas. Every call blocks until it is
/// done, and none reads its target, which may be write-combined memory.
class Backend {
 public:
  static constexpr Memory memory = Memory::host;
  static constexpr bool runs_user_kernels = false;
  using Rgba = HostRgba;

  class Counter {
   public:
    explicit Counter(const Backend& /*backend*/) {}

    void count(const HostRgba& before, const HostRgba& after, const HostRgba& target);
    static void fetch(Recorder& /*recorder*/) {}
    const Histogram& histogram() const { return histogram_; }

   private:
    Histogram histogram_;
  };

  static void convert(const HostPicture& source, const Recolouring<Rgba>& recolouring,
                      const HostRgba& target);
  static void apply(const Recolouring<Rgba>& recolouring, const HostRgba& source,
                    const HostRgba& target);
  static void apply(const ops::Gaussian& gaussian, const HostRgba& source, const HostRgba& target);
  static void apply(const ops::Box& box, const HostRgba& source, const HostRgba& target);
  static void apply(const ops::Sharpen& sharpen, const HostRgba& source, const HostRgba& target);
  static void apply(const ops::Sobel& sobel, const HostRgba& source, const HostRgba& target);
  static void apply(const ops::Median& median, const HostRgba& source, const HostRgba& target);
  static void apply(const ops::Bilateral& bilateral, const HostRgba& source,
                    const HostRgba& target);
  static void apply(const ops::Morphology& morphology, const HostRgba& source,
                    const HostRgba& target);
  static void apply(const ops::Formula& formula, const HostRgba& source, const HostRgba& target);

  static void resample(const Resampling& resampling, const HostRgba& source,
                       const HostRgba& target);
  /// As `yuv_conversion_for` has it. Writes nothing but the target's samples.
  static void to_yuv(const HostRgba& source, const HostPicture& target);

  HostRgba scratch(std::size_t index, Size size);

  static void time(const Stage& stage, Recorder& recorder, const auto& work) {
    recorder.time(stage, work);
  }

  static void drain() {}

  static Facts facts();

 private:
  std::array<Image, scratch_images> scratch_;
};

/// The CPU reads a frame where it lies.
struct Inlet {
  explicit Inlet(const Backend& /*backend*/) {}

  static HostPicture admit(const Frame& frame, Recorder& /*recorder*/) {
    return std::get<HostPicture>(frame.picture);
  }
};

}  // namespace blitlens::cpu
