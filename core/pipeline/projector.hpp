#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/pipeline/pipeline.hpp"

namespace blitlens {

/// Keeps the current frame on screen, through changes of settings and failures of strategies.
class Projector : Immovable {
 public:
  /// Gets one line for the user.
  using Notify = std::function<void(std::string)>;

  Projector(Pipeline& pipeline, Notify notify) : pipeline_(&pipeline), notify_(std::move(notify)) {}

  const Settings& settings() const { return settings_; }
  /// Only notes them. A strategy that is unavailable or fails gives way to `auto`, and says so.
  void configure(Settings settings);
  /// Whether `apply_settings` has anything to do.
  bool has_new_settings() const;
  /// True if that changed the strategy, which is slow.
  bool apply_settings();
  /// A user's kernel never holds the picture up: its last good build runs until the next is ready.
  std::vector<KernelReport> kernels() const;
  /// If so, `apply_settings` has to be called again before long.
  bool is_compiling() const;
  /// The strategies that have failed in use.
  const std::vector<Verdict>& failures() const { return failures_; }

  /// Lets go of the frame, whose texture stays on screen, and tries every strategy afresh.
  void move_to(const DeviceChoice& devices);

  /// If every strategy has failed, forgets that.
  void try_afresh_if_stranded();

  const std::optional<Frame>& current() const { return current_; }
  void load(Frame frame);
  /// Its texture stays on screen.
  void unload() { current_.reset(); }

  /// Starts the frame if it is new, and publishes it if the device is done by the deadline. True if
  /// it had to allocate and register, and so was slow.
  bool project(Clock::time_point deadline);

  /// For what the pipeline throws, except a KernelTimeout. Lets another strategy take over if this
  /// one is to blame, and throws if none is left. Returns why NVDEC's frames are of no more use, if
  /// that is so.
  std::optional<std::string> recover_from(const std::exception& error);

  /// Goes on without that kernel. If it is stuck, that is on a CPU strategy and without the frame.
  void leave_out(const KernelTimeout& timeout);

  /// Watches a pixel of the upright picture, or none.
  void probe(std::optional<Point> pixel);
  /// A reading stalls the GPU, so one of the same pixel is kept until it is this old.
  void update_reading(Duration oldest);
  const std::optional<PixelReading>& reading() const { return reading_; }

 private:
  void configure_with(const Strategy* strategy);
  void replace_strategy(const Strategy& failed, std::string_view error, std::string_view aftermath);
  void rule_out(const Strategy& strategy, const Refusal& refusal);
  std::string running_kernels() const;

  Pipeline* pipeline_;
  Notify notify_;

  Settings settings_;
  bool settings_changed_ = true;
  const Strategy* refused_ = nullptr;  // the user has been told, and need not be again
  std::vector<Verdict> failures_;
  bool is_stranded_ = false;
  std::vector<KernelReport> kernels_;
  std::vector<KernelReport> timed_out_;  // for as long as they stay in the settings

  std::optional<Frame> current_;  // kept, so that a change while paused redraws it
  bool current_is_drawn_ = true;

  std::optional<Point> probed_;
  std::optional<PixelReading> reading_;
  std::optional<Caption> read_from_;
  Clock::time_point read_at_;
};

}  // namespace blitlens
