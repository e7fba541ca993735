#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "core/backends/common/any_executor.hpp"
#include "core/backends/common/backends.hpp"
#include "core/backends/common/kernel_compiler.hpp"
#include "core/backends/common/transfer_path.hpp"

namespace blitlens {

/// What the automatic choice of a backend or strategy needs to know about a device.
struct DeviceTraits {
  bool is_gpu = false;
  bool shares_host_memory = false;  ///< as an integrated GPU or a CPU device does
  std::size_t largest_image_bytes = std::numeric_limits<std::size_t>::max();
};

/// A row of the table of backends. Code above the backends calls through these rows, and never asks
/// which API it is dealing with. A function is null if the backend has no use for it.
struct BackendInfo {
  std::string_view id;                     ///< the prefix of its strategies' ids, such as "cuda"
  std::string_view name;                   ///< the display name, such as "CUDA"
  Memory memory;                           ///< the memory that its kernels read and write
  std::optional<KernelLanguage> language;  ///< the language of the user kernels that it runs
  /// Set for a backend that only works with a texture: why export does not use it.
  std::string_view why_not_for_export;
  /// The backend that export uses in its place. If null, it uses the best that works.
  const BackendInfo* substitute = nullptr;

  /// Describes the device. May have to open it, which is slow.
  DeviceTraits (*traits)(Backends&) = nullptr;
  ExecutorOpener* open_executor = nullptr;
  MemoryPathOpener* open_memory_path = nullptr;
  KernelCompiler (*kernel_compiler)(Backends&) = nullptr;
  PinnedAllocatorFactory* pinned_allocator = nullptr;
  /// Allocates a picture in the backend's memory, as a target for Processor::render.
  Frame (*allocate)(Backends&, const PictureFormat&) = nullptr;
  /// Copies a frame from the backend's memory to the host, and blocks until then. The copy is valid
  /// until the next call.
  Frame (*download)(Backends&, const Frame&, Recorder&) = nullptr;
  /// Does the allocations that decoder threads may not do themselves. Cheap, and never throws.
  void (*replenish_pinned_memory)(Backends&) = nullptr;
  /// Frees the programs that the backend has compiled for filters' earlier parameter values, once
  /// there are too many. It calls `close_paths` before freeing any.
  void (*trim_programs)(Backends&, const std::function<void()>& close_paths) = nullptr;
  /// Waits for the kernels, and throws if one has faulted. For a backend whose faults can otherwise
  /// go unnoticed until the next frame.
  void (*check_health)(Backends&) = nullptr;
  /// Called after a failure. If the backend has stopped working permanently, returns the reason.
  std::optional<Refusal> (*disable_if_lost)(Backends&) = nullptr;

  bool uses_device() const { return !is_on_host(memory); }
};

extern const BackendInfo cpu_backend;
extern const BackendInfo cuda_backend;
extern const BackendInfo gl_backend;  ///< compute shaders in the current GL context
extern const BackendInfo opencl_backend;
extern const BackendInfo opencv_backend;  ///< stock OpenCV calls on UMats: the race's baseline

/// All rows, the fastest first.
std::span<const BackendInfo* const> backend_table();

/// The backend that works in this kind of memory.
const BackendInfo& backend_for(Memory memory);
/// The backend that runs users' kernels in this language.
const BackendInfo& backend_for(KernelLanguage language);

/// The backend's `traits`. All are false if its device cannot be used.
DeviceTraits device_traits(const BackendInfo& backend, Backends& backends);

/// The frame itself if it is on the host, or else a copy from BackendInfo::download.
Frame on_host(const Frame& frame, Backends& backends, Recorder& recorder);
Frame on_host(const Frame& frame, Backends& backends);

}  // namespace blitlens
