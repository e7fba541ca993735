#pragma once

#include <memory>

#include "core/media/decode/live_decoder.hpp"
#include "core/source/frame_copier.hpp"
#include "core/source/live/frame_producer.hpp"
#include "core/source/live/stream_receiver.hpp"

namespace blitlens {

/// Decodes a pipe, a camera, a stream or a growing file. A new decoder takes over from the latest
/// keyframe, so a change of setup neither touches the connection nor loses a frame.
class StreamProducer final : public FrameProducer {
 public:
  /// Starts to connect, and does not block.
  explicit StreamProducer(Input input, StreamOptions options = {});
  ~StreamProducer() override;

  void configure(const ProducerSetup& setup) override;
  std::optional<ProducedFrame> next(const std::stop_token& stop) override;
  Frame keep(const Frame& frame) override;
  ProducerStatus status() const override { return status_; }
  void finish() override;
  void release_devices() override;
  bool deliver_again_from(Duration time) override;
  std::shared_ptr<FrameProducer> successor() override;
  std::shared_ptr<LiveTap> tap() override;

 private:
  class Tap;

  StreamProducer(std::shared_ptr<StreamReceiver> receiver,
                 std::shared_ptr<StreamReceiver::Reader> reader, LiveDecoder::Goal goal);

  void close_decoder();
  std::optional<ProducedFrame> receive_frame();
  void take_packet(const StreamReceiver::Delivery& delivery);

  const LiveDecoder::Goal goal_;
  std::optional<Duration> last_time_;  // of the latest frame that was delivered
  const std::shared_ptr<StreamReceiver> receiver_;
  const std::shared_ptr<StreamReceiver::Reader> reader_;

  DecoderOptions options_;
  std::unique_ptr<LiveDecoder> decoder_;
  std::unique_ptr<FrameCopier> copier_ = std::make_unique<FrameCopier>();
  ProducerStatus status_;
  FrameNumber delivered_ = 0;
  std::optional<Duration> resumes_at_;  // see StreamReceiver::Delivery
  std::int64_t too_late_ = 0;           // the frames that were decoded, and left out for that
};

}  // namespace blitlens
