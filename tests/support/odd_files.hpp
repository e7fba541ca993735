#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Files with the oddities that real recordings have. All are made in the scratch folder.
namespace blitlens::test {

/// The ffmpeg input arguments for moving 64x48 pictures, and for an audio tone.
std::string pictures_for(double seconds, const std::string& rate = "25");
std::string tone_for(double seconds, int sample_rate = 8000);

/// Concatenates `parts` byte for byte, like `cat`.
std::filesystem::path joined(const std::string& name,
                             const std::vector<std::filesystem::path>& parts);

/// A copy of `file` in which `count` video packets, from `first` on, are filled with zeros.
std::filesystem::path with_blank_packets(const std::filesystem::path& file, int first, int count);

/// The bytes of an MP4 file of H.264, with `box` added to its sample entry.
std::string with_h264_entry_box(const std::filesystem::path& file, const std::string& box);

/// 100 frames with B-frames, and 4 s of sound, in an MP4 that has no composition offsets. Its edit
/// list hides two frames.
std::filesystem::path clip_without_composition_offsets();

/// 40 frames in GOPs of 5. The two halves need different parameter sets, and each half carries its
/// own only once. `extension` is h264, hevc or m2v.
std::filesystem::path clip_with_new_parameter_sets(const std::string& extension);

/// 30 s of sound, with video only in the first 5 s and the last 10 s.
std::filesystem::path clip_with_a_gap_in_the_video();

/// Three frames, of which the last is held until 5.2 s.
std::filesystem::path clip_with_a_held_last_frame();

}  // namespace blitlens::test
