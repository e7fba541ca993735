#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/pipeline/decoder_choice.hpp"
#include "core/pipeline/feed.hpp"
#include "core/pipeline/pacer.hpp"
#include "core/pipeline/pipeline.hpp"

namespace blitlens {

struct OpenRequest {
  std::filesystem::path path;
  FrameNumber frame = 0;
  bool paused = false;
};

struct PlaybackStatus {
  Source source;                 ///< its `info` is null until a file is open
  std::optional<Caption> frame;  ///< the newest one rendered
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  bool overlap = true;
  bool is_playing = false;
  bool is_opening = false;
  bool is_seeking = false;
  std::int64_t dropped = 0;       ///< while playing this file: skipped as late, or never shown
  std::vector<Verdict> failures;  ///< the strategies that have failed in use
};

/// The player's state machine. It has no thread and never waits for the decoder: commands only note
/// what is wanted, and `advance` does what has become possible.
class Playback : Immovable {
 public:
  struct Hooks {
    /// Called on another thread when `advance` has new work.
    std::function<void()> wake;
    /// One line for the user: a file that did not open, or a fallback and its reason.
    std::function<void(std::string)> notify;
  };

  Playback(Pipeline& pipeline, Hooks hooks);

  /// The present file plays on until the new one has given a frame, and stays if it gives none.
  void open(OpenRequest request);
  /// Reopens the file at the same frame. Even `nvdec` falls back to software, and says so.
  void choose_decoder(DecoderChoice choice);
  /// Reopens the file at the same frame, and tries every strategy afresh.
  void choose_devices(const DeviceChoice& devices);
  /// A strategy that is unavailable or fails gives way to `auto`, and that is said too.
  void configure(Settings settings);

  void set_playing(bool playing);
  void toggle_playing();
  /// While nobody can see the window, frames that it does not show are not dropped ones.
  void set_watched(bool watched) { is_watched_ = watched; }
  /// Numbers outside the file go to its first or last frame.
  void seek(FrameNumber number);
  /// Pauses, and moves from wherever the last seek or step was headed.
  void step(int frames);

  /// Renders at most one frame. Returns when it next has work, if no command or `wake` comes first.
  Clock::time_point advance();

  PlaybackStatus status() const;

 private:
  struct Opening {
    std::unique_ptr<Feed> feed;
    OpenRequest request;
  };
  struct Seek {
    FrameNumber target = 0;
    bool is_sent = false;
    std::optional<Clock::time_point> under_way_since;  ///< of the one that the feed is working on
  };

  std::optional<OpenRequest> request_to_resume() const;
  void reopen();
  void apply_settings();
  void configure_auto();
  void adopt_opened_file();
  void follow_source();
  Clock::time_point advance_seek(Seek& seek);
  Clock::time_point advance_play();
  void jump_to(Frame frame);
  void render_current();
  void submit(const Frame& frame);
  void recover(const Frame& frame, const Error& error);

  Pipeline* pipeline_;
  Hooks hooks_;
  PlaybackStatus status_;

  Settings settings_;
  bool settings_changed_ = true;
  const Strategy* refused_ =
      nullptr;  // the user has been told, and need not be at every slider move
  DecoderChoice decoder_choice_ = DecoderChoice::automatic;
  std::optional<std::string> nvdec_failure_;
  bool is_watched_ = true;
  std::int64_t unshown_ = 0;  // the pipeline's count, when last looked at

  std::optional<Opening> opening_;
  std::unique_ptr<Feed> feed_;
  std::optional<Seek> seek_;
  bool feed_has_failed_ = false;  // and rests until the next seek
  Pacer pacer_;
  std::optional<Frame> current_;  // kept, so that a change while paused redraws it
  bool current_is_drawn_ = true;
};

}  // namespace blitlens
