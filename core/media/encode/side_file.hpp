#pragma once

#include <filesystem>
#include <memory>

#include "core/media/encode/growing_output.hpp"
#include "core/media/encode/track_writer.hpp"

namespace blitlens {

/// A file beside a recording, for one track that appeared after the recording's header was written.
/// It has the recording's times, stays playable as it grows, and never replaces another file.
class SideFile : Immovable {
 public:
  /// Writes the header. `writer` then writes to this file. The range must outlive this object.
  SideFile(const std::filesystem::path& recording, const ScannedTrack& track, const FileType& type,
           TrackWriter& writer, const ExportRange& range);

  const std::filesystem::path& path() const { return path_; }
  /// Call after each packet, with its end in the output's time.
  void note_packet(Duration end) { growing_->add_frame(end); }
  void finish();

 private:
  std::filesystem::path path_;
  OutputPtr output_;
  std::unique_ptr<GrowingOutput> growing_;
};

}  // namespace blitlens
