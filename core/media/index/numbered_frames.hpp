#pragma once

#include <functional>
#include <memory>
#include <set>
#include <span>

#include "core/media/decode/repeatable_decoder.hpp"
#include "core/media/index/frame_index.hpp"

namespace blitlens {

/// Assigns frame numbers to a decoder's output, and seeks to a given number.
///
/// Where the packets show which frames a file has, they define the numbers, and a frame that fails
/// to decode keeps its number. Otherwise frames are counted as they are decoded. The two methods
/// agree until a frame is missed, so only then does a reader without an index have to scan the
/// file.
class NumberedFrames {
 public:
  /// The file is opened when it is first needed.
  explicit NumberedFrames(Input input) : input_(std::move(input)) {}

  /// Closes the decoder, and sets how the next one is opened.
  void use_decoder(DecoderSetup setup);
  /// Closes the decoder. Call after a failure, in which a packet may have been lost.
  void close();
  const Demuxer& demuxer();

  void use_index(SharedIndex index);
  const SharedIndex& index() const { return index_; }
  // See the FrameReader functions of the same names.
  bool has_met_a_false_keyframe() const { return has_met_a_false_keyframe_; }
  std::optional<FrameNumber> count() const;
  Damage damage() const;
  FrameNumber start_for(FrameNumber number) const;
  void plan_to_read(std::span<const FrameNumber> numbers);
  std::int64_t frames_skipped() const { return frames_skipped_; }

  struct Found {
    const Decoded* decoded = nullptr;  ///< valid until the next call
    Duration time{};
    Duration duration{};
    /// The frame did not decode. `decoded` is then the nearest earlier picture, or else the first.
    bool is_lost = false;
    Clock::time_point started;  ///< when decoding of this frame began
  };
  /// Decodes up to the frame. Empty if there is no such frame, or if `give_up` returns true.
  std::optional<Found> find(FrameNumber number, const std::function<bool()>& give_up);

 private:
  enum class Step : std::uint8_t { frame, lost_frame, not_yet, end };

  bool decode_up_to(FrameNumber number, Found& found, const std::function<bool()>& give_up);
  void reopen();
  void restart_for(FrameNumber number);
  Step step(const std::function<bool()>& give_up);
  bool is_listed_after_next(const Decoded& decoded) const;
  bool retries_from_earlier();

  Input input_;
  DecoderSetup setup_;
  std::unique_ptr<LinearDecoder> decoder_;
  std::optional<RepeatableDecoder> repeatable_;
  SharedIndex index_;
  bool has_scanned_ = false;

  FrameNumber next_ = 0;
  FrameNumber started_at_ = 0;     // the frame at which the latest jump landed
  std::optional<Decoded> latest_;  // the last frame before `next_` that decoded
  FrameNumber latest_number_ = 0;
  std::optional<Decoded> ahead_;  // a decoded frame that has no number yet
  std::set<FrameNumber> retried_gops_;
  LinearDecoder::Packets unwanted_;
  bool has_skipped_since_latest_ = false;
  std::int64_t frames_skipped_ = 0;

  bool has_met_a_false_keyframe_ = false;
  std::optional<FrameNumber> counted_;
  Damage damage_;
};

}  // namespace blitlens
