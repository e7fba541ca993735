#pragma once

#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <thread>

#include "core/media/io/input_kind.hpp"
#include "core/source/file_source.hpp"
#include "core/source/live/frame_producer.hpp"

namespace blitlens {

class LiveSound;
class LiveSource;
class PairedSource;

/// The video or still image, B, that the open one, A, is compared with.
struct SecondVideo {
  Input input;
  FrameNumber offset = 0;  ///< frame n of A goes with frame n + offset of B
};

/// Makes a source in place of a FileSource, from the arguments that a FileSource would get.
using SourceFactory = std::function<std::unique_ptr<FrameSource>(
    const Input&, DecoderOptions, const FileSource::Start&, std::function<void()> on_change)>;

struct OpenRequest {
  Input input;
  FrameNumber frame = 0;
  bool paused = false;
  /// If set, the file opens at the frame that is shown at this time, in place of `frame`.
  std::optional<Duration> time;
  /// Keeps the loop, the direction and the sound track, as for a reload or another video stream.
  bool keeps_loop = false;
  std::uint64_t id = 0;  ///< the caller's own, to recognise the request when it opens or fails
  /// If set, the frames come from here, and `input` is only a name. It can be opened only once.
  std::shared_ptr<FrameProducer> producer;
  /// If set, it makes the source, which is played like a file. It is called on the player's thread,
  /// and again whenever the file is reopened, as for another decoder or device. The earlier source
  /// may still exist then.
  SourceFactory make_source;
  /// If it cannot be opened, the request still succeeds without it, and the user is told.
  std::optional<SecondVideo> second;
};

/// Finds out on a thread of its own what kind of input a URL is, because that may take a server's
/// answer.
class KindLookup : Immovable {
 public:
  /// `on_done` is called on that thread.
  KindLookup(const Input& input, std::function<void()> on_done);

  bool is_done() const;
  /// Call it once, when it is done. Throws an Error that names the input.
  InputKind take() { return kind_.get(); }

 private:
  std::future<InputKind> kind_;
  std::jthread thread_;
};

/// What a live source has besides its FrameSource. All null for a file.
struct LiveParts {
  LiveSource* source = nullptr;
  const FrameProducer* given_producer = nullptr;  ///< see OpenRequest::producer
  std::shared_ptr<LiveSound> sound;
  std::optional<InputKind> kind;  ///< empty for a given producer
};

/// A file or live source that is being opened, until it has delivered the frame to start at.
struct Opening {
  std::unique_ptr<FrameSource> source;  ///< null while `lookup` is at work
  OpenRequest request;
  bool is_resumed = false;  ///< reopening the same video, which keeps its loop and direction
  Neighbours neighbours;    ///< the frames that the source was first asked to attach
  std::optional<FrameNumber> seek_target;  ///< a seek requested while reopening
  std::optional<Frame> before_time;        ///< the latest frame that begins by `request.time`
  std::unique_ptr<KindLookup> lookup;
  LiveParts live;
  PairedSource* paired = nullptr;  ///< `source`, if that has a second video

  /// Whether this takes over from the open file, which is growing, as a live source.
  bool follows_a_file() const { return is_resumed && live.source != nullptr; }

  /// The frame to start at, once it has been decoded. Does not block.
  std::optional<Frame> take_first_frame();
};

}  // namespace blitlens
