#pragma once

#include <array>
#include <cstddef>

#include "core/backends/common/backend.hpp"
#include "core/backends/common/device_lut_cache.hpp"
#include "core/backends/common/growing_buffer.hpp"
#include "core/backends/gl/shaders.hpp"
#include "core/gl/fence.hpp"
#include "core/gl/query_span.hpp"
#include "core/image/working_format.hpp"

namespace blitlens::gl_compute {

/// The commands of the current GL context.
class Stream {
 public:
  void time(const Stage& stage, Recorder& recorder, const auto& enqueue) {
    recorder.time(stage, recorder.is_timing() ? spans_.take() : nullptr, enqueue);
  }
  static void synchronize() { gl::Fence::insert().wait(); }

 private:
  SpanPool<gl::QuerySpan> spans_;
};

/// Runs the filters as compute shaders in the current GL context. common/backend.hpp describes the
/// members.
class Backend {
 public:
  static constexpr Memory memory = Memory::gl;
  using Source = BufferPicture;
  using Pixels = BufferPixels;
  using Target = gl_compute::Target;
  using Stream = gl_compute::Stream;
  using Operands = FloatOperands<Pixels, Source>;

  class Reduction {
   public:
    explicit Reduction(Backend& backend) : backend_(&backend) {}

    void begin(std::size_t words, Stream& stream);
    void launch(const FloatCall& call, const Operands& operands, const Target& target,
                Stream& stream);
    void fetch(Stream& stream, Recorder& recorder);
    std::span<const std::uint32_t> fetched() const { return fetched_; }

   private:
    Backend* backend_;
    GrowingBuffer<DeviceMemory> device_memory_;
    GrowingBuffer<MappedMemory> host_memory_;
    const DeviceMemory* results_ = nullptr;
    const MappedMemory* mapped_ = nullptr;
    std::span<const std::uint32_t> fetched_;
  };

  /// Throws Unavailable if the context has no compute shaders or persistent mapping.
  Backend();

  Stream& stream() { return stream_; }
  FrameMemory& frame_memory() { return frame_memory_; }

  /// Queues a shader that copies the planes from `first_plane` on into `destination`, and returns
  /// the picture with those planes there. It reads each byte once.
  Source fetch(const Source& picture, int first_plane, GrowingBuffer<DeviceMemory>& destination);

  void launch(const FloatCall& call, const Operands& operands, const Target& target, Stream& stream,
              unsigned results = 0);
  void convert(const Source& source, const PointOpArgs<Pixels>& point_args, const Target& target,
               Stream& stream);
  void apply(const PointOpArgs<Pixels>& point_args, const Pixels& source, const Target& target,
             Stream& stream);
  /// The filters that read a neighbourhood take the same arguments in every working format.
  template <std::convertible_to<Operation> Kind>
  void apply(const Kind& filter, const Pixels& source, const Target& target, Stream& stream) {
    launch(float_call::filter(filter, FloatImage::of(rgba8, source.size), false), {source}, target,
           stream);
  }

  Pixels scratch(std::size_t index, const PictureFormat& format) {
    return scratch_.at(index).image(format);
  }
  Source scratch_picture(const PictureFormat& format) {
    return Source::packed(format, scratch_picture_.reserve(format.bytes()).start());
  }

  static void drain();

 private:
  /// Runs a shader with the call's table.
  void run(Job job, const FloatCall& call, ShaderOperands operands);
  /// Fetches the planes from `first_plane` on, if they are in host memory.
  Source on_device(const Source& picture, int first_plane);

  Stream stream_;
  Shaders shaders_;
  FrameMemory frame_memory_;
  std::array<GrowingBuffer<DeviceMemory>, scratch_images> scratch_;
  GrowingBuffer<DeviceMemory> scratch_picture_;
  GrowingBuffer<DeviceMemory> fetched_;
  DeviceLutCache<DeviceMemory> tables_;
};

}  // namespace blitlens::gl_compute
