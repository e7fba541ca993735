#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/playback/fallback_policy.hpp"
#include "core/playback/pacer.hpp"
#include "core/source/decoder_choice.hpp"
#include "core/source/file_source.hpp"

namespace blitlens {

struct OpenRequest {
  Input input;
  FrameNumber frame = 0;
  bool paused = false;
};

struct PlaybackStatus {
  SourceStatus source;                 ///< its `info` is null until a file is open
  std::optional<FrameMetadata> frame;  ///< the newest one rendered
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  Pace pace;
  std::optional<FrameRange> loop;  ///< its end may lie beyond the file's
  std::optional<PixelReading> reading;
  std::shared_ptr<const Histogram> histogram;
  bool overlap = true;
  bool is_playing = false;
  bool is_opening = false;
  bool is_seeking = false;
  bool has_stuck_kernel = false;      ///< so that only the CPU can be used
  std::int64_t dropped = 0;           ///< while playing this file: skipped as late, or never shown
  std::vector<KernelReport> kernels;  ///< one for each user's kernel in the settings
  std::vector<ProbeResult> failures;  ///< the strategies that have failed in use
};

/// The player's state machine. It has no thread and never waits for the decoder: commands only note
/// what is wanted, and `advance` does what has become possible.
class Playback : Immovable {
 public:
  struct Hooks {
    /// Called on another thread when `advance` has new work.
    std::function<void()> wake;
    /// One line for the user: a file that did not open, or a fallback and its reason.
    FallbackPolicy::Notify notify;
  };

  Playback(Pipeline& pipeline, Hooks hooks);

  /// The present file plays on until the new one has given a frame, and stays if it gives none.
  void open(OpenRequest request);
  /// Reopens the file at the same frame. Even `nvdec` falls back to software, and says so.
  void choose_decoder(DecoderChoice choice);
  /// Reopens the file at the same frame, and tries every strategy afresh.
  void choose_devices(const DeviceChoice& devices);
  // As FallbackPolicy's.
  void configure(Settings settings) { policy_.configure(std::move(settings)); }
  void probe(std::optional<Point> pixel) { current_.probe(pixel); }

  void limit_cache(std::size_t bytes);

  void set_playing(bool playing);
  void toggle_playing();
  /// From Pace::slowest to Pace::fastest, or Pace::unpaced.
  void set_speed(double speed);
  void set_backward(bool backward);
  void reverse_direction() { set_backward(!pacer_.pace().is_backward); }
  /// Playing stays within these frames. Steps and seeks do not.
  void set_loop(std::optional<FrameRange> loop);
  // These move one end of the loop to the present frame, and the other out of its way.
  void loop_from_here();
  void loop_to_here();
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
    std::unique_ptr<FileSource> file_source;
    OpenRequest request;
    bool is_resumed = false;      ///< the same video again, which keeps its loop and direction
    bool needs_previous = false;  ///< as the feed was started
    std::optional<FrameNumber> sought;  ///< since then, if it is resumed
  };
  struct Seek {
    FrameNumber target = 0;
    bool is_sent = false;
    std::optional<Clock::time_point> under_way_since;  ///< of the one that the feed is working on
    bool holds_picture = false;  ///< the current frame is not to be shown meanwhile
  };
  /// What starts afresh with each file that opens.
  struct File {
    std::unique_ptr<FileSource> file_source;
    bool needs_previous = false;         ///< as the feed was last told
    std::optional<PlaybackOrder> order;  ///< as the feed has it
    bool steps_back = false;             ///< which way the user is going while paused
    std::optional<Seek> seek;
    bool has_played_on = false;  ///< the current frame came by playing, and not by a seek
    bool had_nvdec = false;      ///< if so, the cache may hold its frames
    std::string damage;          ///< as the user was last told
  };

  void begin_opening(OpenRequest request, bool is_resumed);
  /// Of the file that is open or being opened, without a feed.
  std::optional<Opening> opening_to_resume() const;
  void reopen();
  /// Lets go of all frames now, and runs `meanwhile`.
  void reopen_afresh(const std::function<void()>& meanwhile);
  /// True if there was one.
  bool adopt_opened_file();
  void follow_source();

  /// Where the last seek or step was headed.
  FrameNumber position() const;
  void restart_pacer();
  void set_order();
  /// Whether a filter needs the frame before the current one, which came without it.
  bool lacks_previous() const;
  Clock::time_point advance_seek(Seek& seek);
  Clock::time_point advance_play();
  void show(Frame frame);
  /// True if the GPU is still at work.
  bool render();
  void recover_from(const std::exception& error);
  void finish_kernels();
  void recover_from_timeout(const KernelTimeout& timeout);
  void give_up_nvdec(const std::string& why);

  Pipeline* pipeline_;
  Hooks hooks_;
  PlaybackStatus status_;
  CurrentFrame current_;
  FallbackPolicy policy_;

  DecoderChoice decoder_choice_ = DecoderChoice::automatic;
  std::optional<std::string> nvdec_failure_;
  std::size_t cache_bytes_ = default_cache_bytes;
  bool is_watched_ = true;
  std::int64_t unshown_ = 0;  // the pipeline's count, when last looked at

  std::optional<Opening> opening_;
  File file_;  // with no feed until one has opened
  Pacer pacer_;
};

}  // namespace blitlens
