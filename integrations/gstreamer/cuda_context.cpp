#include "integrations/gstreamer/cuda_context.hpp"

#include <stdexcept>

#include <dlfcn.h>
#include <fmt/format.h>

namespace blitlens::gstreamer {
namespace {

/// The first fields of GstCudaMemory, which are public, and the same in GStreamer 1.22 to 1.26.
struct CudaMemoryHeader {
  GstMemory memory;
  GstObject* context;
};

/// A library that the element upstream has loaded already.
class LoadedLibrary {
 public:
  explicit LoadedLibrary(const char* file)
      : file_(file), handle_(dlopen(file, RTLD_LAZY | RTLD_NOLOAD)) {}

  /// Null if the library lacks the function.
  template <class Function>
  void find(Function*& function, const char* name) const {
    function = handle_ != nullptr ? reinterpret_cast<Function*>(dlsym(handle_, name)) : nullptr;
  }

  template <class Function>
  void require(Function*& function, const char* name) const {
    find(function, name);
    if (function == nullptr) {
      throw std::runtime_error(
          fmt::format("a buffer is in CUDA memory, but {} is not loaded or lacks {}", file_, name));
    }
  }

 private:
  const char* file_;
  void* handle_;
};

}  // namespace

/// The driver's functions return a CUresult, which is 0 for success.
struct CudaStream::Functions {
  static const Functions& get() {
    static const Functions functions = [] {
      Functions all;
      const LoadedLibrary gstreamer("libgstcuda-1.0.so.0");
      gstreamer.require(all.handle_of_context, "gst_cuda_context_get_handle");
      gstreamer.find(all.wait_for_memory, "gst_cuda_memory_sync");
      const LoadedLibrary driver("libcuda.so.1");
      driver.require(all.push_context, "cuCtxPushCurrent_v2");
      driver.require(all.pop_context, "cuCtxPopCurrent_v2");
      driver.require(all.create_stream, "cuStreamCreate");
      driver.require(all.destroy_stream, "cuStreamDestroy_v2");
      driver.require(all.wait_for_stream, "cuStreamSynchronize");
      driver.require(all.describe_status, "cuGetErrorString");
      return all;
    }();
    return functions;
  }

  void check(int status, const char* call) const {
    if (status != 0) {
      const char* cause = nullptr;
      describe_status(status, &cause);
      throw std::runtime_error(
          fmt::format("{}: {} ({})", call, cause != nullptr ? cause : "unknown error", status));
    }
  }

  void* (*handle_of_context)(GstObject*) = nullptr;
  /// Null before GStreamer 1.24. There memory has no stream, and a writer waits for its own work.
  void (*wait_for_memory)(GstMemory*) = nullptr;
  int (*push_context)(void*) = nullptr;
  int (*pop_context)(void**) = nullptr;
  int (*create_stream)(cudaStream_t*, unsigned) = nullptr;
  int (*destroy_stream)(cudaStream_t) = nullptr;
  int (*wait_for_stream)(cudaStream_t) = nullptr;
  int (*describe_status)(int, const char**) = nullptr;
};

GstObject* cuda_context_of(GstBuffer* buffer, const VideoFormat& format) {
  if (!format.is_in_cuda_memory() || gst_buffer_n_memory(buffer) != 1) {
    return nullptr;
  }
  GstMemory* memory = gst_buffer_peek_memory(buffer, 0);
  return gst_memory_is_type(memory, "gst.cuda.memory") == TRUE
             ? reinterpret_cast<CudaMemoryHeader*>(memory)->context
             : nullptr;
}

CudaStream::Scope::Scope(const CudaStream& stream) noexcept
    : stream_(&stream), status_(stream.functions_->push_context(stream.handle_)) {}

CudaStream::Scope::~Scope() {
  if (void* popped = nullptr; status_ == 0) {
    stream_->functions_->pop_context(&popped);
  }
}

void CudaStream::Scope::check() const {
  stream_->functions_->check(status_, "cuCtxPushCurrent");
}

CudaStream::CudaStream(GstObject* context)
    : functions_(&Functions::get()),
      context_(static_cast<GstObject*>(gst_object_ref(context)), gst_object_unref),
      handle_(functions_->handle_of_context(context)) {
  const Scope scope(*this);
  scope.check();
  // With no flags the stream waits for the default stream, on which GStreamer 1.22 copies shared
  // memory without waiting. Unlike the default stream, it does not wait for a decoder's stream.
  functions_->check(functions_->create_stream(&stream_, 0), "cuStreamCreate");
}

CudaStream::~CudaStream() {
  const Scope scope(*this);
  functions_->destroy_stream(stream_);
}

void CudaStream::run(GstMemory* memory, const std::function<void(cudaStream_t)>& enqueue) const {
  if (functions_->wait_for_memory != nullptr) {
    functions_->wait_for_memory(memory);
  }
  const Scope scope(*this);
  scope.check();
  try {
    enqueue(stream_);
  } catch (...) {
    functions_->wait_for_stream(stream_);  // the buffer is about to return to its pool
    throw;
  }
  functions_->check(functions_->wait_for_stream(stream_), "cuStreamSynchronize");
}

}  // namespace blitlens::gstreamer
