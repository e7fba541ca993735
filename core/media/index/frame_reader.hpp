#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "core/image/frame.hpp"
#include "core/media/decode/frame_pool.hpp"
#include "core/media/decode/nvdec_device.hpp"
#include "core/media/index/frame_index.hpp"
#include "core/media/io/media_info.hpp"

namespace blitlens {

class NumberedFrames;
class Repacker;
struct Decoded;

struct DecoderOptions {
  std::shared_ptr<const NvdecDevice> nvdec;  ///< null for software
  std::string why_not_nvdec;                 ///< when that is null
  bool insist_on_nvdec = false;              ///< fail rather than fall back to software
  std::shared_ptr<FramePool> pool;           ///< for software to decode into; may be null
  int frames_held = most_nvdec_frames_held;  ///< at once, by the reader's user
};

/// Which decoder runs, and why.
struct DecoderReport {
  bool is_nvdec = false;
  std::string why_not_nvdec;

  bool operator==(const DecoderReport&) const = default;
};

/// Reads a file's frames by number. Frame N is the same picture in whatever order they are asked
/// for, with an index or without. For one thread at a time. Every Error names the file.
class FrameReader : Immovable {
 public:
  FrameReader(Input input, DecoderOptions options);
  ~FrameReader();

  const MediaInfo& info() const { return info_; }
  /// Can change at any read, when NVDEC turns out not to take the stream.
  DecoderReport decoder() const { return {options_.nvdec != nullptr, options_.why_not_nvdec}; }

  /// Without an index, the only way back is from the start, and forward through every frame.
  /// Null changes nothing.
  void use_index(SharedIndex index);
  /// Reads through the file for an index, unless it has one. Returns the number of frames.
  FrameNumber index_now();
  /// Whether one of the index's keyframes has turned out to be no place to start. Reading on from
  /// an earlier one is as exact, and slower.
  bool has_met_a_false_keyframe() const;
  /// Known from the index, or once reading has reached the end.
  std::optional<FrameNumber> count() const;

  /// What the index and reading have shown so far.
  Damage damage() const;

  /// The first frame that reading this one would decode.
  FrameNumber start_for(FrameNumber number) const;

  /// Empty if there is no such frame, or if `give_up`, which is asked between frames, says so.
  /// An NVDEC frame is complete, and can be used on any stream. Mind `frames_held`.
  std::optional<Frame> read(FrameNumber number, const std::function<bool()>& give_up = {});

  /// Goes on in software. False if it is there already, or insists on NVDEC.
  bool fall_back(const std::string& why);

 private:
  template <class Work>
  auto falling_back(const Work& work);
  int peak_nits(const Decoded& decoded);
  Frame import(const Decoded& decoded);

  MediaInfo info_;
  DecoderOptions options_;
  std::unique_ptr<NumberedFrames> frames_;
  std::unique_ptr<Repacker> repacker_;
  std::optional<int> peak_nits_;
};

}  // namespace blitlens
