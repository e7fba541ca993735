#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/base/pending_files.hpp"
#include "core/image/frame.hpp"
#include "core/media/encode/encoding.hpp"
#include "core/media/encode/growing_output.hpp"
#include "core/media/encode/stream_shape.hpp"

namespace blitlens {

class Processor;
class Muxer;
class SourceTracks;

/// Which encoder runs, and why.
struct EncoderReport {
  std::string name;  ///< FFmpeg's name for the encoder; empty until the first frame
  bool is_nvenc = false;
  std::string why_not_nvenc;  ///< empty for a codec that NVENC does not have
};

/// Such as "libx264, in software: NVENC needs the frames in CUDA memory".
std::string describe(const EncoderReport& report);

/// The timing, numbering and other tracks that an export takes over from its input file.
struct SourceProperties {
  InputFiles files;
  /// The unit of the timestamps, in seconds. The default divides every common frame period.
  Ratio tick{1, 360'000};
  std::optional<Ratio> rate;  ///< the frame rate; if empty, taken from the first frame's duration
  FrameNumber first_number = 0;  ///< the number in the first image's name
  std::shared_ptr<SourceTracks> tracks;
  StreamSource stream;   ///< its filters are those that the writer's processor runs
  bool is_live = false;  ///< makes the output a recording
};

/// Encodes frames into a video file or an image sequence, which appears on disk only at `finish`.
/// For use by one thread. After a call has failed, the writer is unusable, unless the call only
/// rejected a frame's time. Every Error names the file.
///
/// A recording is different: it appears under its name as soon as it can be played, and stays
/// playable as it grows. A failure keeps it.
class FrameWriter : Immovable {
 public:
  /// Converts frames on the host or device that holds the first frame. Throws BadRequest or
  /// FileExists here, rather than at the first write.
  FrameWriter(const std::filesystem::path& path, const EncodingOptions& options);
  /// Runs every frame through `processor`, which must outlive the writer.
  FrameWriter(std::filesystem::path path, const EncodingOptions& options, Processor* processor,
              SourceProperties source);
  ~FrameWriter();

  /// Queues a frame for encoding. Any device work on the frame must have finished, and the caller
  /// may reuse the frame on return. Times must start at 0 or later, and increase. The first frame
  /// sets the size, orientation, format and colours, and later frames are converted to match. It
  /// may have any pixel format. Unfiltered samples that the stream can hold reach the encoder
  /// unchanged.
  void write(const Frame& frame);
  /// Encodes the last picture again, with a new time.
  void repeat(Duration time, Duration duration);

  /// Waits for the encoder and puts the output in place. Returns false, and leaves no output, if it
  /// was stopped first.
  bool finish(const std::stop_token& stop = {});

  const EncoderReport& encoder() const { return report_; }
  /// How many frames the writer has been given.
  std::int64_t frames() const { return frames_; }
  /// How many of those it has dropped, because the type of file cannot show them so fast.
  std::int64_t dropped() const { return dropped_; }
  /// How much of a recording is on disk, once the writer has finished or failed.
  const SavedPart& saved() const { return saved_; }
  /// The output's size when shown upright, including any padding.
  Size size() const { return size_; }
  /// Messages about adjustments that the user may not expect, such as padding, since the last call.
  std::vector<std::string> take_notices();

 private:
  class EncodeSession;

  void guarded(const auto& work);
  void keep_recording();
  void finish_recording();
  void publish_if_playable();
  void deliver(AVPacket& packet);
  void require_later(Duration time) const;
  void prepare_for(const Frame& frame);
  void begin_stream(const StreamShape& shape, Duration period);
  void note_reductions(const FilteredFrame& filtered);
  void fit_range(const Frame& frame);
  void open_session(const StreamShape& shape, Duration period);
  void send(Duration time, Duration duration);
  void notice(std::string text);
  bool is_images() const { return encoding_.type->timing == Timing::none; }
  std::filesystem::path name_of(std::int64_t frame) const;

  std::filesystem::path path_;
  Encoding encoding_;
  SourceProperties source_;
  std::unique_ptr<PendingFiles> files_;  // null once the writer has finished or failed
  std::unique_ptr<Processor> own_processor_;
  Processor* processor_;
  std::unique_ptr<Muxer> muxer_;
  std::filesystem::path muxed_file_;  // the temporary name
  // The encoder's thread changes these three while there is a session.
  std::int64_t images_ = 0;  // the number of images written
  bool is_published_ = false;
  SavedPart saved_;
  std::unique_ptr<EncodeSession> session_;

  EncoderReport report_;
  StreamShape shape_;        // of the session, before its layout is fitted to the encoder
  DisplaySettings display_;  // with the fitted range, once there is one
  bool has_lost_alpha_ = false;
  Size size_;
  Size first_size_;
  std::int64_t frames_ = 0;
  std::int64_t dropped_ = 0;
  Duration last_time_{};
  std::vector<std::string> notices_;
  std::size_t notices_taken_ = 0;
};

}  // namespace blitlens
