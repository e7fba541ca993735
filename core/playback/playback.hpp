#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/audio/sound_player.hpp"
#include "core/playback/fallback_policy.hpp"
#include "core/playback/opening.hpp"
#include "core/playback/pacer.hpp"
#include "core/source/decoder_choice.hpp"
#include "core/source/frame_source.hpp"

namespace blitlens {

struct PlaybackStatus {
  SourceStatus source;                 ///< `source.info` is null until a file is open
  std::uint64_t request_id = 0;        ///< OpenRequest::id of the file that is open
  std::optional<FrameMetadata> frame;  ///< the newest rendered frame
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  Pace pace;
  SoundStatus sound;
  std::optional<FrameRange> loop;       ///< may extend past the end of the file
  std::optional<PixelReading> reading;  ///< of the probed pixel
  std::optional<RegionReading> region;  ///< of the probed rectangle
  std::shared_ptr<const Histogram> histogram;
  bool overlap = true;  ///< whether two frames may be in flight
  bool is_playing = false;
  bool is_opening = false;
  bool is_seeking = false;
  bool has_stuck_kernel = false;  ///< if so, only CPU strategies can be used
  std::int64_t dropped = 0;       ///< frames of this file that were late or never shown in playback
  /// For a real-time source, the recent median time from a frame's arrival until it was drawn.
  std::optional<Duration> latency;
  /// The state of a live source that is being opened, which may wait for its first frame for ever.
  std::optional<LiveStatus> opening_live;
  std::vector<KernelReport> kernels;  ///< one for each user kernel in the settings
  std::vector<ProbeResult> failures;  ///< the strategies that have failed in use
};

/// The player's state machine. It has no thread of its own and never waits for the decoder.
/// Most commands only record what is wanted, and `advance` carries out whatever has become
/// possible.
class Playback : Immovable {
 public:
  struct Hooks {
    /// Called on another thread when `advance` has new work.
    std::function<void()> wake;
    /// Receives one-line messages for the user, such as why a file did not open or a fallback was
    /// used.
    FallbackPolicy::Notify notify;
    /// Called, after `notify`, when a request given to `open` has failed. A request that a newer
    /// one replaces does not fail. May be empty.
    std::function<void(const OpenRequest&, const std::string& why)> open_failed;
  };

  Playback(Pipeline& pipeline, Hooks hooks);

  /// Starts opening a file. The current file keeps playing until the new file delivers a frame, and
  /// stays open if the new file fails.
  void open(OpenRequest request);
  /// Reopens the file at the same frame. Even DecoderChoice::nvdec falls back to software here,
  /// with a notice.
  void choose_decoder(DecoderChoice choice);
  /// Reopens the file at the same frame on the new devices, and tests every strategy again.
  void choose_devices(const DeviceChoice& devices);
  // See FallbackPolicy::configure and CurrentFrame::probe.
  void configure(Settings settings) { policy_.configure(std::move(settings)); }
  void probe(std::optional<Point> pixel) { current_.probe(pixel); }
  void probe_region(std::optional<Rect> area) { current_.probe_region(area); }

  // See SoundPlayer. There is no sound until `use_audio_device` has been called.
  void use_audio_device(AudioDevice::Opener open) { sound_.use_device(std::move(open)); }
  void set_volume(double volume) { sound_.set_volume(volume); }
  void choose_sound_track(int stream) { sound_.choose_track(stream); }

  void limit_cache(CacheSize bytes);

  void set_playing(bool playing);
  void toggle_playing();
  /// The speed is clamped between Pace::slowest and Pace::fastest, unless it is Pace::unpaced.
  void set_speed(double speed);
  void set_backward(bool backward);
  void reverse_direction() { set_backward(!pacer_.pace().is_backward); }
  /// Restricts playback to this range of frames. Steps and seeks can still leave the range.
  void set_loop(std::optional<FrameRange> loop);
  // These set the loop's start or end to the current frame. If the other end would be on the wrong
  // side, it is reset to the end or start of the file.
  void loop_from_here();
  void loop_to_here();
  /// Says whether the window is visible. While it is hidden, frames that it never draws are not
  /// counted as dropped.
  void set_window_visible(bool visible) { is_window_visible_ = visible; }
  /// Requests a frame. A number outside the file is clamped to the first or last frame.
  void seek(FrameNumber number);
  /// Pauses, and moves by `frames` from the target of the last seek or step, even if that has not
  /// been reached yet.
  void step(int frames);

  /// Does pending work, and renders at most one frame. Returns the time at which to call it again,
  /// unless a command or Hooks::wake comes first.
  Clock::time_point advance();

  /// The target of the pending seek or step, or else the current frame's number.
  FrameNumber position() const;
  PlaybackStatus status() const;

 private:
  struct Seek {
    FrameNumber target = 0;
    bool is_sent = false;  ///< passed to the file source
    /// When the file source began the seek that it is working on.
    std::optional<Clock::time_point> started_at;
    bool holds_picture = false;  ///< do not render the current frame during this seek
  };
  /// The state that is reset whenever a file is opened.
  struct File {
    std::unique_ptr<FrameSource> file_source;
    Neighbours neighbours;               ///< the frames that the settings last needed attached
    std::optional<PlaybackOrder> order;  ///< the order last sent to the file source
    bool steps_back = false;             ///< the user is stepping backwards while paused
    std::optional<Seek> seek;
    bool reached_by_playing = false;  ///< the current frame was reached by playing, not by a seek
    bool had_nvdec = false;           ///< if so, the cache may hold NVDEC's frames
    std::string damage;               ///< the last description of damage shown to the user
  };

  // These are in playback_files.cpp.
  void begin_opening(OpenRequest request, bool is_resumed);
  /// Describes how to reopen the file that is open or being opened. The result has no file source.
  std::optional<Opening> opening_to_resume() const;
  void reopen();
  /// Closes the file immediately to release its frames, calls `while_closed`, and reopens the file.
  void close_and_reopen(const std::function<void()>& while_closed);
  /// Switches to the file being opened once it has delivered a frame. Returns true if it switched.
  bool adopt_opened_file();
  void report_failure(const Opening& failed, const std::string& why) const;
  /// Why the frame exceeds GL's texture size limit, if it does. No strategy could show it.
  static std::optional<std::string> why_too_large(const Frame& frame, const Input& input);
  void poll_source_status();
  void recover_from_timeout(const KernelTimeout& timeout);
  void fall_back_to_software(const std::string& why);

  void restart_pacer();
  /// Carries on after this thread has been busy, as with probing a strategy.
  void resume_after_delay();
  /// Converts a time of the clock that the pacer follows to the wall clock.
  Clock::time_point wall_time_of(Clock::time_point due) const;
  /// Starts, moves or stops the sound. Returns the wall-clock time at which to check it again.
  Clock::time_point update_sound();
  void set_order();
  /// Whether the settings need neighbouring frames that the current frame came without.
  bool lacks_neighbours() const;
  Clock::time_point advance_seek(Seek& seek);
  Clock::time_point advance_play();
  /// When the current frame's other field is due, by the pacer's clock. Empty if no field is
  /// waiting to be shown.
  std::optional<Clock::time_point> other_field_due() const;
  /// When the next field or frame is due, by the wall clock.
  Clock::time_point next_picture_due() const;
  void show(Frame frame);
  /// Renders the current frame if necessary. Returns true if the GPU is still busy.
  bool render();
  void recover_from(const std::exception& error);
  void finish_kernels();

  Pipeline* pipeline_;
  Hooks hooks_;
  PlaybackStatus status_;
  CurrentFrame current_;
  FallbackPolicy policy_;

  DecoderChoice decoder_choice_ = DecoderChoice::automatic;
  std::optional<std::string> nvdec_failure_;
  CacheSize cache_bytes_;
  bool is_window_visible_ = true;
  std::int64_t unshown_ = 0;  // the last value read from Pipeline::unshown

  std::optional<Opening> opening_;
  File file_;  // has no file source until a file has opened
  SoundPlayer sound_;
  Pacer pacer_;  // follows the clock of `sound_`
};

}  // namespace blitlens
