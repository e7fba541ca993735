#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/image/frame.hpp"
#include "core/media/decode/decoder_options.hpp"
#include "core/media/index/frame_index.hpp"
#include "core/media/io/media_info.hpp"

namespace blitlens {

class FrameImporter;
class NumberedFrames;

/// Reads a file's frames by number. Frame N is the same picture whatever the order of the reads,
/// with or without an index. For one thread at a time. Every Error names the file.
class FrameReader : Immovable {
 public:
  FrameReader(Input input, DecoderOptions options);
  ~FrameReader();

  const MediaInfo& info() const { return info_; }
  /// The decoder in use. It can change at any read, if NVDEC turns out not to support the stream.
  DecoderReport decoder() const { return {options_.nvdec != nullptr, options_.why_not_nvdec}; }

  /// Enables seeking. Without an index, the reader goes back by restarting at frame 0, and forward
  /// by decoding every frame. A null or provisional index is ignored.
  void use_index(SharedIndex index);
  /// Builds an index if the reader has none, which blocks while the file is read. Returns the
  /// number of frames.
  FrameNumber index_now();
  /// Whether decoding has failed to start at one of the index's keyframes. The reader then starts
  /// at an earlier keyframe, which is just as exact but slower.
  bool has_met_a_false_keyframe() const;
  /// The number of frames. Empty until there is a complete index or reading has reached the end.
  std::optional<FrameNumber> count() const;

  /// The damage that indexing and reading have found so far.
  Damage damage() const;

  /// The frame at which decoding would start in order to read frame `number`.
  FrameNumber start_for(FrameNumber number) const;

  /// Announces that the next reads are of these frames, in ascending order. The frames between them
  /// are then decoded only if other frames can refer to them. Needs an index. Any other read is
  /// still exact, but may be slower. An empty list cancels the plan.
  void plan_to_read(std::span<const FrameNumber> numbers);
  /// How many frames those plans have saved from being decoded.
  std::int64_t frames_skipped() const;

  /// Decodes a frame, blocking until done. Empty if there is no such frame, or if `give_up`, which
  /// is polled between frames, returns true. An NVDEC frame is complete on return, and can be used
  /// on any CUDA stream. Hold no more than `frames_held` frames at once.
  std::optional<Frame> read(FrameNumber number, const std::function<bool()>& give_up = {});

  /// Switches to software decoding. False if that is already in use, or `insist_on_nvdec` is set.
  bool fall_back(const std::string& why);

 private:
  template <class Work>
  auto falling_back(const Work& work);
  std::optional<Frame> read_own_stream(FrameNumber number, const std::function<bool()>& give_up);

  MediaInfo info_;
  DecoderOptions options_;
  std::unique_ptr<NumberedFrames> frames_;
  std::unique_ptr<FrameImporter> importer_;
  std::unique_ptr<FrameReader> alpha_;  // set if another stream holds the alpha channel
};

}  // namespace blitlens
