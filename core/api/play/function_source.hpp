#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "core/api/play/function_link.hpp"
#include "core/source/file_source.hpp"

namespace blitlens::api {

/// A file whose frames pass through the function that a program gave to `play`. A thread of its own
/// waits for the function, one frame at a time. While playback is paused, the function gets only
/// the frames that are sought.
class FunctionSource final : public FrameSource {
 public:
  /// The other arguments are as for FileSource.
  FunctionSource(std::shared_ptr<FunctionLink> link, const Input& input, DecoderOptions options,
                 const FileSource::Start& start, std::function<void()> on_change);

  void set_order(const PlaybackOrder& order) override;
  std::optional<Presentation> peek() const override;
  std::optional<Frame> take() override;
  bool can_catch_up(double speed) const override;
  bool has(FrameNumber number) const override;
  FrameNumber nearest_reachable(FrameNumber number) const override {
    return file_.nearest_reachable(number);
  }
  void seek(FrameNumber number) override;
  std::optional<FrameNumber> count() const override { return file_.count(); }
  void limit_cache(CacheSize size) override { file_.limit_cache(size); }
  SourceStatus source() const override;
  std::optional<std::string> take_failure() override;

 private:
  void work(const std::stop_token& stop, std::optional<int> device);
  void announce_change();

  // These are called with mutex_ held.
  bool wants_a_frame() const;
  void discard_frames();
  void queue(Frame result, Duration took);

  const std::shared_ptr<FunctionLink> link_;
  const std::function<void()> on_change_;

  mutable std::mutex mutex_;  // guards the fields up to `file_`
  std::condition_variable_any wake_;
  PlaybackOrder order_;
  std::deque<Frame> ready_;
  std::optional<FrameNumber> taken_;
  bool is_seeking_ = true;
  bool is_working_ = false;
  std::uint64_t generation_ = 0;  // increases when the frame being worked on is no longer wanted

  mutable double speed_ = 1;  // as last given to `can_catch_up`
  Duration last_took_{};
  double load_ = 0;         // the function's time for a frame, over the frame's duration
  double frames_owed_ = 0;  // the fraction of a frame that is still to be skipped
  FrameNumber frames_to_skip_ = 0;

  std::optional<std::string> failure_;
  bool is_halted_ = false;  // by a failure of this process, until the next seek or order
  bool has_paused_for_function_;

  // Order matters: each of these uses the members above it until it is destroyed.
  FileSource file_;
  std::stop_callback<std::function<void()>> on_function_failure_;
  std::jthread thread_;
};

}  // namespace blitlens::api
