#pragma once

#include <memory>

#include "core/backends/common/backends.hpp"
#include "core/backends/common/kernel_compiler.hpp"
#include "core/backends/common/any_executor.hpp"
#include "core/backends/common/transfer_path.hpp"
#include "core/base/facts.hpp"
#include "core/gl/pixel_buffer.hpp"
#include "core/image/frame.hpp"
#include "core/media/decode/nvdec_device.hpp"
#include "core/timing/link.hpp"
#include "core/timing/recorder.hpp"

// What the rest of the program needs from CUDA besides lanes, free of its headers. Unless it says
// otherwise, each call throws Unavailable where there is no CUDA, in the build or on the machine.
namespace blitlens::cuda {

Facts facts(Backends& backends);
std::vector<std::string> device_names();
int device_in_use(Backends& backends);
/// False where there is no CUDA.
bool drives_gl(Backends& backends);
/// Takes some tens of milliseconds.
Link measure_link(Backends& backends);

/// On the device that the CUDA strategies use. It may outlive `backends`.
std::shared_ptr<const NvdecDevice> open_nvdec(Backends& backends);
/// The same device as an AVHWDeviceContext, for NVENC's frames. It may outlive `backends`.
std::shared_ptr<AVBufferRef> share_with_ffmpeg(Backends& backends);

/// The ordinal of the device that has this memory.
int device_of(CudaAddress address);

/// For the device that the CUDA strategies use. It may outlive `backends`.
KernelCompiler kernel_compiler(Backends& backends);

PinnedAllocatorFactory pinned_allocator;
ExecutorOpener open_executor;
MemoryPathOpener open_memory_path;

// These order the backend's work with a caller's stream, on the device, and return at once.
/// The backend's later work waits for all that the stream holds now.
void wait_for_stream(Backends& backends, cudaStream_t callers);
/// The stream's later work waits for all the kernels that the backend has queued.
void hand_back_to_stream(Backends& backends, cudaStream_t callers);

/// Brings an NVDEC frame to the host, and blocks until then. The picture lasts until the next call.
Frame download(Backends& backends, const Frame& source, Recorder& recorder);

/// Between pictures of one format, of which at least one is on the device. Blocks.
void copy(Backends& backends, const AnyPicture& source, const AnyPicture& target);

/// A host frame as if NVDEC had decoded it. Allocates and blocks.
Frame upload_frame(Backends& backends, const Frame& source);

/// CUDA and OpenCL share no memory with each other, but both do with GL. This takes NVDEC frames as
/// far as a GL buffer.
class CudaToGlCopy : Immovable {
 public:
  virtual ~CudaToGlCopy() = default;

  /// Copies on the device, as Picture::packed lays planes out, and blocks until that is done.
  virtual void write(const CudaPicture& source, Recorder& recorder) = 0;
};

/// Both arguments outlive the bridge.
std::unique_ptr<CudaToGlCopy> open_cuda_to_gl_copy(Backends& backends,
                                                   const gl::DeviceBuffer& buffer);

}  // namespace blitlens::cuda
