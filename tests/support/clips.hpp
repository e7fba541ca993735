#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/media/index/frame_index.hpp"

namespace blitlens::test {

/// Runs `ffmpeg ARGUMENTS NAME` in the scratch folder, unless that command has made the file
/// already.
std::filesystem::path make_clip(const std::string& name, const std::string& arguments);

/// The ffmpeg input arguments for `frames` frames at 25 frames/s, each a different picture.
std::string test_source(int width, int height, int frames);

/// A copy of an MP4 or MOV file whose first track is tagged to be rotated `degrees` anticlockwise.
std::filesystem::path rotated_clip(const std::string& name, const std::filesystem::path& clip,
                                   int degrees);

/// 100 frames of H.264 with B-frames and open GOPs of 30.
std::filesystem::path open_gop_clip();

/// 100 frames of 320x240. Each frame is a flat grey whose level encodes the frame's number.
std::filesystem::path counting_clip();
/// The number of the counting clip's frame that has this RGB level.
int frame_number_from_level(int level);

/// The counting clip as all keyframes, with the byte at `offset` in frame 10's packet overwritten
/// so that the frame cannot be decoded. Offset 0 corrupts a NAL length. The damage at offset 4 can
/// be detected only by decoding.
std::filesystem::path damaged_clip(int offset);

/// 30 frames of 10-bit PQ HEVC. The light level, 600 nits, is given only in the stream's headers.
std::filesystem::path pq_clip();

inline constexpr int interlaced_frames = 4;
/// Moving shapes on a still background in FFV1, 10 fields a second. `order` is "tff" or "bff".
std::filesystem::path interlaced_clip(const std::string& pixel_format, const std::string& order);

/// 5 frames of VP9 at 321x241, a size that is never given to NVDEC.
std::filesystem::path odd_sized_clip();

/// 20 frames of 320x240 and then 20 of 176x144, as raw H.264.
std::filesystem::path resizing_clip();

/// The files in the folder that BLITLENS_TEST_MEDIA names. Empty without that variable.
std::vector<std::filesystem::path> external_media();

/// How many frames ffmpeg decodes from a file's best video stream; 0 if it has none.
int frames_by_ffmpeg(const std::filesystem::path& path);

}  // namespace blitlens::test
