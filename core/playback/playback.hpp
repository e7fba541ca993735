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
#include "core/playback/latency_meter.hpp"
#include "core/playback/opening.hpp"
#include "core/playback/pacer.hpp"
#include "core/playback/warm_up.hpp"
#include "core/source/decoder_choice.hpp"
#include "core/source/frame_source.hpp"
#include "core/source/live/captured_frames.hpp"

namespace blitlens {

struct SecondVideoStatus {
  SecondVideo video;    ///< with the offset that was last set
  SourceStatus source;  ///< `source.info` is null while it opens
};

struct PlaybackStatus {
  SourceStatus source;                 ///< `source.info` is null until a file is open
  std::uint64_t request_id = 0;        ///< OpenRequest::id of the file that is open
  std::optional<FrameMetadata> frame;  ///< the newest rendered frame
  /// Empty unless the open file is compared with another. `frame` tells of its partner there.
  std::optional<SecondVideoStatus> second;
  DecoderChoice decoder = DecoderChoice::automatic;
  DeviceChoice devices;
  Pace pace;
  SoundStatus sound;
  std::optional<FrameRange> loop;       ///< may extend past the end of the file
  std::optional<PixelReading> reading;  ///< of the probed pixel
  std::optional<RegionReading> region;  ///< of the probed rectangle
  AnalysisResults analyses;
  bool overlap = true;  ///< whether two frames may be in flight
  bool is_playing = false;
  bool is_opening = false;
  bool is_seeking = false;
  bool has_stuck_kernel = false;  ///< if so, only CPU strategies can be used
  std::int64_t dropped = 0;       ///< frames of this file that were late or never shown in playback
  /// How long the clock has waited for late frames at the start, instead of dropping them.
  Duration start_delay{};
  /// The recent median time from a frame's arrival to its drawing. Only a real-time source has one.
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
    /// Is told when each real-time frame arrived. May be null.
    LatencyMeter* latency = nullptr;
  };

  Playback(Pipeline& pipeline, Hooks hooks);

  /// Starts opening a file or a live source. The current one keeps playing until the new one
  /// delivers a frame, and stays open if the new one fails. Opening the live source that is running
  /// connects again, unless it is a pipe or a given producer, which simply goes on. A request for a
  /// file without an OpenRequest::make_source gets the last one that was given.
  void open(OpenRequest request);
  /// Gives up the request that is being opened, without reporting a failure.
  void cancel_opening();
  /// Adds, replaces or removes the second video of the file that is open or being opened, which
  /// keeps its position. If the second video fails, now or later, it is removed and the user is
  /// told. `open` replaces it with OpenRequest::second.
  void compare_with(std::optional<SecondVideo> second);
  /// Changes SecondVideo::offset. Ignored if there is no second video.
  void set_offset(FrameNumber offset);
  /// Reopens the file at the same frame, or gives a live source a new decoder. Even
  /// DecoderChoice::nvdec falls back to software here, with a notice.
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
  /// Says whether the capability probe is running, which holds up the GPU's driver; see WarmUp.
  void set_probing(bool is_probing) { is_probing_ = is_probing; }
  /// Requests a frame. A number outside the file is clamped to the first or last frame. A live
  /// source goes to the nearest frame in its cache, and pauses there if it is in real time.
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
  /// The frames of a live source up to the one on screen, for a race. Null for a file, or if no
  /// frame is in memory.
  std::shared_ptr<const CapturedFrames> capture() const;

 private:
  struct Seek {
    FrameNumber target = 0;
    bool is_sent = false;  ///< passed to the source
    /// When the source began the seek that it is working on.
    std::optional<Clock::time_point> started_at;
    bool holds_picture = false;  ///< do not render the current frame during this seek
  };
  /// The state that is reset whenever a file or live source is opened.
  struct File {
    std::unique_ptr<FrameSource> source;
    Neighbours neighbours;               ///< the frames that the settings last needed attached
    std::optional<PlaybackOrder> order;  ///< the order last sent to the source
    bool steps_back = false;             ///< the user is stepping backwards while paused
    std::optional<Seek> seek;
    bool reached_by_playing = false;  ///< the current frame was reached by playing, not by a seek
    bool had_nvdec = false;           ///< if so, the cache may hold NVDEC's frames
    std::string damage;               ///< the last description of damage shown to the user
    LiveParts live;
    std::uint64_t batch = 0;      ///< the LiveStatus::batch_serial that has been acted on
    bool may_be_followed = true;  ///< false once following it has brought no frame
    WarmUp warm_up;
    bool has_shown_oversize = false;  ///< the user knows that live frames are too large
    OpenRequest request;              ///< what is open, with the second video that it has now
    PairedSource* paired = nullptr;   ///< `source`, if that has a second video
    std::string damage_of_second;
  };

  // These are in playback_files.cpp.
  DecoderOptions wanted_decoder();
  void begin_opening(OpenRequest request, bool is_resumed);
  void start_source(Opening& opening, std::optional<InputKind> kind);
  /// Gives the opening its source once its kind is known. Returns whether it has one.
  bool finish_lookup(Opening& opening);
  /// Describes how to reopen the file that is open or being opened. The result has no source. Empty
  /// for a live source.
  std::optional<Opening> opening_to_resume() const;
  void reopen();
  /// Closes the file immediately to release its frames, calls `while_closed`, and reopens the file.
  /// A live source lets go of its frames and its decoder, and stays connected.
  void close_and_reopen(const std::function<void()>& while_closed);
  /// The first frame of what is being opened, once it is there. Gives the opening up if it fails.
  std::optional<Frame> poll_opening();
  /// Switches to the file being opened once it has delivered a frame. Returns true if it switched.
  bool adopt_opened_file();
  void begin_request(const OpenRequest& request, const Presentation& start);
  void report_failure(const Opening& failed, const std::string& why) const;
  /// Why the frame exceeds GL's texture size limit, if it does. No strategy could show it.
  static std::optional<std::string> why_too_large(const Frame& frame, const Input& input);
  void poll_source_status();
  /// Whether the user chose software decoding, or has been told that NVDEC failed.
  bool expects_software() const;
  /// Whether a source has gone to software since `before`, although NVDEC ran or was asked for.
  bool is_newly_in_software(const DecoderReport& before, const DecoderReport& now) const;
  /// Tells the user of a file's damage, unless that is what `reported` describes already.
  void report_damage(const SourceStatus& source, std::string& reported) const;
  void recover_from_timeout(const KernelTimeout& timeout);
  void fall_back_to_software(const std::string& why);

  // These are in playback_paired.cpp.
  /// The part of `compare_with` that applies to the open file.
  void replace_second_video(std::optional<SecondVideo> second);
  /// Gives `source`, which is about to deliver frame `first`, the request's second video or none.
  void pair_source(std::unique_ptr<FrameSource>& source, PairedSource*& paired,
                   OpenRequest& request, FrameNumber first);
  /// Takes the current frame from the source again, for the sake of its new partner.
  void renew_partner();
  /// Reports on the second video, removes it if it has failed, and replaces a partner that is out
  /// of date. Call it between taking a frame and rendering it.
  void poll_second_video();

  // These are in playback_live.cpp.
  /// Handles a request for the live source that is already running or being opened. Returns true if
  /// that source goes on, and so there is nothing to open.
  bool continue_live_source(const OpenRequest& request);
  ProducerSetup producer_setup(const LiveParts& live);
  void start_live_source(Opening& opening, const std::optional<Presentation>& after);
  /// Those of the source that is open and of the one that is being opened.
  std::vector<LiveParts*> live_parts();
  void restart_live_sources();
  void replace_stuck_live_source(std::unique_ptr<FrameSource>& source, LiveParts& live);
  bool is_real_time() const;
  /// Whether the source can play backwards and loop: a file, or a live source's batch.
  bool can_play_in_any_order() const { return file_.live.source == nullptr || file_.batch != 0; }
  /// Pauses at a live source's batch, shows one that replaces it, and plays on after the last.
  void follow_batches();
  Clock::time_point advance_real_time();
  /// Tells the latency meter about the frame that was just taken.
  void note_arrival(const Frame& frame) const;
  /// Near the end of a file that is still being written, goes on with it as a live source. Returns
  /// true if playback has to wait for that.
  bool follow_if_growing();
  bool is_following() const { return file_.live.kind == InputKind::growing_file; }
  /// Opens the file that is being followed as an ordinary file again.
  void stop_following(FrameNumber frame);
  void poll_live_status(SourceStatus& source);

  // These are in playback_pacing.cpp.
  void restart_pacer();
  /// Carries on after this thread has been busy, as with probing a strategy.
  void resume_after_delay();
  /// Converts a time of the clock that the pacer follows to the wall clock.
  Clock::time_point wall_time_of(Clock::time_point due) const;
  /// Starts, moves or stops the sound. Returns the wall-clock time at which to check it again.
  Clock::time_point update_sound();
  /// Starts the clock once all is ready. Returns when to try again, or empty if the clock runs.
  std::optional<Clock::time_point> wait_for_start();
  /// Whether the clock waits for a late frame, instead of dropping it.
  bool is_warming_up() const;
  Clock::time_point advance_play();
  /// Passes a frame that is due to the pacer. Returns false if the frame is dropped.
  bool show_or_drop(Frame frame, Clock::time_point now, bool may_drop);
  /// `overlaps` lets it start further frames before this one is done. Returns the same as
  /// CurrentFrame::render_by.
  bool render_current_frame(bool overlaps);
  /// When the current frame's other field is due, by the pacer's clock. Empty if no field is
  /// waiting to be shown.
  std::optional<Clock::time_point> other_field_due() const;
  /// When the next field or frame is due, by the wall clock.
  Clock::time_point next_picture_due() const;

  void set_order();
  /// Whether the settings need neighbouring frames that the current frame came without.
  bool lacks_neighbours() const;
  Clock::time_point advance_seek(Seek& seek);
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
  SourceFactory make_source_;
  bool is_window_visible_ = true;
  bool is_probing_ = false;
  std::int64_t unshown_ = 0;  // the last value read from Pipeline::unshown

  std::optional<Opening> opening_;
  File file_;  // has no source until a file has opened
  SoundPlayer sound_;
  Pacer pacer_;  // follows the clock of `sound_`
};

}  // namespace blitlens
