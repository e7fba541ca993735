#pragma once

#include <vector>

#include "core/media/ffmpeg.hpp"
#include "core/media/media_info.hpp"

/// Opening a local file by what is in it, and finding its video.
namespace blitlens::ffmpeg {

using ContainerPtr = Owned<AVFormatContext, avformat_close_input>;

/// Throws an Error that says what is wrong with the file.
ContainerPtr open_container(const std::filesystem::path& path, const std::optional<RawFormat>& raw);

/// Whether it is one still picture, whatever else follows that in the file.
bool is_still(const AVFormatContext& container);

std::vector<StreamInfo> video_streams(const AVFormatContext& container);

/// The one wanted, or else FFmpeg's best that is not cover art. The container skips all others.
/// Throws if its size is beyond the limits.
AVStream& select_stream(AVFormatContext& container, std::optional<int> wanted);

}  // namespace blitlens::ffmpeg
