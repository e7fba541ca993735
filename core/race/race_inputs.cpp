#include "core/race/race_inputs.hpp"

#include <utility>

#include "core/backends/cuda/services.hpp"
#include "core/image/test_pattern.hpp"
#include "core/media/index/frame_reader.hpp"

namespace blitlens {
namespace {

/// The race cycles through this many frames, so that caching does not flatter the timings. Six 4K
/// frames exceed a GPU's cache.
constexpr std::size_t most_samples = 6;

Frame pinned_copy(const Frame& frame, const PinnedAllocator& allocator) {
  const auto memory = allocator.allocate(frame.format().bytes());
  const auto pinned = HostPicture::packed(frame.format(), memory.get());
  copy_planes(std::get<HostPicture>(frame.picture), pinned);
  return {.picture = pinned, .owner = memory, .pinned_for = allocator.device};
}

}  // namespace

const std::vector<Frame>& RaceInputs::samples() {
  const bool is_decoded_on_host =
      captured_ ? captured_->are_decoded && is_on_host(captured_->frames.front().memory())
                : !report_->decoder.is_nvdec;
  PinnedAllocatorFactory* pinned = is_decoded_on_host ? pipeline_->strategy()->pinned : nullptr;
  std::vector<Frame>& frames = samples_[pinned];
  if (frames.empty()) {
    const std::vector<Frame> plain = captured_ ? copy_samples(pinned) : decode_samples();
    const auto neighbours =
        Neighbours::needed_for(needs_previous(setup_->filters), Deinterlace::off);
    for (const Frame& frame : plain) {
      frames.push_back(with_neighbours(plain, frame.presentation.number, neighbours));
    }
  }
  if (frames.empty()) {
    throw Error("{} has changed", setup_->file.path.string());
  }
  return frames;
}

std::vector<Frame> RaceInputs::decode_samples() {
  if (!report_->decoder.is_nvdec && pipeline_->strategy()->pinned != nullptr) {
    // Some strategies allocate pinned memory only once a decoder has asked for it.
    FrameReader(setup_->file, pipeline_->decoder_options(setup_->decoder)).read(0);
    pipeline_->collect();
  }
  FrameReader reader(setup_->file, pipeline_->decoder_options(setup_->decoder));
  std::vector<Frame> frames;
  while (frames.size() < most_samples) {
    std::optional<Frame> frame = reader.read(std::ssize(frames));
    if (!frame || frame->format() != report_->format) {
      break;
    }
    frame->decode_time.reset();  // decoding is not part of the timed work
    frames.push_back(std::move(*frame));
  }
  return frames;
}

/// The captured frames, numbered from 0. `pinned` may be null.
std::vector<Frame> RaceInputs::copy_samples(PinnedAllocatorFactory* pinned) {
  std::vector<Frame> frames;
  for (const Frame& captured : captured_->frames) {
    Frame frame = pinned != nullptr ? pinned_copy(captured, pinned(pipeline_->backends()))
                                    : Frame{captured.picture, captured.owner};
    frame.presentation = captured.presentation;
    frame.presentation.number = std::ssize(frames);
    frame.coding = captured.coding;
    frames.push_back(std::move(frame));
  }
  return frames;
}

std::vector<Frame> RaceInputs::patterns(Size size) {
  const Memory memory = samples().front().memory();
  std::vector<Frame> frames(most_samples);
  for (Frame& pattern : frames) {
    pattern = make_test_pattern({report_->format.pixel, size, report_->format.colour}, ++seed_);
    if (memory == Memory::cuda) {
      pattern = cuda::upload_frame(pipeline_->backends(), pattern);
    } else if (memory == Memory::pinned) {
      pattern = pinned_copy(pattern, pipeline_->strategy()->pinned(pipeline_->backends()));
    }
    pattern.presentation.orientation = samples().front().presentation.orientation;  // for regions
  }
  return frames;
}

}  // namespace blitlens
