#pragma once

#include <functional>

#include "core/media/demux/packet_mark.hpp"
#include "core/media/demux/timeline_map.hpp"
#include "core/media/io/file_fingerprints.hpp"

namespace blitlens {

PacketPlace place_of(const SourcePacket& packet);

/// Appends a track of a later part. Each part numbers its own streams, so the track gets another
/// index if its own is taken.
void append_track(std::vector<AudioStreamInfo>& tracks, AudioStreamInfo later);

/// Reads a file's packets in file order, through all of its parts, and maps them to media time.
class PacketReader : Immovable {
 public:
  enum class Scope : std::uint8_t {
    video,   ///< the chosen video stream
    others,  ///< the audio, subtitles and data that go with that stream
    /// The audio that goes with that stream. Formats that can have splices yield the video too.
    sound,
  };

  /// `file` is the input's file, or its first image. Throws an Error that says what is wrong with
  /// it.
  PacketReader(const std::filesystem::path& file, const Input& input, Scope scope);

  /// The first part, and the video in it.
  const std::shared_ptr<Container>& container() const { return first_; }
  AVStream& video() const { return *first_video_; }

  /// The next packet. Empty at the end, where the rest of the file is unreadable, or once `give_up`
  /// returns true. Throws if the file has changed.
  std::optional<SourcePacket> next(const std::function<bool()>& give_up = {});
  /// Whether reading has ended although the file's structure shows that more should follow.
  bool ends_early() const { return ends_early_; }

  /// Seeks so that `next` returns exactly that packet. After a failure, the position is unknown.
  bool seek(const PacketPlace& place);
  /// Seeks to a packet of `stream` at or before a media time. Only for formats without splices.
  bool seek(const AVStream& stream, Duration time);

  /// Whether a stream of the first part shares the video's clock. Each program has its own clock.
  bool goes_with_video(const AVStream& stream) const;
  /// The audio streams of one of the file's parts.
  std::vector<AudioStreamInfo> audio_streams(const Container& part) const;
  /// The first part's audio streams, and then the further ones of any part that has been read.
  std::vector<AudioStreamInfo> audio_streams() const;

 private:
  AVStream* video_in(const Container& part) const;
  void enter(std::shared_ptr<Container> part);
  bool enter_part_at(std::int64_t start);
  bool is_needed(const AVStream& stream) const;
  std::optional<SourcePacket> read();
  bool read_up_to(const PacketPlace& place);
  bool is_cut_off(int status) const;

  Scope scope_;
  CheckedFile file_;
  std::shared_ptr<Container> first_;
  AVStream* first_video_;
  std::shared_ptr<Container> part_;
  AVStream* video_ = nullptr;  // the video in `part_`; null if that part has none
  TimelineMap timeline_;
  std::vector<AudioStreamInfo> earlier_audio_;  // `audio_streams()` when `part_` was entered

  std::int64_t latest_position_ = 0;  // the last known byte offset of a video packet
  int latest_bytes_ = 0;
  bool has_skipped_data_ = false;  // the demuxer has skipped data since the previous video packet
  bool has_ended_ = false;
  bool ends_early_ = false;
};

}  // namespace blitlens
