// The definitions for blitlens/cuda_streams.hpp that need the CUDA Toolkit.

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <unistd.h>

#include "blitlens/cuda_streams.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/backends/cuda/runtime/driver.hpp"
#include "core/backends/cuda/runtime/stream.hpp"

namespace blitlens::cuda {
namespace {

/// Whether this process was forked from one in which this file's functions had started CUDA. The
/// runtime then still reports devices, but none of them works.
bool has_inherited_cuda() {
  static std::atomic<pid_t> starter = 0;
  int count = 0;
  if (starter == 0 && cudaGetDeviceCount(&count) == cudaSuccess && count > 0) {
    starter = getpid();
  }
  return starter != 0 && starter != getpid();
}

using OwnedStream = Owned<CUstream_st, cudaStreamDestroy>;

OwnedStream make_non_blocking_stream() {
  cudaStream_t stream = nullptr;
  const cudaError_t status = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  OwnedStream owned(stream);
  check(status, "cudaStreamCreateWithFlags");
  return owned;
}

/// Records an event after the work on all of a context's streams. CUDA 12.5 added the function.
bool record_context_event(CUcontext context, cudaEvent_t event) {
  using Record = CUresult (*)(CUcontext, CUevent);
  static const Record record = [] {
    void* symbol = nullptr;
    refusal_from([&] { symbol = driver_symbol("cuCtxRecordEvent"); });
    return reinterpret_cast<Record>(symbol);
  }();
  return record != nullptr && record(context, event) == CUDA_SUCCESS;
}

class ContextPools final : public api::CudaPools {
 public:
  ContextPools() {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = api::current_cuda_device();
    cudaMemPool_t pool = nullptr;
    const cudaError_t status = cudaMemPoolCreate(&pool, &properties);
    pool_.reset(pool);
    check(status, "cudaMemPoolCreate");
    std::uint64_t kept = kept_bytes;
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
          "cudaMemPoolSetAttribute");
  }

  ~ContextPools() override {
    static_cast<void>(cudaDeviceSynchronize());  // a kernel may still use the memory
    for (void* each : unfreed_) {
      static_cast<void>(cudaFreeAsync(each, freeing_.get()));
    }
  }

  cudaStream_t next_stream() override {
    const std::scoped_lock lock(mutex_);
    OwnedStream& stream = streams_.at(next_stream_++ % streams_.size());
    if (!stream) {
      stream = make_non_blocking_stream();
    }
    return stream.get();
  }

  std::shared_ptr<void> allocate(std::size_t bytes, cudaStream_t stream) override {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream, &capture), "cudaStreamIsCapturing");
    if (capture != cudaStreamCaptureStatusNone) {  // the graph would outlive the memory
      api::reject("a call that allocates memory cannot be captured in a CUDA graph");
    }
    void* start = nullptr;
    cudaError_t status = cudaMallocFromPoolAsync(&start, bytes, pool_.get(), stream);
    // Freed any earlier, memory might be reused by making `stream` wait for all other work.
    const bool is_full = status == cudaErrorMemoryAllocation;
    if (free_released(is_full ? 1 : blocks_per_event) && is_full) {
      status = cudaMallocFromPoolAsync(&start, bytes, pool_.get(), stream);
    }
    std::shared_ptr<void> memory(start, [this, bytes](void* freed) { release(freed, bytes); });
    check(status, "cudaMallocFromPoolAsync");
    return memory;
  }

 private:
  /// The pool gives unused memory back to the driver while it holds more than this.
  static constexpr std::uint64_t kept_bytes = std::uint64_t{1} << 30;
  static constexpr std::size_t most_unfreed_bytes = std::size_t{256} << 20;
  /// An event for the whole context has to reach every stream, so one serves several blocks.
  static constexpr std::size_t blocks_per_event = 16;

  /// Freeing would spoil any CUDA graph that is being captured, and Python's garbage collector may
  /// run at any time. So it is left to a later allocation, unless much memory is waiting.
  void release(void* memory, std::size_t bytes) {
    if (memory == nullptr || has_inherited_cuda()) {
      return;
    }
    std::unique_lock lock(mutex_);
    unfreed_.push_back(memory);
    unfreed_bytes_ += bytes;
    if (unfreed_bytes_ >= most_unfreed_bytes) {
      lock.unlock();
      const api::CudaContextScope scope(context_);
      free_released(1);
    }
  }

  /// A framework may still be reading the memory, on streams that it never named or has destroyed.
  /// The memory is therefore freed on a stream of its own, which first waits for the whole context.
  /// Failures are left for the next checked call to report. Returns false, and does nothing, if
  /// fewer than `least_blocks` are waiting.
  bool free_released(std::size_t least_blocks) {
    const std::scoped_lock lock(mutex_);
    if (unfreed_.size() < least_blocks) {
      return false;
    }
    const bool is_ordered =
        record_context_event(static_cast<CUcontext>(context_.handle), all_work_.get()) &&
        cudaStreamWaitEvent(freeing_.get(), all_work_.get()) == cudaSuccess;
    if (is_ordered ||
        (unfreed_bytes_ >= most_unfreed_bytes && cudaDeviceSynchronize() == cudaSuccess)) {
      for (void* each : std::exchange(unfreed_, {})) {
        static_cast<void>(cudaFreeAsync(each, freeing_.get()));
      }
      unfreed_bytes_ = 0;
    }
    static_cast<void>(cudaGetLastError());
    return true;
  }

  api::CudaContext context_ = api::current_cuda_context();
  Owned<CUmemPoolHandle_st, cudaMemPoolDestroy> pool_;
  OwnedStream freeing_ = make_non_blocking_stream();
  Event all_work_ = make_event(cudaEventDisableTiming);

  std::mutex mutex_;
  std::array<OwnedStream, 8> streams_;
  std::size_t next_stream_ = 0;
  std::vector<void*> unfreed_;
  std::size_t unfreed_bytes_ = 0;
};

/// The pools are never destroyed, because memory may be freed as late as the process's exit. A
/// context that has been reset has a new id, and so gets new pools.
api::CudaPools& pools_of_current_context() {
  api::require_primary_context();
  static_cast<void>(has_inherited_cuda());
  const std::uint64_t context = api::current_cuda_context().id;
  static std::mutex mutex;
  static auto* const all = new std::map<std::uint64_t, std::unique_ptr<api::CudaPools>>;
  const std::scoped_lock lock(mutex);
  std::unique_ptr<api::CudaPools>& pools = (*all)[context];
  if (!pools) {
    pools = api::make_cuda_pools();
  }
  return *pools;
}

/// The context stays retained, as it does for the runtime. Otherwise the end of the last
/// DeviceScope would destroy it, with all its memory.
api::CudaContext retained_primary_context(int device) {
  constexpr int most_devices = 256;
  // An array has no destructor, so it can still be used while the thread ends.
  thread_local std::array<CUcontext, most_devices> contexts{};
  CUcontext& context = contexts.at(device);
  if (context == nullptr) {
    BLITLENS_DRIVER(cuDevicePrimaryCtxRetain, &context, device);
  }
  return {.handle = context};
}

cudaEvent_t event_in(const std::shared_ptr<void>& event) {
  return static_cast<cudaEvent_t>(event.get());
}

}  // namespace

int count_devices() {
  int count = 0;
  if (has_inherited_cuda()) {
    return 0;
  }
  if (cudaGetDeviceCount(&count) != cudaSuccess) {
    static_cast<void>(cudaGetLastError());
    return 0;
  }
  return count;
}

DeviceScope::DeviceScope(int device) {
  if (has_inherited_cuda()) {
    throw Error("CUDA cannot be used in a process that was forked after its parent had used CUDA");
  }
  api::current_cuda_device();  // throws the reason if there is no device
  if (const int count = count_devices(); device < 0 || device >= count) {
    api::reject("there is no cuda:{}; the last device is cuda:{}", device, count - 1);
  }
  restore_ = std::make_shared<api::CudaContextScope>(retained_primary_context(device));
}

cudaStream_t pooled_stream() {
  return pools_of_current_context().next_stream();
}

Fence::Fence(cudaStream_t stream) {
  api::current_cuda_device();  // throws the reason if there is no device
  event_ = {make_event(cudaEventDisableTiming).release(), [](cudaEvent_t event) {
              if (!has_inherited_cuda()) {
                static_cast<void>(cudaEventDestroy(event));
              }
            }};
  static_cast<void>(has_inherited_cuda());
  check(cudaEventRecord(event_in(event_), stream), "cudaEventRecord");
}

void Fence::hold(cudaStream_t stream) const {
  check(cudaStreamWaitEvent(stream, event_in(event_)), "cudaStreamWaitEvent");
}

void Fence::wait() const {
  check(cudaEventSynchronize(event_in(event_)), "cudaEventSynchronize");
}

bool Fence::is_done() const {
  // In the default mode, a query would spoil a graph that another thread is capturing.
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode));
  const cudaError_t status = cudaEventQuery(event_in(event_));
  static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode));
  return status != cudaErrorNotReady;
}

PooledMemory::PooledMemory(std::size_t bytes, cudaStream_t stream)
    : memory_(pools_of_current_context().allocate(std::max<std::size_t>(bytes, 1), stream)),
      device_(api::current_cuda_device()) {}

}  // namespace blitlens::cuda

std::unique_ptr<blitlens::api::CudaPools> blitlens::api::make_cuda_pools() {
  return std::make_unique<cuda::ContextPools>();
}
