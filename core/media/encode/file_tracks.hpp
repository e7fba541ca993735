#pragma once

#include <stop_token>

#include "core/media/encode/source_tracks.hpp"

namespace blitlens {

/// The other tracks of a file, which `plan` reads through once.
class FileTracks final : public SourceTracks {
 public:
  /// After `stop` is requested, no more packets are read or written.
  FileTracks(const MediaInfo& info, const FileType& type, std::stop_token stop);

  void write_before(Duration time) override;
  void write_rest(Duration video_end) override;

 private:
  FileTracks(std::unique_ptr<PacketReader> reader, const MediaInfo& info, const FileType& type,
             std::stop_token stop);

  std::vector<ScannedTrack> scan(const ExportRange& range) override;
  bool goes_with_video(const AVStream& stream) const override;
  Duration audible_start(Duration start) const override;
  Planned* read_ahead();

  MediaInfo info_;
  std::stop_token stop_;
  std::unique_ptr<PacketReader> reader_;
  std::optional<SourcePacket> waiting_;  // a packet that has been read, but is not yet due
};

}  // namespace blitlens
