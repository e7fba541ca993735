#include "core/backends/cuda/services.hpp"

#include "core/backends/cuda/backend.hpp"
#include "core/backends/cuda/ffmpeg_device.hpp"
#include "core/backends/cuda/user_kernels/user_module.hpp"
#include "core/base/path_in_errors.hpp"

namespace blitlens::cuda {
namespace {

struct DownloadBuffer {
  GrowingBuffer<PinnedMemory> memory;
};

}  // namespace

Facts facts(Backends& backends) {
  return backends.get<Backend>().device().facts();
}

std::vector<std::string> device_names() {
  return Device::names();
}

int device_in_use(Backends& backends) {
  return backends.get<Backend>().device().ordinal();
}

bool drives_gl(Backends& backends) {
  try {
    return backends.get<Backend>().device().drives_gl();
  } catch (const Error&) {
    return false;
  }
}

Link measure_link(Backends& backends) {
  auto& backend = backends.get<Backend>();
  const PictureFormat format{.size = link_probe_size};
  const PinnedMemory pinned(format.bytes());
  const DeviceMemory device(format.bytes());
  const auto here = HostPicture::packed(format, pinned.start());
  const auto there = CudaPicture::packed(format, device.start());
  const auto rate = [&](const auto& from, const auto& to) {
    return best_rate([&] {
      backend.stream().copy(from, to);
      backend.stream().synchronize();
    });
  };
  return {rate(here, there), rate(there, here), pcie_of(backend.device().pci_address())};
}

std::shared_ptr<AVBufferRef> share_with_ffmpeg(Backends& backends) {
  check(cudaSetDevice(device_in_use(backends)), "cudaSetDevice");
  const auto shared = std::make_shared<FfmpegDevice>();
  return {shared, shared->reference()};
}

void sleep_while_waiting(Backends& backends) {
  backends.get<Backend>();  // selects the device
  if (cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync) != cudaSuccess) {
    static_cast<void>(cudaGetLastError());  // only the speed depends on it
  }
}

Frame allocate(Backends& backends, const PictureFormat& format) {
  backends.get<Backend>();  // selects the device
  const auto memory = std::make_shared<DeviceMemory>(format.bytes());
  return {.picture = CudaPicture::packed(format, memory->start()), .owner = memory};
}

int device_of(CudaAddress address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address.pointer), "cudaPointerGetAttributes");
  if (attributes.type == cudaMemoryTypeUnregistered) {
    throw Error("a host pointer was given as CUDA memory");
  }
  return attributes.device;
}

KernelCompiler kernel_compiler(Backends& backends) {
  const Device& device = backends.get<Backend>().device();
  return [ordinal = device.ordinal(), capability = device.compute_capability(),
          keeps_context = backends.devices().keeps_cuda_context](const KernelSource& source) {
    const Cubin cubin = compile_with_nvrtc(source, capability);
    if (!keeps_context) {
      check(cudaSetDevice(ordinal), "cudaSetDevice");
    }
    return with_path_in_errors(source.path.filename(),
                               [&] { return std::make_shared<UserModule>(source, cubin); });
  };
}

PinnedAllocator pinned_allocator(Backends& backends) {
  return {Memory::cuda, [ordinal = backends.get<Backend>().device().ordinal()](std::size_t bytes) {
            check(cudaSetDevice(ordinal), "cudaSetDevice");
            const auto memory = std::make_shared<PinnedMemory>(bytes);
            return std::shared_ptr<std::uint8_t>(memory, memory->start());
          }};
}

void wait_for_stream(Backends& backends, cudaStream_t callers) {
  // Skip an idle stream: recording an event there costs the GPU an extra switch to CUDA and back.
  if (cudaStreamQuery(callers) == cudaSuccess) {
    return;
  }
  auto& backend = backends.get<Backend>();
  backend.stream().wait_for(Stream(callers));
  backend.download_stream().wait_for(Stream(callers));
}

void hand_back_to_stream(Backends& backends, cudaStream_t callers) {
  Stream(callers).wait_for(backends.get<Backend>().stream());
}

Frame download(Backends& backends, const Frame& source, Recorder& recorder) {
  Stream& stream = backends.get<Backend>().download_stream();
  const std::size_t bytes = source.format().bytes();
  const auto target = HostPicture::packed(
      source.format(), backends.get<DownloadBuffer>().memory.reserve(bytes).start());
  const char* name = source.coding.pixel_format.empty() ? "download source" : "from NVDEC";
  stream.time(Stage::copy(name, Memory::cuda, Memory::pinned, bytes), recorder, [&] {
    stream.copy(std::get<CudaPicture>(source.picture), target);
    stream.synchronize();
  });
  return {.picture = target, .pinned_for = Memory::cuda, .presentation = source.presentation};
}

void copy(Backends& backends, const AnyPicture& source, const AnyPicture& target) {
  const Stream& stream = backends.get<Backend>().stream();
  if (const auto* host = std::get_if<HostPicture>(&source)) {
    stream.copy(*host, std::get<CudaPicture>(target));
  } else if (const auto* to_host = std::get_if<HostPicture>(&target)) {
    stream.copy(std::get<CudaPicture>(source), *to_host);
  } else {
    stream.copy(std::get<CudaPicture>(source), std::get<CudaPicture>(target));
  }
  stream.synchronize();
}

Frame upload_frame(Backends& backends, const Frame& source) {
  const Stream& stream = backends.get<Backend>().upload_stream();
  const auto memory = std::make_shared<DeviceMemory>(source.format().bytes());
  const auto target = CudaPicture::packed(source.format(), memory->start());
  stream.copy(std::get<HostPicture>(source.picture), target);
  stream.synchronize();
  return {.picture = target, .owner = memory, .presentation = source.presentation};
}

}  // namespace blitlens::cuda
