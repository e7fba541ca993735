#pragma once

#include <memory>

#include "core/backends/common/any_executor.hpp"
#include "core/backends/common/backends.hpp"
#include "core/backends/common/kernel_compiler.hpp"
#include "core/backends/common/transfer_path.hpp"
#include "core/base/facts.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "core/image/frame.hpp"
#include "core/media/decode/nvdec_device.hpp"
#include "core/timing/link.hpp"
#include "core/timing/recorder.hpp"

// The CUDA functions that the rest of the program needs besides the strategies, declared without
// CUDA's headers. Unless noted, each throws Unavailable if the build or the system has no CUDA.
namespace blitlens::cuda {

Facts facts(Backends& backends);
std::vector<std::string> device_names();
int device_in_use(Backends& backends);
/// Whether GL runs on the CUDA device in use. Returns false, and does not throw, without CUDA.
bool drives_gl(Backends& backends);
/// Measures the transfer rates between host and device. Blocks for some tens of milliseconds.
Link measure_link(Backends& backends);

/// Opens NVDEC on the device that the CUDA strategies use. The result may outlive `backends`.
std::shared_ptr<const NvdecDevice> open_nvdec(Backends& backends);
/// Returns the device that the CUDA strategies use as an AVHWDeviceContext, for NVENC's frames. The
/// result may outlive `backends`.
std::shared_ptr<AVBufferRef> share_with_ffmpeg(Backends& backends);

/// Makes all threads of the process sleep while they wait for the device, instead of spinning. Each
/// wait then takes slightly longer, but leaves its core to other work.
void sleep_while_waiting(Backends& backends);

/// The ordinal of the device that owns this memory. Throws for an ordinary host pointer.
int device_of(CudaAddress address);

/// Returns a compiler for the device that the CUDA strategies use. It may outlive `backends`.
KernelCompiler kernel_compiler(Backends& backends);

PinnedAllocatorFactory pinned_allocator;
ExecutorOpener open_executor;
MemoryPathOpener open_memory_path;
Frame allocate(Backends& backends, const PictureFormat& format);

// The next two functions order the backend's work and a caller's stream, without blocking the host.
/// Makes the backend's later work wait for everything queued on the caller's stream so far.
void wait_for_stream(Backends& backends, cudaStream_t callers);
/// Makes later work on the caller's stream wait for all kernels that the backend has queued.
void hand_back_to_stream(Backends& backends, cudaStream_t callers);

/// Copies a frame in CUDA memory to the host, and blocks until that is done. The copy is valid
/// until the next call.
Frame download(Backends& backends, const Frame& source, Recorder& recorder);

/// Copies between two pictures of the same format, at least one of them on the device. Blocks.
void copy(Backends& backends, const AnyPicture& source, const AnyPicture& target);

/// Copies a host frame to newly allocated device memory, as if NVDEC had decoded it. Blocks.
Frame upload_frame(Backends& backends, const Frame& source);

/// Copies NVDEC frames into a GL buffer, for OpenCL to read. CUDA and OpenCL cannot share memory
/// with each other, but both can share with GL.
class CudaToGlCopy : Immovable {
 public:
  virtual ~CudaToGlCopy() = default;

  /// Copies the picture into the buffer, in the plane layout of Picture::packed. The copy stays on
  /// the device, and the call blocks until it is done.
  virtual void write(const CudaPicture& source, Recorder& recorder) = 0;
};

/// Both arguments must outlive the result.
std::unique_ptr<CudaToGlCopy> open_cuda_to_gl_copy(Backends& backends,
                                                   const gl::DeviceBuffer& buffer);

}  // namespace blitlens::cuda
