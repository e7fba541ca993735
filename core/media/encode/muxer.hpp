#pragma once

#include <filesystem>

#include "core/media/encode/encoder.hpp"
#include "core/media/encode/output.hpp"

namespace blitlens {

class SourceTracks;

/// Writes an encoder's packets to a file, interleaved with the input's other tracks.
class Muxer : Immovable {
 public:
  /// `tracks` may be null. Otherwise it must outlive the muxer.
  Muxer(std::filesystem::path file, const FileType& type, const Encoder& encoder,
        SourceTracks* tracks);

  void write(AVPacket& video);
  void finish();

 private:
  std::filesystem::path file_;
  OutputPtr output_;
  AVStream* video_;
  AVRational tick_;
  SourceTracks* tracks_;
  Duration end_{};
};

}  // namespace blitlens
