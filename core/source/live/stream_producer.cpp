#include "core/source/live/stream_producer.hpp"

#include <algorithm>
#include <utility>

#include "core/source/live/live_tap.hpp"

namespace blitlens {
namespace {

LiveDecoder::Goal goal_for(const StreamOptions& options) {
  return options.is_for_viewing || options.minimises_delay ? LiveDecoder::Goal::low_delay
                                                           : LiveDecoder::Goal::throughput;
}

}  // namespace

class StreamProducer::Tap final : public LiveTap {
 public:
  explicit Tap(std::shared_ptr<StreamReceiver> receiver) : receiver_(std::move(receiver)) {}

  std::shared_ptr<FrameProducer> open(StreamOptions options) override {
    options.is_for_viewing = false;
    const LiveDecoder::Goal goal = goal_for(options);
    return std::shared_ptr<StreamProducer>(
        new StreamProducer(receiver_, receiver_->add_reader(std::move(options)), goal));
  }

 private:
  std::shared_ptr<StreamReceiver> receiver_;
};

StreamProducer::StreamProducer(Input input, StreamOptions options)
    : goal_(goal_for(options)),
      last_time_(options.starts_after),
      receiver_(std::make_shared<StreamReceiver>(std::move(input), std::move(options))),
      reader_(receiver_->first_reader()),
      status_{.info = std::make_shared<MediaInfo>(MediaInfo{receiver_->input()})} {}

StreamProducer::StreamProducer(std::shared_ptr<StreamReceiver> receiver,
                               std::shared_ptr<StreamReceiver::Reader> reader,
                               LiveDecoder::Goal goal)
    : goal_(goal),
      receiver_(std::move(receiver)),
      reader_(std::move(reader)),
      status_{.info = std::make_shared<MediaInfo>(MediaInfo{receiver_->input()})} {}

StreamProducer::~StreamProducer() {
  receiver_->close_and_wait(*reader_);
}

void StreamProducer::configure(const ProducerSetup& setup) {
  close_decoder();
  options_ = setup.decoder;
}

std::optional<ProducedFrame> StreamProducer::next(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (std::optional<ProducedFrame> produced = receive_frame()) {
      if (produced->frame.presentation.time <= last_time_) {
        continue;  // an earlier decoder has delivered it
      }
      last_time_ = produced->frame.presentation.time;
      receiver_->note_delivered(*reader_, *last_time_);
      if (last_time_ < resumes_at_) {
        ++too_late_;
        ++status_.live.received;
        ++status_.live.dropped;
        continue;
      }
      ++delivered_;
      return produced;
    }
    const StreamReceiver::Delivery delivery = receiver_->next(*reader_, status_.live, stop);
    status_.live = delivery.live;
    status_.live.received += too_late_;
    status_.live.dropped += too_late_;
    resumes_at_ = delivery.resumes_at;
    status_.info = delivery.info ? delivery.info : status_.info;
    if (!delivery.packet) {
      if (status_.live.connection == Connection::ended && delivered_ > 0) {
        status_.damage.ends_early = delivery.ends_early;
        status_.damage.last_frame = delivered_ - 1;
      }
      break;
    }
    take_packet(delivery);
  }
  return std::nullopt;
}

Frame StreamProducer::keep(const Frame& frame) {
  return copier_->copy(frame, options_.nvdec.get());
}

void StreamProducer::finish() {
  receiver_->close(*reader_);
}

void StreamProducer::release_devices() {
  close_decoder();
  options_ = {};
  copier_ = std::make_unique<FrameCopier>();  // its spare blocks may be on the device
}

bool StreamProducer::deliver_again_from(Duration time) {
  const FrameNumber count = receiver_->forget_delivered_from(*reader_, time);
  delivered_ -= std::min(count, delivered_);  // a successor has delivered none
  last_time_ = time - Duration(1);
  return true;
}

std::shared_ptr<FrameProducer> StreamProducer::successor() {
  receiver_->rewind(*reader_);
  return std::shared_ptr<StreamProducer>(new StreamProducer(receiver_, reader_, goal_));
}

std::shared_ptr<LiveTap> StreamProducer::tap() {
  return std::make_shared<Tap>(receiver_);
}

void StreamProducer::close_decoder() {
  if (decoder_) {
    decoder_.reset();
    receiver_->rewind(*reader_);
  }
}

std::optional<ProducedFrame> StreamProducer::receive_frame() {
  std::optional<LiveFrame> decoded = decoder_ ? decoder_->receive() : std::nullopt;
  if (!decoded) {
    return std::nullopt;
  }
  status_.decoder = decoder_->report();
  if (decoder_->has_met_damage() && !status_.damage.near) {
    status_.damage.near = delivered_;
  }
  return ProducedFrame{std::move(decoded->frame), decoded->arrival};
}

void StreamProducer::take_packet(const StreamReceiver::Delivery& delivery) {
  if (decoder_ && delivery.follows_a_skip) {
    decoder_->flush();
  }
  if (const PacketQueue::Packet packet = delivery.packet.value_or(nullptr)) {
    if (!decoder_) {
      decoder_ = std::make_unique<LiveDecoder>(*status_.info, options_, goal_);
    }
    decoder_->send(*packet);
  } else if (decoder_) {
    decoder_->drain();
  }
}

}  // namespace blitlens
