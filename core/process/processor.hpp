#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/process/backend_table.hpp"
#include "core/process/kernel_builds.hpp"

namespace blitlens {

/// A filter chain on one backend, and all that happens to a frame whatever its destination: its
/// download if the backend cannot read it, and the history of a temporal filter. It needs no GL.
///
/// There are three ways to use it. Pipeline adds a strategy and textures, and calls `prepare`.
/// Export calls `render`, which blocks. The library's Filters and VideoReader call `enqueue`, on the
/// caller's stream. For one thread.
class Processor : Immovable {
 public:
  explicit Processor(const DeviceChoice& devices = {}) : backends_(devices) {}

  Backends& backends() { return backends_; }
  KernelBuilds& kernel_builds() { return kernel_builds_; }
  /// Closes the backends and forgets the compiled kernels. It then has to be configured again.
  void move_to(const DeviceChoice& devices);

  /// Uses passes that the caller has planned.
  void configure(const BackendInfo& backend, std::vector<Pass> passes);
  /// Plans the passes, and waits for users' kernels to compile. Throws, and changes nothing, if the
  /// backend cannot run them.
  void configure(const BackendInfo& backend, const FilterChain& chain);
  /// The same, once a test pattern has shown that `render` works on the backend, or on its
  /// substitute. For null it takes the best backend that works. Throws Unavailable otherwise.
  void configure_for_memory(const BackendInfo* backend, const FilterChain& chain);

  const BackendInfo& backend() const { return *backend_; }
  bool is_filtered() const { return !passes_.empty() && passes_.back().filters.count > 0; }
  /// The next frame is not compared with one that was processed before now.
  void reset_history() { last_.reset(); }

  /// The KernelBuild::warning of each user's kernel that has one. It never waits.
  std::vector<std::string> kernel_warnings() const;
  /// Those warnings that no earlier call has returned.
  std::vector<std::string> take_new_kernel_warnings();

  struct Prepared {
    Frame frame;  ///< if it had to be downloaded, it is valid until the next call
    Work work;
  };
  /// Makes a frame ready to start on a path of the configured backend.
  Prepared prepare(const Frame& frame, TransferPath& path, Recorder& recorder);

  /// Processes a frame from any memory into plain memory, and blocks until that is done. The output
  /// is on the host, or on the device for the CUDA backend.
  void render(const Frame& frame, const OutputSpec& output);

  /// As AnyExecutor::run. Successive calls count as successive frames.
  void enqueue(const AnyPicture& source, const AnyTarget& target, void* stream);

 private:
  struct LastFrame {
    FrameNumber number = 0;
    Size size;
  };

  void try_backend(const BackendInfo& backend);
  const BackendInfo& best_backend(const FilterChain& chain);
  Frame readable_by(const TransferPath& path, const Frame& frame, Recorder& recorder);
  bool prepare_history(const Frame& frame, TransferPath& path, Recorder& recorder);

  Backends backends_;
  KernelBuilds kernel_builds_{backends_};
  const BackendInfo* backend_ = &cpu_backend;
  std::vector<Pass> passes_;
  std::optional<LastFrame> last_;  // the frame that the backend's history image holds
  std::set<std::string> reported_warnings_;

  // For `render` and `enqueue`. Each is opened on first use.
  OutputSpec output_;
  std::unique_ptr<TransferPath> memory_path_;
  std::unique_ptr<AnyExecutor> executor_;
  FrameNumber enqueued_ = 0;
};

}  // namespace blitlens
