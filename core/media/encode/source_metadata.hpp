#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/media/demux/container.hpp"
#include "core/media/encode/encoding.hpp"
#include "core/media/encode/export_range.hpp"

namespace blitlens {

/// Copies an input's metadata to the output: tags, chapters, timecode, and the video's projection.
class SourceMetadata {
 public:
  /// The container must outlive this object. `rate` is the video's nominal frame rate.
  SourceMetadata(const Container& input, const AVStream& video, Ratio rate);

  /// Call before the output's header is written. `video` is the output's stream, with its frame
  /// rate set.
  void add_to(AVFormatContext& output, AVStream& video, const ExportRange& range);
  static void after_header(AVFormatContext& output);

  /// Reads the finished file, and returns a notice for each kind of metadata that is missing from
  /// it. Muxers silently drop what they cannot store.
  std::vector<std::string> losses_in(const std::filesystem::path& file, const FileType& type) const;

 private:
  void add_chapters(AVFormatContext& output, const ExportRange& range);
  std::string timecode_at(const ExportRange& range, AVRational output_rate) const;

  const Container* input_;
  const AVStream* video_;
  Ratio rate_;
  std::map<std::string, std::string> tags_;
  std::string timecode_;
  bool has_chapters_ = false;  // whether any chapter lies in the exported range
};

/// Copies a stream's language, title and the like, but not what describes its old encoding.
void copy_stream_tags(const AVStream& source, AVStream& target);

}  // namespace blitlens
