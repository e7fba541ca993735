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
  std::vector<Frame>& frames =
      samples_[report_->decoder.is_nvdec ? nullptr : pipeline_->strategy()->pinned];
  if (frames.empty()) {
    if (!report_->decoder.is_nvdec && pipeline_->strategy()->pinned != nullptr) {
      // Some strategies allocate pinned memory only once a decoder has asked for it.
      FrameReader(setup_->file, pipeline_->decoder_options(setup_->decoder)).read(0);
      pipeline_->collect();
    }
    FrameReader reader(setup_->file, pipeline_->decoder_options(setup_->decoder));
    const auto neighbours =
        Neighbours::needed_for(needs_previous(setup_->filters), Deinterlace::off);
    std::vector<Frame> decoded;
    while (frames.size() < most_samples) {
      std::optional<Frame> frame = reader.read(std::ssize(frames));
      if (!frame || frame->format() != report_->format) {
        break;
      }
      frame->decode_time.reset();  // decoding is not part of the timed work
      decoded.push_back(std::move(*frame));
      frames.push_back(with_neighbours(decoded, decoded.back().presentation.number, neighbours));
    }
  }
  if (frames.empty()) {
    throw Error("{} has changed", setup_->file.path.string());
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
