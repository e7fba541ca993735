#pragma once

#include <functional>
#include <memory>
#include <utility>

#include <gst/gst.h>

#include "blitlens/handles.hpp"
#include "integrations/gstreamer/video_format.hpp"

// GStreamer allocates CUDA memory in a context of its own, and not in the device's primary one. The
// library works in whichever context is current, so the elements make the memory's context current.
// They never create or ask for a context, and so cannot end up in another than their neighbours'.
//
// GStreamer's CUDA headers come only in a development package with over a hundred dependencies.
// Its library is loaded wherever there is CUDA memory, so the two functions that are needed from it
// are looked up at run time.

namespace blitlens::gstreamer {

/// GST_MAP_CUDA: maps the device's memory, and not a copy on the host.
inline constexpr int map_cuda = GST_MAP_FLAG_LAST << 1;

/// The GstCudaContext of a buffer that was negotiated as CUDA memory, and is. Otherwise null.
GstObject* cuda_context_of(GstBuffer* buffer, const VideoFormat& format);

/// Keeps a GstCudaContext alive, and has a stream in it.
class CudaStream {
 public:
  /// Makes the context current for its lifetime.
  class Scope {
   public:
    explicit Scope(const CudaStream& stream) noexcept;
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

    /// Throws if the context could not be made current.
    void check() const;

   private:
    const CudaStream* stream_;
    int status_;
  };

  explicit CudaStream(GstObject* context);
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;
  ~CudaStream();

  GstObject* context() const { return context_.get(); }

  /// Calls `enqueue` in the context, after the work that other elements have queued on `memory`,
  /// which must be mapped. Returns when the stream has finished, because the next element may use
  /// the memory on any stream.
  void run(GstMemory* memory, const std::function<void(cudaStream_t)>& enqueue) const;

 private:
  struct Functions;

  const Functions* functions_;
  std::unique_ptr<GstObject, decltype(&gst_object_unref)> context_;
  void* handle_;  // the CUcontext
  cudaStream_t stream_ = nullptr;
};

/// A stream, and objects that hold resources in its context. They are destroyed in that context.
template <class Resources>
class InCudaContext {
 public:
  InCudaContext(GstObject* context, Resources resources)
      : stream_(context), resources_(std::move(resources)) {}
  InCudaContext(const InCudaContext&) = delete;
  InCudaContext& operator=(const InCudaContext&) = delete;
  ~InCudaContext() {
    const CudaStream::Scope scope(stream_);
    const Resources destroyed_in_scope = std::move(resources_);
  }

  const CudaStream& stream() const { return stream_; }
  Resources& resources() { return resources_; }

 private:
  CudaStream stream_;
  Resources resources_;
};

}  // namespace blitlens::gstreamer
