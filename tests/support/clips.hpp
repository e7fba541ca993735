#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/media/index/frame_index.hpp"

namespace blitlens::test {

/// Runs `ffmpeg ARGUMENTS NAME` in the scratch folder, unless that file has been made already.
std::filesystem::path make_clip(const std::string& name, const std::string& arguments);

/// The arguments for an input of so many frames at 25 a second, each a different picture.
std::string test_source(int width, int height, int frames);

/// A copy of an MP4 or MOV file whose first track is to be shown turned anticlockwise.
std::filesystem::path rotated_clip(const std::string& name, const std::filesystem::path& clip,
                                   int degrees);

/// 100 frames of H.264 with B-frames and open GOPs of 30.
std::filesystem::path open_gop_clip();

/// 100 frames, 320x240, each one flat grey from which its number can be read.
std::filesystem::path counting_clip();
/// The number of the counting clip's frame that has this RGB level.
int counted_by(int level);

/// The counting clip, all keyframes, with frame 10 made undecodable by overwriting the byte at
/// `offset` in its packet. At 0 that hits a length; at 4, only a decoder can tell.
std::filesystem::path damaged_clip(int offset);

/// 30 frames of 10-bit HEVC in PQ, whose light level of 600 nits only the stream's headers give.
std::filesystem::path pq_clip();

/// 20 frames of 320x240 and then 20 of 176x144, as raw H.264.
std::filesystem::path resizing_clip();

/// The files in the folder that BLITLENS_TEST_MEDIA names. Empty without that variable.
std::vector<std::filesystem::path> outside_media();

/// How many frames ffmpeg decodes from a file's best video stream; 0 if it has none.
int frames_by_ffmpeg(const std::filesystem::path& path);

}  // namespace blitlens::test
