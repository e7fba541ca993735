#include "core/pipeline/feed_decoder.hpp"

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"

namespace blitlens {
namespace {

DecoderOptions for_a_further_decoder(const DecoderOptions& first) {
  // Each frame is copied at once, so it needs neither pinned memory nor surfaces to spare.
  return {.nvdec = first.nvdec ? first.nvdec->sibling() : nullptr,
          .insist_on_nvdec = true,
          .frames_held = 1};
}

}  // namespace

FeedDecoder::FeedDecoder(int number, const Input& input, const DecoderOptions& options,
                         FrameCopier& copier)
    : number_(number),
      options_(number > 0 ? for_a_further_decoder(options) : options),
      reader_(input, options_),
      copier_(&copier) {}

std::optional<Frame> FeedDecoder::read(const FrameQueue::Job& job, const SharedIndex& index,
                                       const std::function<bool()>& give_up) {
  reader_.use_index(index);
  // Every leg might then be decoded from the start of the file.
  const auto is_futile = [&] { return job.is_relayed && reader_.has_met_a_false_keyframe(); };
  const FrameNumber start = reader_.start_for(job.target);
  const auto began = Clock::now();
  std::optional<Frame> frame =
      reader_.read(std::max(start, job.keep_from), [&] { return is_futile() || give_up(); });
  if (is_futile()) {
    throw Error("decoding cannot start at every keyframe of this file");
  }

  const Duration taken = Clock::now() - began;
  jump_.reset();
  lone_time_.reset();
  if (!frame || start != job.target) {
    leg_ = {};  // one decoder would have had that run-up too
  } else if (!job.is_relayed) {
    leg_ = {};
    lone_time_ = start == next_ && start > 0 ? std::optional(taken) : std::nullopt;
  } else if (start == next_) {
    ++leg_.leg_frames;
    leg_.leg_time += taken;
  } else if (leg_.leg_frames > 0) {
    leg_.time = taken;
    jump_ = std::exchange(leg_, {});
  }
  next_ = frame ? frame->presentation.number + 1 : next_;
  return frame;
}

Frame FeedDecoder::copy(Frame& frame) {
  const auto began = Clock::now();
  Frame copy = copier_->copy(frame, options_.nvdec.get());
  frame.keeping_time = copy.keeping_time = Clock::now() - began;
  return copy;
}

int FeedDecoder::most_that_help(std::size_t frame_bytes) const {
  if (!reader_.decoder().is_nvdec) {
    return 1;  // software is on all cores already
  }
  // The further ones get a quarter of the free memory. With 4 references, one takes as much as 27
  // frames, and a stream can have 16.
  constexpr std::size_t frames_in_a_decoder = 40;
  const std::size_t further = options_.nvdec->free_bytes() / 4 / frames_in_a_decoder / frame_bytes;
  return static_cast<int>(std::min<std::size_t>(options_.nvdec->engines(), 1 + further));
}

}  // namespace blitlens
