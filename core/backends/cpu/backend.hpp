#pragma once

#include <array>
#include <cstddef>
#include <variant>

#include "core/backends/common/backend.hpp"
#include "core/backends/cpu/convert.hpp"
#include "core/base/facts.hpp"
#include "core/filters/operations.hpp"
#include "core/filters/resampling.hpp"
#include "core/image/frame.hpp"
#include "core/image/image.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens::cpu {

/// The CPU's stream is the calling thread: work is complete when the call returns.
struct Stream {
  static void time(const Stage& stage, Recorder& recorder, const auto& work) {
    recorder.time(stage, work);
  }
  static void synchronize() {}
};

/// Runs the filters on all cores, most of them through OpenCV. No call reads its target, which may
/// be write-combined memory. common/backend.hpp describes the members.
class Backend {
 public:
  static constexpr Memory memory = Memory::host;
  using Source = HostPicture;
  using Rgba = HostRgba;
  using Target = HostRgba;
  using Stream = cpu::Stream;

  class HistogramPass {
   public:
    explicit HistogramPass(const Backend& /*backend*/) {}

    void count(const HostRgba& before, const HostRgba& after, const HostRgba& target,
               Stream& stream);
    static void fetch(Stream& /*stream*/, Recorder& /*recorder*/) {}
    const Histogram& histogram() const { return histogram_; }

   private:
    Histogram histogram_;
  };

  static void convert(const HostPicture& source, const PointOpArgs<Rgba>& point_args,
                      const HostRgba& target, Stream& stream);
  static void apply(const PointOpArgs<Rgba>& point_args, const HostRgba& source,
                    const HostRgba& target, Stream& stream);
  static void apply(const ops::Gaussian& gaussian, const HostRgba& source, const HostRgba& target,
                    Stream& stream);
  static void apply(const ops::Box& box, const HostRgba& source, const HostRgba& target,
                    Stream& stream);
  static void apply(const ops::Sharpen& sharpen, const HostRgba& source, const HostRgba& target,
                    Stream& stream);
  static void apply(const ops::Sobel& sobel, const HostRgba& source, const HostRgba& target,
                    Stream& stream);
  static void apply(const ops::Median& median, const HostRgba& source, const HostRgba& target,
                    Stream& stream);
  static void apply(const ops::Bilateral& bilateral, const HostRgba& source, const HostRgba& target,
                    Stream& stream);
  static void apply(const ops::Morphology& morphology, const HostRgba& source,
                    const HostRgba& target, Stream& stream);
  static void apply(const ops::StencilKernel& stencil, const HostRgba& source,
                    const HostRgba& target, Stream& stream);

  static void resample(const Resampling& resampling, const HostRgba& source, const HostRgba& target,
                       Stream& stream);
  static void to_yuv(const HostRgba& source, const HostPicture& target, Stream& stream);
  static void to_packed(const HostRgba& source, const HostPicture& target, Stream& stream);

  Stream& stream() { return stream_; }
  HostRgba scratch(std::size_t index, Size size);
  static void drain() {}

  static Facts facts();

 private:
  Stream stream_;
  std::array<Image, scratch_images> scratch_;
};

/// The CPU needs no upload, and reads the frame in place.
struct Uploader {
  explicit Uploader(const Backend& /*backend*/) {}

  static HostPicture upload(const Frame& frame, Recorder& /*recorder*/) {
    return std::get<HostPicture>(frame.picture);
  }
};

}  // namespace blitlens::cpu
