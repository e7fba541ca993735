#pragma once

#include <filesystem>

#include "core/export/encoder.hpp"

namespace blitlens {

class Soundtrack;

/// Closes its file too.
void close_output(AVFormatContext* output);
using OutputPtr = Owned<AVFormatContext, close_output>;

/// With no streams and no file yet.
OutputPtr make_output(const FileType& type);

/// Writes an encoder's packets to a file, with audio in between.
class Muxer : Immovable {
 public:
  /// `sound` may be null, and outlives this.
  Muxer(const std::filesystem::path& file, const FileType& type, const Encoder& encoder,
        Orientation orientation, Soundtrack* sound);

  void write(AVPacket& video);
  void finish();

 private:
  void interleave(AVPacket& packet);

  OutputPtr output_;
  AVStream* video_;
  AVRational tick_;
  Soundtrack* sound_;
  Duration end_{};
};

}  // namespace blitlens
