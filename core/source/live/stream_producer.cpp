#include "core/source/live/stream_producer.hpp"

#include <algorithm>
#include <utility>

#include "core/source/live/live_tap.hpp"

namespace blitlens {

class StreamProducer::Tap final : public LiveTap {
 public:
  explicit Tap(std::shared_ptr<StreamReceiver> receiver) : receiver_(std::move(receiver)) {}

  std::shared_ptr<FrameProducer> open(StreamOptions options) override {
    options.is_for_viewing = false;
    return std::shared_ptr<StreamProducer>(
        new StreamProducer(receiver_, receiver_->add_reader(std::move(options)), false));
  }

 private:
  std::shared_ptr<StreamReceiver> receiver_;
};

StreamProducer::StreamProducer(Input input, StreamOptions options)
    : is_for_viewing_(options.is_for_viewing),
      last_time_(options.starts_after),
      receiver_(std::make_shared<StreamReceiver>(std::move(input), std::move(options))),
      reader_(receiver_->first_reader()),
      status_{.info = std::make_shared<MediaInfo>(MediaInfo{receiver_->input()})} {}

StreamProducer::StreamProducer(std::shared_ptr<StreamReceiver> receiver,
                               std::shared_ptr<StreamReceiver::Reader> reader, bool is_for_viewing)
    : is_for_viewing_(is_for_viewing),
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
    if (needs_more_threads()) {
      goal_ = LiveDecoder::Goal::throughput;
      close_decoder();
    }
    if (std::optional<ProducedFrame> produced = receive_frame()) {
      if (produced->frame.presentation.time <= last_time_) {
        continue;  // an earlier decoder has delivered it
      }
      last_time_ = produced->frame.presentation.time;
      receiver_->release_up_to(*reader_, *last_time_);
      ++delivered_;
      return produced;
    }
    const StreamReceiver::Delivery delivery = receiver_->next(*reader_, status_.live, stop);
    status_.live = delivery.live;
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

std::shared_ptr<FrameProducer> StreamProducer::successor() {
  receiver_->rewind(*reader_);
  return std::shared_ptr<StreamProducer>(new StreamProducer(receiver_, reader_, is_for_viewing_));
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
  const Frame& frame = decoded->frame;
  status_.decoder = decoder_->report();
  if (decoder_->has_met_damage() && !status_.damage.near) {
    status_.damage.near = delivered_;
  }
  if (frame.decode_time && frame.presentation.duration > Duration{}) {
    // One slow frame, such as the first, must not look like a decoder that cannot keep up.
    const double load = in_seconds(*frame.decode_time) / in_seconds(frame.presentation.duration);
    load_ += (std::min(load, 2.0) - load_) / 16;
  }
  return ProducedFrame{std::move(decoded->frame), decoded->arrival};
}

void StreamProducer::take_packet(const StreamReceiver::Delivery& delivery) {
  backlog_ = delivery.backlog;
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

/// Software decoding starts with one frame at a time, which adds no delay. It goes over to a frame
/// for each core if that is too slow, or if a recording has frames waiting anyway.
bool StreamProducer::needs_more_threads() const {
  constexpr double highest_load = 0.8;
  constexpr FrameNumber frames_for_a_snapshot = 8;
  const bool has_work_waiting =
      !is_for_viewing_ && delivered_ > frames_for_a_snapshot && backlog_ >= std::chrono::seconds(1);
  return goal_ == LiveDecoder::Goal::low_delay && decoder_ && !status_.decoder.is_nvdec &&
         (load_ > highest_load || has_work_waiting) && receiver_->can_rewind(*reader_);
}

}  // namespace blitlens
