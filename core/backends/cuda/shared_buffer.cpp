#include "core/backends/cuda/shared_buffer.hpp"

#include <atomic>
#include <stdexcept>

#include "core/backends/cuda/runtime/exportable_memory.hpp"
#include "core/backends/cuda/runtime/memory.hpp"
#include "core/backends/cuda/runtime/stream.hpp"
#include "core/base/time.hpp"

namespace blitlens::cuda {
namespace {

/// The stamp is at the start of the memory, and the pixels begin at this offset.
constexpr std::size_t stamp_bytes = 512;

/// New memory is not cleared, and may hold an earlier buffer's stamp or pixels. So the stamps of a
/// process do not repeat, and begin at an arbitrary value.
std::uint32_t next_stamp() {
  static std::atomic stamp{static_cast<std::uint32_t>(Clock::now().time_since_epoch().count())};
  return ++stamp;
}

/// Unique to a context, whereas its handle can be reused. Empty if the context has been destroyed.
std::optional<unsigned long long> id_of_context(CUcontext context) {
  unsigned long long id = 0;
  return BLITLENS_DRIVER_FUNCTION(cuCtxGetId)(context, &id) == CUDA_SUCCESS ? std::optional(id)
                                                                            : std::nullopt;
}

/// An event in the caller's current context. Any thread may query or destroy it, even after the
/// caller has reset the device, which destroys the event.
class CallersEvent : Immovable {
 public:
  CallersEvent() { BLITLENS_DRIVER(cuEventCreate, &event_, CU_EVENT_DISABLE_TIMING); }

  /// Waits for the event.
  // NOLINTNEXTLINE(bugprone-exception-escape): a driver that made the event has these functions
  ~CallersEvent() {
    in_own_context([&] {
      BLITLENS_DRIVER_FUNCTION(cuEventSynchronize)(event_);
      BLITLENS_DRIVER_FUNCTION(cuEventDestroy_v2)(event_);
    });
  }

  cudaEvent_t get() const { return event_; }
  bool is_in_context(std::uint64_t id) const { return id == context_id_; }
  bool is_pending() const {
    CUresult status = CUDA_SUCCESS;
    in_own_context([&] { status = BLITLENS_DRIVER_FUNCTION(cuEventQuery)(event_); });
    return status == CUDA_ERROR_NOT_READY;
  }

 private:
  /// Does nothing if the context is gone.
  void in_own_context(const auto& work) const {
    if (id_of_context(context_) == context_id_ &&
        BLITLENS_DRIVER_FUNCTION(cuCtxPushCurrent_v2)(context_) == CUDA_SUCCESS) {
      work();
      CUcontext popped = nullptr;
      BLITLENS_DRIVER_FUNCTION(cuCtxPopCurrent_v2)(&popped);
    }
  }

  CUcontext context_ = static_cast<CUcontext>(current_context());
  std::optional<unsigned long long> context_id_ = id_of_context(context_);
  CUevent event_ = nullptr;
};

/// A captured copy would run only when its graph is launched, into a buffer that is not the
/// writer's at that time.
void reject_if_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  check(cudaStreamIsCapturing(stream, &capture), "cudaStreamIsCapturing");
  if (capture != cudaStreamCaptureStatusNone) {
    throw std::invalid_argument("imshow cannot be captured in a CUDA graph");
  }
}

class ExportedBuffer final : public SharedBufferWriter {
 public:
  explicit ExportedBuffer(std::size_t least_capacity)
      : memory_(device_, stamp_bytes + least_capacity) {}

  std::size_t capacity() const override { return memory_.bytes() - stamp_bytes; }
  std::string pci_address() const override { return device_.pci_address(); }
  int export_descriptor() const override { return memory_.export_descriptor().descriptor; }

  std::uint32_t write(std::uint64_t context_id, cudaStream_t stream,
                      const std::function<void(CudaAddress)>& enqueue) override {
    reject_if_capturing(stream);
    if (written_ && written_->is_in_context(context_id)) {
      check(cudaStreamWaitEvent(stream, written_->get()), "cudaStreamWaitEvent");
    } else {
      written_ = std::make_unique<CallersEvent>();  // waits for a write in another context
    }
    const std::uint32_t stamp = next_stamp();
    try {
      enqueue(memory_.start() + stamp_bytes);
      BLITLENS_DRIVER(cuMemsetD32Async, reinterpret_cast<CUdeviceptr>(memory_.start().pointer),
                      stamp, 1, stream);
      check(cudaEventRecord(written_->get(), stream), "cudaEventRecord");
    } catch (...) {
      // The event does not cover what was queued, and the memory may be freed next.
      static_cast<void>(cudaStreamSynchronize(stream));
      throw;
    }
    return stamp;
  }

  bool is_idle() const override { return !written_ || !written_->is_pending(); }

 private:
  Device device_ = Device::current();
  ExportableMemory memory_;
  std::unique_ptr<CallersEvent> written_;  // is destroyed first, and waits for the last write
};

int ordinal_at(const std::string& pci_address) {
  Device::current_ordinal();  // throws with the reason if there is no CUDA device
  int ordinal = 0;
  check(cudaDeviceGetByPCIBusId(&ordinal, pci_address.c_str()), "cudaDeviceGetByPCIBusId");
  return ordinal;
}

class ImportedBuffer final : public SharedBufferReader {
 public:
  ImportedBuffer(int descriptor, std::size_t capacity, const std::string& pci_address)
      : device_(ordinal_at(pci_address)),
        memory_(device_, gl::ForeignMemory{descriptor, stamp_bytes + capacity}) {}

  bool has_stamp(std::uint32_t stamp) const override {
    std::uint32_t stored = 0;
    copy_to_host(memory_.start(), {reinterpret_cast<HostAddress>(&stored), sizeof stored});
    return stored == stamp;
  }

  void download(std::size_t offset, std::span<std::uint8_t> target) const override {
    copy_to_host(memory_.start() + stamp_bytes + offset, target);
  }

  std::shared_ptr<std::uint8_t> read(std::size_t offset, std::size_t bytes,
                                     std::optional<int> device, BlockPool& blocks) const override {
    const int ordinal = device.value_or(device_.ordinal());
    const std::shared_ptr<void> block = blocks.take(bytes, ordinal, [&] {
      check(cudaSetDevice(ordinal), "cudaSetDevice");
      const auto memory = std::make_shared<DeviceMemory>(bytes);
      return std::shared_ptr<void>(memory, memory->start().pointer);
    });
    check(cudaSetDevice(device_.ordinal()), "cudaSetDevice");
    check(cudaMemcpyAsync(block.get(), (memory_.start() + stamp_bytes + offset).pointer, bytes,
                          cudaMemcpyDefault, stream_.get()),
          "cudaMemcpyAsync");
    stream_.synchronize();
    return std::static_pointer_cast<std::uint8_t>(block);
  }

 private:
  void copy_to_host(CudaAddress source, std::span<std::uint8_t> target) const {
    check(cudaSetDevice(device_.ordinal()), "cudaSetDevice");
    stream_.copy(source, target.data(), target.size());
    stream_.synchronize();
  }

  Device device_;
  ExportableMemory memory_;
  Stream stream_;
};

}  // namespace

std::unique_ptr<SharedBufferWriter> create_shared_buffer(std::size_t least_capacity) {
  return std::make_unique<ExportedBuffer>(least_capacity);
}

std::unique_ptr<SharedBufferReader> import_shared_buffer(int descriptor, std::size_t capacity,
                                                         const std::string& pci_address) {
  return std::make_unique<ImportedBuffer>(descriptor, capacity, pci_address);
}

}  // namespace blitlens::cuda
