#include "core/source/source_decoder.hpp"

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"

namespace blitlens {

DecoderOptions extra_decoder_options(const DecoderOptions& first, int frames_held) {
  return {.nvdec = first.nvdec ? first.nvdec->sibling() : nullptr,
          .insist_on_nvdec = true,
          .frames_held = frames_held};
}

SourceDecoder::SourceDecoder(int number, const Input& input, const DecoderOptions& options,
                             FrameCopier& copier, FrameReader* lent)
    : number_(number),
      // An extra decoder's frames are copied at once, so it needs no spare surfaces.
      options_(number > 0 ? extra_decoder_options(options, 1) : options),
      own_reader_(lent != nullptr ? nullptr : std::make_unique<FrameReader>(input, options_)),
      reader_(lent != nullptr ? lent : own_reader_.get()),
      copier_(&copier) {}

std::optional<Frame> SourceDecoder::read(const FrameQueue::Job& job, const SharedIndex& index,
                                         const std::function<bool()>& give_up) {
  reader_->use_index(index);
  // If keyframes are unreliable, every segment might have to be decoded from the start of the file.
  const auto has_false_keyframe = [&] {
    return job.is_parallel && reader_->has_met_a_false_keyframe();
  };
  const FrameNumber start = reader_->start_for(job.target);
  const auto began = Clock::now();
  std::optional<Frame> frame = reader_->read(std::max(start, job.keep_from),
                                             [&] { return has_false_keyframe() || give_up(); });
  if (has_false_keyframe()) {
    throw Error("decoding cannot start at every keyframe of this file");
  }

  const Duration taken = Clock::now() - began;
  segment_seek_.reset();
  sequential_time_.reset();
  if (!frame || start != job.target) {
    segment_ = {};  // not counted: a single decoder would need this pre-roll too
  } else if (!job.is_parallel) {
    segment_ = {};
    sequential_time_ = start == next_ && start > 0 ? std::optional(taken) : std::nullopt;
  } else if (start == next_) {
    ++segment_.segment_frames;
    segment_.segment_time += taken;
  } else if (segment_.segment_frames > 0) {
    segment_.time = taken;
    segment_seek_ = std::exchange(segment_, {});
  }
  next_ = frame ? frame->presentation.number + 1 : next_;
  return frame;
}

Frame SourceDecoder::copy(Frame& frame) {
  const auto began = Clock::now();
  Frame copy = copier_->copy(frame, options_.nvdec.get());
  frame.cache_copy_time = copy.cache_copy_time = Clock::now() - began;
  return copy;
}

}  // namespace blitlens
