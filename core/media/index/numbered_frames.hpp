#pragma once

#include <functional>
#include <memory>
#include <set>

#include "core/media/decode/repeatable_decoder.hpp"

namespace blitlens {

/// Says which of a decoder's frames is frame N, and finds the way there.
///
/// Where the packets tell which frames a file has, they define the numbers, and a frame that does
/// not decode keeps its own. Elsewhere the frames are counted as they come. The two agree until a
/// frame is missed, so only then does a reader without an index have to scan the file.
class NumberedFrames {
 public:
  /// The file is opened when it is first needed.
  explicit NumberedFrames(Input input) : input_(std::move(input)) {}

  /// Closes the decoder. The next one is set up like this.
  void use_decoder(DecoderSetup setup);
  /// For after a failure, in which a packet may have been lost.
  void close();
  const Demuxer& demuxer();

  void use_index(SharedIndex index);
  const SharedIndex& index() const { return index_; }
  // As FrameReader's.
  bool has_met_a_false_keyframe() const { return has_met_a_false_keyframe_; }
  std::optional<FrameNumber> count() const;
  Damage damage() const;
  FrameNumber start_for(FrameNumber number) const;

  struct Found {
    const Decoded* decoded = nullptr;  ///< valid until the next call
    Duration time{};
    Duration duration{};
    bool is_lost = false;       ///< then the picture is the nearest earlier one, or else the first
    Clock::time_point started;  ///< when decoding turned to this frame
  };
  /// Empty if there is no such frame, or if `give_up` says so.
  std::optional<Found> find(FrameNumber number, const std::function<bool()>& give_up);

 private:
  enum class Step : std::uint8_t { frame, lost_frame, not_yet, end };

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
  FrameNumber started_at_ = 0;     // where the latest jump has landed
  std::optional<Decoded> latest_;  // the last one before `next_` that has decoded
  FrameNumber latest_number_ = 0;
  std::optional<Decoded> ahead_;  // has come out of the decoder, and has no number yet
  std::set<FrameNumber> retried_gops_;

  bool has_met_a_false_keyframe_ = false;
  std::optional<FrameNumber> counted_;
  Damage damage_;
};

}  // namespace blitlens
