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
#include "core/media/encode/stream_shape.hpp"

namespace blitlens {

class Processor;
class Muxer;
class SourceTracks;

/// Which encoder runs, and why.
struct EncoderReport {
  std::string name;  ///< FFmpeg's; empty until the first frame
  bool is_nvenc = false;
  std::string why_not_nvenc;  ///< empty for a codec that NVENC does not have
};

/// Such as "libx264, in software: NVENC needs the frames in CUDA memory".
std::string describe(const EncoderReport& report);

/// What frames that come from a file bring along.
struct Origin {
  InputFiles files;
  Ratio tick{1, 360'000};        ///< of the timestamps; this one divides every usual period
  std::optional<Ratio> rate;     ///< otherwise the first frame's duration tells
  FrameNumber first_number = 0;  ///< in the names of images
  std::shared_ptr<SourceTracks> tracks;
};

/// Encodes frames into a file, or a row of images, which appears only at `finish`. For one thread,
/// and spent once a call has failed other than for a frame's time. Every Error names the file.
class FrameWriter : Immovable {
 public:
  /// Converts on the side where the first frame lies. Throws BadRequest or FileExists at once.
  FrameWriter(const std::filesystem::path& path, const EncodingOptions& options);
  /// Takes every frame through the darkroom, which outlives it.
  FrameWriter(std::filesystem::path path, const EncodingOptions& options, Processor* processor,
              Origin origin);
  ~FrameWriter();

  /// The frame has to be complete, and is the caller's again on return. Times start at 0 or later,
  /// and increase. The first frame sets the size, orientation and colours, and later ones are made
  /// to fit. 8-bit 4:2:0 that fits already reaches a 4:2:0 encoder untouched.
  void write(const Frame& frame);
  /// The last picture once more.
  void repeat(Duration time, Duration duration);

  /// False if it was stopped first, and then nothing appears.
  bool finish(const std::stop_token& stop = {});

  const EncoderReport& encoder() const { return report_; }
  std::int64_t frames() const { return frames_; }
  /// Upright, with any padding.
  Size size() const { return size_; }
  /// What was done otherwise than one might expect, since the last call.
  std::vector<std::string> take_notices();

 private:
  class EncodeSession;

  void guarded(const auto& work);
  void require_later(Duration time) const;
  void prepare_for(const Frame& frame);
  void open_session(const StreamShape& shape, Duration period);
  void send(Duration time, Duration duration);
  void notice(std::string text);
  bool is_images() const { return encoding_.type->timing == Timing::none; }
  std::filesystem::path name_of(std::int64_t frame) const;

  std::filesystem::path path_;
  Encoding encoding_;
  Origin origin_;
  std::unique_ptr<PendingFiles> files_;  // null once it is spent
  std::unique_ptr<Processor> own_processor_;
  Processor* processor_;
  std::unique_ptr<Muxer> muxer_;
  std::int64_t images_ = 0;  // the encoder's thread counts them
  std::unique_ptr<EncodeSession> session_;

  EncoderReport report_;
  Size size_;
  Size first_size_;
  std::int64_t frames_ = 0;
  Duration last_time_{};
  std::int64_t last_tick_ = -1;
  std::vector<std::string> notices_;
  std::size_t notices_taken_ = 0;
};

}  // namespace blitlens
