#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "core/backends/common/kernel_monitor.hpp"
#include "core/filters/float_call.hpp"
#include "core/filters/operations.hpp"
#include "core/image/frame.hpp"
#include "core/timing/recorder.hpp"

namespace blitlens {

/// The number of scratch images that a backend provides. PassRunner and Executor assign their
/// roles.
inline constexpr std::size_t scratch_images = 9;

/// A sequence of per-pixel filters, with the history that the `difference` filter needs.
template <class Image>
struct PointOpArgs {
  ops::PointOp filters;
  /// The scratch image in which the `difference` step stores its input for the next frame. Empty if
  /// there is no such step.
  Image history{};
  bool history_valid = false;  ///< whether `history` holds the previous frame
};

/// The indices of the padded scratch images that a user's kernel reads and writes.
struct KernelImages {
  std::size_t source = 0;
  std::size_t target = 0;
  PictureFormat format;
};

/// The images that a FloatCall reads, besides its target. Those that it does not use stay empty.
template <class Pixels, class Source>
struct FloatOperands {
  Pixels source{};
  Pixels other{};                  ///< the previous frame, or the second input of an analysis
  const Source* planes = nullptr;  ///< read by the conversion, or written as the output
  Pixels next{};                   ///< the next frame, for the deinterlacer
};

/// Where a backend queues its commands: a CUDA stream, an OpenCL queue, a GL context, or the
/// calling thread.
template <class Stream>
concept CommandStream = requires(Stream& stream, Recorder& recorder, void (&enqueue)()) {
  /// Calls `enqueue`, and records the commands that it queues as one timed stage.
  stream.time(Stage{}, recorder, enqueue);
  /// Waits for all queued commands, and throws if one has failed.
  stream.synchronize();
};

/// Whether backend B can apply the operation, from an RGBA8 image to a target.
template <class B, class Operation>
concept AppliesOne =
    requires(B& backend, const Operation& operation, const typename B::Pixels& source,
             const typename B::Target& target,
             typename B::Stream& stream) { backend.apply(operation, source, target, stream); };

template <class B, class... Operations>
concept Applies = (AppliesOne<B, Operations> && ...);

/// Runs colour conversion and the built-in filters with one compute API. A backend is independent
/// of the decoders and of how its result reaches a texture.
///
/// `Source` is a picture in the backend's memory, and `Pixels` is an image there in a working
/// format (image/working_format.hpp). `Operands` is FloatOperands for those two types. `Target` is
/// anything that the last kernel can write: a `Pixels`, or on some backends a mapped texture. Every
/// call that takes a stream queues its work there and returns. A backend is used from one thread
/// only.
template <class B>
concept Backend =
    CommandStream<typename B::Stream> &&
    Applies<B, PointOpArgs<typename B::Pixels>, ops::Gaussian, ops::Box, ops::Sharpen, ops::Sobel,
            ops::Median, ops::Bilateral, ops::Morphology, ops::StencilKernel> &&
    requires(B& backend, const typename B::Source& source, const typename B::Pixels& image,
             const typename B::Target& target, typename B::Stream& stream,
             typename B::Reduction& reduction, const typename B::Operands& operands,
             Recorder& recorder) {
      { B::memory } -> std::convertible_to<Memory>;
      /// The backend's own stream for kernels.
      { backend.stream() } -> std::same_as<typename B::Stream&>;
      /// Runs a kernel from kernels/float/. These compute in floats, and read and write every
      /// format. RGBA8 has faster filters of its own.
      backend.launch(FloatCall{}, operands, target, stream);
      /// Converts an 8-bit picture to RGBA8, and applies per-pixel filters in the same kernel.
      backend.convert(source, PointOpArgs<typename B::Pixels>{}, target, stream);
      /// Returns the scratch image with an index below `scratch_images`. The image keeps its
      /// contents for as long as the requested format stays the same.
      {
        backend.scratch(std::size_t{}, PictureFormat{})
      } -> std::convertible_to<typename B::Pixels>;
      /// Returns the picture that the deinterlacer writes, which may have several planes.
      { backend.scratch_picture(PictureFormat{}) } -> std::convertible_to<typename B::Source>;
      /// Blocks until all of the backend's own streams are idle. Never throws.
      backend.drain();

      /// A Reduction is the buffer of one analysis's results. `begin` makes it so many zeros.
      reduction.begin(std::size_t{}, stream);
      /// Runs an analysis's kernel, which adds to the buffer.
      reduction.launch(FloatCall{}, operands, target, stream);
      /// Queues the download of the buffer, which is `fetched` once the stream has got that far.
      reduction.fetch(stream, recorder);
      { reduction.fetched() } -> std::same_as<std::span<const std::uint32_t>>;
    };

/// A backend for export and the library, which writes any packed or planar format. `to_packed`
/// converts RGBA8 to another 8-bit layout, and leaves the target's padding untouched.
template <class B>
concept WritesPictures =
    Backend<B> &&
    requires(B& backend, const typename B::Pixels& image, const typename B::Source& picture,
             typename B::Stream& stream) { backend.to_packed(image, picture, stream); };

/// A backend that can also run users' kernels, on scratch images with guard margins (PaddedLayout).
/// `run` fills the margins before the kernel, and checks them for stray writes afterwards.
template <class B>
concept RunsUserKernels =
    Backend<B> && requires(B& backend, const ops::UserKernel& kernel, typename B::Stream& stream) {
      {
        backend.padded_scratch(std::size_t{}, PictureFormat{})
      } -> std::same_as<typename B::Pixels>;
      {
        backend.run(kernel, FrameNumber{}, KernelImages{}, stream)
      } -> std::same_as<std::unique_ptr<KernelRun>>;
    };

}  // namespace blitlens
