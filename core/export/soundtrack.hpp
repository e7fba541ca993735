#pragma once

#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/export/encoding.hpp"
#include "core/media/container.hpp"

namespace blitlens {

/// The part of a video that is exported.
struct Cut {
  Duration timestamp_of_frame_0{};
  Duration start{};  ///< since frame 0
  bool is_open_ended = true;
};

/// A file's audio packets, timed for a video whose cut starts at `lead()`. Where the cut is the
/// video's own start or end, audio beyond that is kept.
class Soundtrack : Immovable {
 public:
  /// Once `stop` is requested, it has no more packets.
  Soundtrack(const std::filesystem::path& file, const FileType& type, std::stop_token stop);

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
    std::int64_t offset = 0;               // to the output's timestamps, in the source's units
    std::optional<std::int64_t> next_dts;  // where the last packet ended, with the offset
    std::optional<std::int64_t> last_written;
    ffmpeg::PacketPtr run_up;  // the last packet before the cut, which its decoder needs
  };

  void choose_tracks(const FileType& type);
  bool read();
  void mend_times(Track& track, AVPacket& packet) const;
  static void retarget(Track& track, AVPacket& packet);

  Timing timing_;
  Cut cut_;
  std::stop_token stop_;
  ffmpeg::ContainerPtr container_;
  std::map<int, Track> tracks_;  // by the source's index
  std::vector<std::string> notices_;
  Duration lead_{};
  ffmpeg::PacketPtr waiting_;  // read, within the cut, and not yet due
  ffmpeg::PacketPtr handed_;
};

}  // namespace blitlens
