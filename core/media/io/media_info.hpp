#pragma once

#include <string>
#include <vector>

#include "core/image/frame.hpp"
#include "core/media/io/input.hpp"

namespace blitlens {

struct StreamInfo {
  int index = 0;  ///< the stream's index in the container
  std::string codec;
  Size size;
  std::string title;  ///< may be empty
  bool is_cover_art = false;
};

/// Such as "3: h264 480x270, Left eye".
std::string describe(const StreamInfo& stream);

struct AudioStreamInfo {
  int index = 0;  ///< the stream's index in the container
  std::string codec;
  int sample_rate = 0;  ///< 0 if the start of the file does not show it, and so is `channels`
  int channels = 0;
  std::string layout;    ///< such as "stereo" or "5.1"
  std::string language;  ///< may be empty, and so may `title`
  std::string title;
  bool is_default = false;
  bool goes_with_video = true;  ///< false if it belongs to another program of a broadcast
};

/// Such as "1: aac 48 kHz stereo, eng, Commentary".
std::string describe(const AudioStreamInfo& stream);

/// What a file's header says about its streams. Each Frame carries its own size and format.
struct MediaInfo {
  Input input;
  std::string container;
  std::string codec;
  Ratio frame_rate;                  ///< nominal
  FrameNumber estimated_frames = 0;  ///< 0 if the header gives no hint
  int stream = 0;
  std::vector<StreamInfo> streams;  ///< all of the file's video streams
  std::string warning;              ///< describes a likely mistake in the input; usually empty
  std::vector<AudioStreamInfo> audio_streams;
};

}  // namespace blitlens
