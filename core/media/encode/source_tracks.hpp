#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "core/media/encode/source_metadata.hpp"
#include "core/media/encode/track_writer.hpp"

namespace blitlens {

/// Copies everything in an input except its video to the output, in sync with the video: audio,
/// subtitles, data, attachments and metadata. Whatever the output cannot hold is converted if
/// possible, and otherwise left out. Both cases produce a notice. A subclass supplies the packets.
class SourceTracks : Immovable {
 public:
  virtual ~SourceTracks() = default;

  /// Decides what to do with each track, and blocks until enough is known about them. Call before
  /// any function below. The range's `lead` is ignored, and computed here.
  void plan(const ExportRange& range, bool keeps_sound);
  /// How many sound tracks the output gets.
  int sound_tracks() const;
  Duration lead() const { return range_.lead; }
  /// The notices since the last call. Any thread may call this.
  std::vector<std::string> take_notices();
  /// Makes the tracks wait, because a recording's video is delayed by `length` from the frame that
  /// has this time in the output. Any thread may call this, before that frame reaches the muxer.
  virtual void pause_at(Duration /*time*/, Duration /*length*/) {}

  // The muxer calls these, in this order. Times count from the first frame.
  virtual void add_to(AVFormatContext& output, AVStream& video);
  virtual void after_header(AVFormatContext& output);
  virtual void write_before(Duration time) = 0;
  /// Writes the remaining packets. Audio after the last frame is kept, unless the range has an end.
  virtual void write_rest(Duration video_end) = 0;

  /// Reads the finished file, and makes a notice of any metadata that it lacks.
  void check_finished(const std::filesystem::path& file);

 protected:
  struct Planned {
    const ScannedTrack* track;
    std::unique_ptr<TrackWriter> writer;
    bool is_copied = false;
    bool is_complete = false;
  };

  /// `video` is a stream of `part`, and `rate` is its nominal frame rate.
  SourceTracks(std::shared_ptr<const Container> part, const AVStream& video, Ratio rate,
               const FileType& type);

  virtual std::vector<ScannedTrack> scan(const ExportRange& range) = 0;
  virtual bool goes_with_video(const AVStream& stream) const = 0;
  /// When a sound track that starts at this media time can first be heard.
  virtual Duration audible_start(Duration start) const = 0;

  const FileType& file_type() const { return *type_; }
  const ExportRange& range() const { return range_; }
  void lengthen_range(Duration more);
  std::vector<Planned>& planned_tracks() { return planned_; }
  void add_notice(const AVStream& stream, const std::string& what);
  void finish_writer(const Planned& planned);

 private:
  void plan_track(const ScannedTrack& track);
  void plan_stream_without_track(const AVStream& stream);
  std::string why_not_copied(const ScannedTrack& track) const;
  static bool is_part_of_metadata(const ScannedTrack& track);
  std::string cannot_hold(const AVCodecParameters& coded) const;
  void add_attachment(AVFormatContext& output, const AVStream& source);

  const FileType* type_;
  std::shared_ptr<const Container> part_;
  const AVStream* video_;
  SourceMetadata metadata_;
  std::vector<ScannedTrack> tracks_;
  ExportRange range_;
  std::vector<Planned> planned_;
  std::vector<const AVStream*> attachments_;
  std::map<int, const AVPacket*> covers_;  // cover images, by output stream index
  std::mutex notices_mutex_;
  std::vector<std::string> notices_;
};

}  // namespace blitlens
