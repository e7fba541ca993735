#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/source/source_decoder.hpp"

// Decodes scattered frames, with each GOP decoded once and by one decoder.
namespace blitlens {

/// The wanted frames that follow one keyframe.
struct FrameGroup {
  std::vector<FrameNumber> numbers;  ///< ascending and distinct
  FrameNumber cost = 0;              ///< the frames from the keyframe to the last of them
};

/// Groups frames that are all in the index. The groups are in the file's order.
std::vector<FrameGroup> group_by_gop(std::span<const FrameNumber> numbers, const FrameIndex& index);

using UseFrame = std::function<void(const Frame&)>;

/// The most frames of one reader that are held at once by `read_in_parallel`, if its `use` keeps
/// the latest.
inline constexpr int frames_held_for_lists = 4;

/// Decodes one group on the calling thread. Stops early if `stop` is requested.
void read_group(FrameReader& reader, const FrameGroup& group, const UseFrame& use,
                const std::stop_token& stop = {});

/// Shares the groups among `threads` threads as their readers become ready, and calls `use` for
/// each frame on the calling thread, in no particular order. A thread that fails stops, and the
/// rest of its group is not read. Returns the first such failure's reason, or an empty string.
/// Returns early if `stop_all` is requested.
std::string read_in_parallel(std::vector<FrameGroup> groups, int threads,
                             const ReaderFor& reader_for, const UseFrame& use,
                             const std::stop_token& stop_all = {});

}  // namespace blitlens
