#include "core/race/capture.hpp"

#include <utility>

#include "core/source/blocking_source.hpp"
#include "core/source/live/stream_producer.hpp"

namespace blitlens {

std::shared_ptr<const CapturedFrames> capture_frames(const Input& input,
                                                     const DecoderOptions& options,
                                                     Duration stall_timeout,
                                                     const std::stop_token& stop) {
  BlockingSource source(
      std::make_shared<StreamProducer>(
          input, StreamOptions{.minimises_delay = true, .stall_timeout = stall_timeout}),
      options);
  FrameCopier copier;
  std::vector<Frame> frames;
  while (frames.size() < CapturedFrames::most) {
    const std::optional<Frame> frame = source.take(stop);
    if (!frame || (!frames.empty() && (frame->format() != frames[0].format() ||
                                       frame->memory() != frames[0].memory()))) {
      break;
    }
    frames.push_back(copier.copy(*frame, options.nvdec.get()));
  }
  if (stop.stop_requested()) {
    return nullptr;
  }
  const SourceStatus status = source.source();
  return std::make_shared<CapturedFrames>(
      CapturedFrames{*status.info, status.decoder, std::move(frames)});
}

}  // namespace blitlens
