#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/media/demux/file_part.hpp"
#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/media_info.hpp"
#include "core/media/syntax/mp4.hpp"

namespace blitlens {

/// A stream's colour tags as the container gives them, whatever the bitstream says.
struct ContainerColour {
  ColourCodes codes;
  bool is_full_range = false;
};

/// The tags of all streams. Call before probing, which replaces them with the decoder's, even where
/// those are unset.
std::vector<ContainerColour> container_colours(const AVFormatContext& context);

AudioStreamInfo audio_info_of(const AVStream& stream);

/// Throws if the format is a list of other files or URLs, which only a local file may be.
void reject_list_of_inputs(const AVInputFormat& format);

/// A file, opened by FFmpeg according to its content. If the file was made by concatenating
/// recordings with different streams, a Container covers one of those recordings, called a part.
class Container : Immovable {
 public:
  /// Opens the first part. Throws an Error that says what is wrong with the file.
  Container(const std::filesystem::path& path, const std::optional<RawFormat>& raw);
  /// The same for a file that is already open, and may be on a server.
  Container(std::filesystem::path path, std::shared_ptr<const FileBytes> file,
            const std::optional<RawFormat>& raw);
  /// Copies the description of a live input's streams. The copy never changes, and has no packets.
  /// `head` holds the input's first bytes.
  Container(const AVFormatContext& live, std::shared_ptr<const FileBytes> head,
            std::vector<ContainerColour> colours, std::int64_t start);
  /// Opens the part of the same file that begins at byte offset `start`.
  Container(const Container& other, std::int64_t start);

  AVFormatContext& context() const { return *context_; }
  const AVInputFormat& format() const { return *context_->iformat; }
  /// The streams found so far. Some formats add streams during reading, which invalidates the span.
  std::span<AVStream* const> streams() const { return {context_->streams, context_->nb_streams}; }

  std::int64_t start() const { return start_; }
  /// The byte offset of the next part, if any. It is final once this part has been read to its end.
  std::optional<std::int64_t> next_start() const { return part_ ? part_->end() : std::nullopt; }

  /// Whether the file is a single still picture, whatever data follows that picture.
  bool is_still() const;
  /// False for raw streams, whose timestamps FFmpeg invents, and differently after each seek.
  bool has_timestamps() const;

  std::vector<StreamInfo> video_streams() const;
  /// The video stream with index `wanted`, or else FFmpeg's best that is not cover art. Throws if
  /// there is none, or if its size exceeds the limits.
  AVStream& select_video(std::optional<int> wanted) const;
  /// How many streams of the same type come before `stream`.
  int rank_of(const AVStream& stream) const;
  /// Whether two streams run on one clock. Each program of a broadcast has its own.
  bool share_a_program(const AVStream& one, const AVStream& other) const;
  /// `video` is the chosen stream, and may be null.
  std::vector<AudioStreamInfo> audio_streams(const AVStream* video) const;
  std::optional<Crop> crop_of(const AVStream& video) const;
  /// The orientation in boxes that FFmpeg does not read, as in animated AVIF.
  std::optional<Orientation> orientation_of(const AVStream& video) const;
  ContainerColour colour_of(const AVStream& video) const;
  /// The index of the stream that holds this video's alpha channel, as in animated AVIF.
  std::optional<int> alpha_stream_of(const AVStream& video) const;
  /// When the stream's edit list ends. Empty unless it is an MP4 track with an edit list.
  std::optional<Duration> end_of_edits(const AVStream& stream) const;

 private:
  void open(const AVInputFormat* format, const std::optional<RawFormat>& raw);
  void read_header(const AVInputFormat* format, const std::optional<RawFormat>& raw);
  int best_stream(std::span<const StreamInfo> videos) const;
  bool is_alpha_stream(const AVStream& stream) const;

  std::filesystem::path path_;
  std::shared_ptr<const FileBytes> file_;
  std::int64_t start_ = 0;
  std::optional<FilePart> part_;
  std::shared_ptr<AVFormatContext> context_;
  std::vector<ContainerColour> colours_;  // by stream index
  std::vector<mp4::AlphaTrack> alpha_tracks_;
};

}  // namespace blitlens
