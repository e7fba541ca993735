#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/playback/current_frame.hpp"

namespace blitlens {

/// Applies the viewer's settings to a Pipeline, and keeps a picture on screen when they cannot be
/// met. A strategy that is unavailable or fails is replaced by `auto`, and a user's kernel that
/// times out is left out. The user is told of each such fallback.
class FallbackPolicy : Immovable {
 public:
  /// Receives a one-line message for the user.
  using Notify = std::function<void(std::string)>;

  FallbackPolicy(Pipeline& pipeline, CurrentFrame& current, Notify notify)
      : pipeline_(&pipeline), current_(&current), notify_(std::move(notify)) {}

  const Settings& settings() const { return settings_; }
  /// Stores the settings for the next `apply_settings`.
  void configure(Settings settings);
  /// Whether `apply_settings` has anything to do.
  bool has_new_settings() const;
  /// Configures the pipeline with the stored settings. Returns true if the strategy changed, which
  /// is slow. It never waits for a user kernel to compile: the kernel's last good build runs until
  /// the new build is ready.
  bool apply_settings();
  /// The state of each user's kernel in the settings.
  std::vector<KernelReport> kernels() const;
  /// Whether a user kernel is compiling. If so, call `apply_settings` again soon to pick up the
  /// build.
  bool is_compiling() const;
  /// The strategies that have failed in use.
  const std::vector<ProbeResult>& failures() const { return failures_; }

  /// Releases the current frame, changes devices, and forgets which strategies failed.
  void move_to(const DeviceChoice& devices);

  /// If every strategy has failed, forgets the failures so that each strategy is probed again.
  void retry_if_all_failed();

  /// Handles any exception from the pipeline except KernelTimeout. If the strategy caused it,
  /// switches to another strategy, and throws if none is left. If NVDEC's frames can no longer be
  /// used, returns the reason.
  std::optional<std::string> recover_from(const std::exception& error);

  /// Continues without the kernel that timed out. If the kernel cannot be stopped, this also moves
  /// to a CPU strategy and releases the current frame.
  void disable_kernel(const KernelTimeout& timeout);

 private:
  void configure_with(const Strategy* strategy);
  KernelBuilds::Newest build_for(const Filter& filter, const Strategy& strategy);
  /// If the backend has stopped working permanently, rules out its strategies other than `failed`,
  /// and returns the reason.
  std::optional<Refusal> disable_if_lost(const BackendInfo& backend, const Strategy& failed);
  void replace_strategy(const Strategy& failed, std::string_view error,
                        std::string_view lost_backends);
  void mark_unavailable(const Strategy& strategy, const Refusal& refusal);
  std::string running_kernels() const;

  Pipeline* pipeline_;
  CurrentFrame* current_;
  Notify notify_;

  Settings settings_;
  bool settings_changed_ = true;
  // The strategy that the user has already been told is unavailable.
  const Strategy* reported_unavailable_ = nullptr;
  std::vector<ProbeResult> failures_;
  bool all_failed_ = false;
  std::vector<KernelReport> kernels_;
  std::vector<KernelReport> timed_out_;  // kept for as long as those kernels stay in the settings
};

}  // namespace blitlens
