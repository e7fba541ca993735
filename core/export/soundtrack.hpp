#pragma once

#include <deque>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/export/encoding.hpp"
#include "core/export/splices.hpp"
#include "core/media/container.hpp"

namespace blitlens {

/// The part of a video that is exported.
struct Cut {
  Duration timestamp_of_frame_0{};
  Duration start{};  ///< since frame 0
  bool is_open_ended = true;

  bool is_whole() const { return start == Duration{} && is_open_ended; }
};

/// A file's audio packets, timed for a video whose cut starts at `lead()`. Audio before a whole
/// video is kept, and so is that after an open end.
class Soundtrack : Immovable {
 public:
  /// Once `stop` is requested, it has no more packets.
  Soundtrack(const std::filesystem::path& file, int video_stream, const FileType& type,
             std::stop_token stop);

  /// What is left out, and why.
  const std::vector<std::string>& notices() const { return notices_; }
  /// Before any call below.
  void align(const Cut& cut);
  /// How long it runs before the first frame.
  Duration lead() const { return lead_; }

  void add_streams_to(AVFormatContext& output);

  // These give the next packet for the output, whose header has been written, or null. The times
  // count from the first frame.
  AVPacket* next_before(Duration time);
  AVPacket* next_of_rest(Duration video_end);

 private:
  struct Track {
    const AVStream* source = nullptr;
    const AVStream* target = nullptr;
    std::int64_t offset = 0;  // to the output's timestamps, in the source's units
    Splices::Place place;
    std::optional<std::int64_t> next_dts;  // where the last packet ended, with the offset
    std::optional<std::int64_t> last_written;
    ffmpeg::PacketPtr run_up;  // the last packet before the cut, which its decoder needs
  };

  void choose_tracks(const FileType& type);
  bool read();
  ffmpeg::PacketPtr next_audio();
  bool mend_times(Track& track, AVPacket& packet) const;
  static void retarget(Track& track, AVPacket& packet);

  Timing timing_;
  Cut cut_;
  std::stop_token stop_;
  ffmpeg::ContainerPtr container_;
  std::map<int, Track> tracks_;  // by the source's index
  std::vector<std::string> notices_;

  // Only a broadcast's video is read, and somewhat ahead of its audio.
  const AVStream* video_ = nullptr;
  Splices splices_;
  std::int64_t video_packets_ = 0;
  std::deque<std::pair<ffmpeg::PacketPtr, std::int64_t>> held_;  // each with that count at its time

  Duration lead_{};
  ffmpeg::PacketPtr waiting_;  // read, within the cut, and not yet due
  ffmpeg::PacketPtr handed_;
};

}  // namespace blitlens
