#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>

#include "core/media/encode/output.hpp"

namespace blitlens {

/// How much of a recording is in its file, and can be played.
struct SavedPart {
  std::int64_t frames = 0;
  Duration length{};
};

/// Keeps a muxer's file playable while it is being written, so that it outlasts a crash or a full
/// disk. The file may be renamed meanwhile.
class GrowingOutput : Immovable {
 public:
  /// Sets the muxer's options, so call it between opening the file and writing the header. The
  /// output must outlive every call except `cut_back`.
  GrowingOutput(AVFormatContext& output, const std::filesystem::path& file);
  void after_header();

  /// Counts a frame that has been given to the muxer, and saves every half second.
  void add_frame(Duration end);
  /// Moves all that the muxer holds into the file.
  void save();
  /// Call once the trailer has been written and the file closed.
  void after_trailer();
  /// Removes what a failed write has left after the last save. Call once the file has been closed.
  void cut_back();

  const SavedPart& saved() const { return saved_; }

 private:
  bool is_gif() const;
  void end_gif() const;

  AVFormatContext* output_;
  std::string_view muxer_;
  Owned<std::FILE, std::fclose> file_;
  SavedPart written_;
  SavedPart before_last_frame_;
  SavedPart saved_;
  std::int64_t saved_bytes_ = 0;
  Duration last_save_length_{};
  Clock::time_point last_save_ = Clock::now();
};

}  // namespace blitlens
