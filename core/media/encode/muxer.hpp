#pragma once

#include <filesystem>
#include <optional>

#include "core/media/encode/encoder.hpp"
#include "core/media/encode/growing_output.hpp"
#include "core/media/encode/output.hpp"

namespace blitlens {

class SourceTracks;

/// Writes an encoder's packets to a file, interleaved with the input's other tracks.
class Muxer : Immovable {
 public:
  /// `tracks` may be null. Otherwise it must outlive the muxer.
  Muxer(const std::filesystem::path& file, const Encoding& encoding, const Encoder& encoder,
        SourceTracks* tracks);

  void write(AVPacket& video);
  void finish();
  bool is_finished() const { return is_finished_; }

  // These are only for a recording.
  /// Makes all that has been written playable. This also happens every half second.
  void save();
  /// Ends the file at the last save, after a failure. No more can be written.
  void abandon();
  SavedPart saved() const { return growing_ ? growing_->saved() : SavedPart{}; }

 private:
  OutputPtr output_;
  std::optional<GrowingOutput> growing_;
  AVStream* video_;
  AVRational tick_;
  SourceTracks* tracks_;
  Duration end_{};
  bool is_finished_ = false;
};

}  // namespace blitlens
