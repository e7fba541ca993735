#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/process/backend_table.hpp"
#include "core/process/kernel_builds.hpp"

namespace blitlens {

/// Runs a filter chain on one backend. It keeps a temporal filter's history, and `prepare` and
/// `render` download a frame that the backend cannot read. It needs no GL.
///
/// There are three ways to use it. Pipeline adds a strategy and textures, and calls `prepare`.
/// Export calls `render` and a comparison calls `analyse`, which block. The library's Filters and
/// VideoReader call `enqueue`, on the caller's stream. It is not thread-safe.
class Processor : Immovable {
 public:
  explicit Processor(const DeviceChoice& devices = {}) : backends_(devices) {}

  Backends& backends() { return backends_; }
  KernelBuilds& kernel_builds() { return kernel_builds_; }
  /// Changes devices, which closes the backends and discards the compiled kernels. The processor
  /// must then be configured again.
  void move_to(const DeviceChoice& devices);

  /// Uses passes that the caller has made with `passes_for`.
  void configure(const BackendInfo& backend, std::vector<Pass> passes);
  /// Plans the passes, and waits for users' kernels to compile. Throws, and changes nothing, if the
  /// backend cannot run them.
  void configure(const BackendInfo& backend, const FilterChain& chain);
  /// Configures the processor for `render`, which export uses. Like `configure`, but first checks
  /// with a test pattern that `render` works on the backend, or on its BackendInfo::substitute, and
  /// throws Unavailable if not. A null backend selects the best that works.
  void configure_for_memory(const BackendInfo* backend, const FilterChain& chain);

  const BackendInfo& backend() const { return *backend_; }
  bool is_filtered() const { return !passes_.empty() && passes_.back().filters.count > 0; }
  /// The format in which the chain leaves a picture of this format.
  WorkingFormat result_format(const PictureFormat& source) const {
    return Work{passes_}.result_format(source);
  }
  /// Discards a temporal filter's history, so that the next frame is not compared with an earlier
  /// one.
  void reset_history() { last_.reset(); }

  /// The KernelBuild::warning of each user's kernel that has one. It never waits.
  std::vector<std::string> kernel_warnings() const;
  /// The kernel warnings that no earlier call to this function has returned.
  std::vector<std::string> take_new_kernel_warnings();

  struct Prepared {
    Frame frame;  ///< if downloaded, valid only until the next `prepare`
    Work work;
  };
  /// Prepares a frame for TransferPath::start: downloads it if the path cannot read its memory, and
  /// runs the previous frame through the chain if a temporal filter needs it. The path must belong
  /// to the configured backend. `keeps_yuv` is as in OutputSpec. Throws if a filter's region is
  /// wholly outside the frame, unless its pass allows that.
  Prepared prepare(const Frame& frame, TransferPath& path, Recorder& recorder,
                   AnalysisSet analyses = {}, bool keeps_yuv = false);

  /// The frame itself, or a download if the path cannot read its memory. The download is valid
  /// until the next one.
  Frame readable_by(const TransferPath& path, Frame frame, Recorder& recorder);

  /// Processes a frame from any memory into plain memory, and blocks until that is done. The output
  /// must be in host memory or the backend's own.
  void render(const Frame& frame, const OutputSpec& output);

  /// Runs analyses on a frame from any memory, and blocks until their results are on the host.
  /// Analysis::metrics throws unless Frame::reference is set and `has_same_samples`. Each thread
  /// needs a processor of its own.
  AnalysisResults analyse(const Frame& frame, AnalysisSet analyses, Cores cores = Cores::all);

  /// Queues the chain on the caller's stream; see AnyExecutor::run. A temporal filter treats
  /// successive calls as successive frames.
  void enqueue(const AnyPicture& source, const AnyTarget& target, void* stream);

 private:
  struct LastFrame {
    FrameNumber number = 0;
    PictureFormat format;  ///< of the history image
    bool is_second_field = false;

    bool operator==(const LastFrame&) const = default;
  };

  void try_backend(const BackendInfo& backend);
  const BackendInfo& best_backend(const FilterChain& chain);
  PictureFormat history_format(const PictureFormat& source, bool keeps_yuv) const;
  /// Calls `run` with the path into plain memory, and closes that path if it throws.
  void use_memory_path(const std::function<void(TransferPath&, Recorder&)>& run);
  bool prepare_history(const Frame& frame, TransferPath& path, Recorder& recorder, bool keeps_yuv);

  Backends backends_;
  KernelBuilds kernel_builds_{backends_};
  const BackendInfo* backend_ = &cpu_backend;
  std::vector<Pass> passes_;
  std::optional<LastFrame> last_;  // the frame that the backend's history image holds
  std::set<std::string> reported_warnings_;

  // For `render`, `analyse` and `enqueue`. Each is opened on first use.
  OutputSpec output_;
  std::unique_ptr<TransferPath> memory_path_;
  std::unique_ptr<AnyExecutor> executor_;
  FrameNumber enqueued_ = 0;
};

}  // namespace blitlens
