#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/media/demux/container.hpp"
#include "core/media/encode/cut.hpp"
#include "core/media/encode/encoding.hpp"

namespace blitlens {

/// What an input says besides its tracks: tags, chapters, timecode, and how its video is projected.
class SourceMetadata {
 public:
  /// The container outlives this. `rate` is the video's nominal one.
  SourceMetadata(const Container& input, const AVStream& video, Ratio rate);

  /// Before the output's header is written. `video` is the output's, with its frame rate set.
  void add_to(AVFormatContext& output, AVStream& video, const Cut& cut);
  static void after_header(AVFormatContext& output);

  /// Reads the finished file, and gives a notice for each kind of thing that has not arrived there.
  /// Muxers drop what they have no place for without a word.
  std::vector<std::string> losses_in(const std::filesystem::path& file, const FileType& type) const;

 private:
  void add_chapters(AVFormatContext& output, const Cut& cut);
  std::string timecode_at(const Cut& cut, AVRational output_rate) const;

  const Container* input_;
  const AVStream* video_;
  Ratio rate_;
  std::map<std::string, std::string> tags_;
  std::string timecode_;
  bool has_chapters_ = false;  // within the cut
};

/// Copies a stream's language, title and the like, but not what describes its old encoding.
void copy_stream_tags(const AVStream& source, AVStream& target);

}  // namespace blitlens
