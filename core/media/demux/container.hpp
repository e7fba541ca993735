#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/media/demux/file_part.hpp"
#include "core/media/io/ffmpeg.hpp"
#include "core/media/io/media_info.hpp"
#include "core/media/syntax/crop.hpp"

namespace blitlens {

/// A local file, opened by what is in it. Where recordings with different streams have been joined
/// into one file, it is one of them: a part.
class Container : Immovable {
 public:
  /// The first part. Throws an Error that says what is wrong with the file.
  Container(const std::filesystem::path& path, const std::optional<RawFormat>& raw);
  /// The part of the same file that begins at this offset.
  Container(const Container& other, std::int64_t start);

  AVFormatContext& context() const { return *context_; }
  const AVInputFormat& format() const { return *context_->iformat; }
  /// Some formats add to them while they are read.
  std::span<AVStream* const> streams() const { return {context_->streams, context_->nb_streams}; }

  std::int64_t start() const { return start_; }
  /// The start of the next part. It is certain once this one has been read to its end.
  std::optional<std::int64_t> next_start() const { return part_ ? part_->end() : std::nullopt; }

  /// Whether it is one still picture, whatever else follows that in the file.
  bool is_still() const;
  /// False for raw streams, whose timestamps FFmpeg invents, and differently after each seek.
  bool has_timestamps() const;

  std::vector<StreamInfo> video_streams() const;
  /// The one wanted, or else FFmpeg's best that is not cover art. Throws if there is none, or if
  /// its size is beyond the limits.
  AVStream& select_video(std::optional<int> wanted) const;
  /// How many streams of its type come before it.
  int rank_of(const AVStream& stream) const;
  std::optional<Crop> crop_of(const AVStream& video) const;
  /// Empty unless it is an MP4 track with an edit list.
  std::optional<Duration> end_of_edits(const AVStream& stream) const;

 private:
  void open(const AVInputFormat* format, const std::optional<RawFormat>& raw);
  void read_header(const AVInputFormat* format, const std::optional<RawFormat>& raw);

  std::filesystem::path path_;
  std::shared_ptr<const FileBytes> file_;
  std::int64_t start_ = 0;
  std::optional<FilePart> part_;
  Owned<AVFormatContext, avformat_close_input> context_;
};

}  // namespace blitlens
