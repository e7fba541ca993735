#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

#include "core/backends/common/backend.hpp"
#include "core/backends/cpu/convert.hpp"
#include "core/base/facts.hpp"
#include "core/filters/operations.hpp"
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

/// Runs the filters on all cores, with its own row kernels or through OpenCV. No call reads its
/// target, which may be write-combined memory. common/backend.hpp describes the members.
class Backend {
 public:
  static constexpr Memory memory = Memory::host;
  using Source = HostPicture;
  using Pixels = HostPixels;
  using Target = HostPixels;
  using Stream = cpu::Stream;
  using Operands = FloatOperands<Pixels, Source>;

  class Reduction {
   public:
    explicit Reduction(const Backend& /*backend*/) {}

    void begin(std::size_t words, Stream& /*stream*/) { results_.assign(words, 0); }
    void launch(const FloatCall& call, const Operands& operands, const HostPixels& target,
                Stream& stream);
    static void fetch(Stream& /*stream*/, Recorder& /*recorder*/) {}
    std::span<const std::uint32_t> fetched() const { return results_; }

   private:
    std::vector<std::uint32_t> results_;
  };

  static void launch(const FloatCall& call, const Operands& operands, const HostPixels& target,
                     Stream& stream);

  static void convert(const HostPicture& source, const PointOpArgs<Pixels>& point_args,
                      const HostPixels& target, Stream& stream);
  static void apply(const PointOpArgs<Pixels>& point_args, const HostPixels& source,
                    const HostPixels& target, Stream& stream);
  static void apply(const ops::Gaussian& gaussian, const HostPixels& source,
                    const HostPixels& target, Stream& stream);
  static void apply(const ops::Box& box, const HostPixels& source, const HostPixels& target,
                    Stream& stream);
  static void apply(const ops::Sharpen& sharpen, const HostPixels& source, const HostPixels& target,
                    Stream& stream);
  static void apply(const ops::Sobel& sobel, const HostPixels& source, const HostPixels& target,
                    Stream& stream);
  static void apply(const ops::Median& median, const HostPixels& source, const HostPixels& target,
                    Stream& stream);
  static void apply(const ops::Bilateral& bilateral, const HostPixels& source,
                    const HostPixels& target, Stream& stream);
  static void apply(const ops::Morphology& morphology, const HostPixels& source,
                    const HostPixels& target, Stream& stream);
  static void apply(const ops::StencilKernel& stencil, const HostPixels& source,
                    const HostPixels& target, Stream& stream);

  static void to_packed(const HostPixels& source, const HostPicture& target, Stream& stream);

  Stream& stream() { return stream_; }
  HostPixels scratch(std::size_t index, const PictureFormat& format);
  HostPicture scratch_picture(const PictureFormat& format);
  static void drain() {}

  static Facts facts();

 private:
  Stream stream_;
  std::array<std::vector<std::uint8_t>, scratch_images> scratch_;
  std::vector<std::uint8_t> scratch_picture_;
};

/// The CPU needs no upload, and reads the frame in place.
struct Uploader {
  explicit Uploader(const Backend& /*backend*/) {}

  static HostPicture upload(const Frame& frame, Recorder& /*recorder*/) {
    return std::get<HostPicture>(frame.picture);
  }
};

}  // namespace blitlens::cpu
