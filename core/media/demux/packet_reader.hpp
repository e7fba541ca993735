#pragma once

#include <functional>

#include "core/media/demux/packet_mark.hpp"
#include "core/media/demux/timeline_map.hpp"
#include "core/media/io/file_fingerprints.hpp"

namespace blitlens {

PacketPlace place_of(const SourcePacket& packet);

/// A file's packets in its order, through all of its parts, with their media times.
class PacketReader : Immovable {
 public:
  enum class Scope : std::uint8_t {
    video,   ///< the chosen video stream
    others,  ///< all that goes with that, but no video
  };

  /// `file` is the input's, or its first image. Throws an Error that says what is wrong with it.
  PacketReader(const std::filesystem::path& file, const Input& input, Scope scope);

  /// The first part, and the video in it.
  const std::shared_ptr<Container>& container() const { return first_; }
  AVStream& video() const { return *first_video_; }

  /// Empty at the end, where the file stops making sense, or once `give_up` says so. Throws if the
  /// file has changed.
  std::optional<SourcePacket> next(const std::function<bool()>& give_up = {});
  /// Whether reading has ended where the file shows that there should be more.
  bool ends_early() const { return ends_early_; }

  /// Arranges that `next` gives exactly that packet. If this fails, the position is unknown.
  bool seek(const PacketPlace& place);

  /// Whether a stream of the first part is on the video's clock. Other programs have their own.
  bool goes_with_video(const AVStream& stream) const;

 private:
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
  AVStream* video_ = nullptr;  // in that part, which may have none
  TimelineMap timeline_;

  std::int64_t latest_position_ = 0;  // of the latest video packet that had one
  int latest_bytes_ = 0;
  bool has_lost_track_ = false;  // since the video packet before
  bool has_ended_ = false;
  bool ends_early_ = false;
};

}  // namespace blitlens
