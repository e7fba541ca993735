#include "core/source/live/stream_receiver.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/interrupt_scope.hpp"
#include "core/source/live/frame_producer.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t most_queued_bytes = std::size_t{256} << 20;
constexpr Duration most_queued_for_viewing = 8s;
/// At first the viewer reads further ahead, to get through the backlog that a real-time sender has
/// at the start. Only then does the sender's own pace show. LiveSound keeps more than this time.
constexpr std::size_t most_backlog_bytes = std::size_t{1} << 30;
constexpr Duration longest_backlog = 45s;
/// A recording that is told to finish still has to encode this much.
constexpr Duration most_queued_for_recording = 2s;
/// A viewer whose next packet has waited for this long skips to a later keyframe, if there is one.
constexpr Duration longest_lag = 150ms;
/// As good as for ever, and safe to add to a time.
constexpr Duration endless_wait = std::chrono::years(10);

void shift_times(LivePacket& packet, Duration offset) {
  for (std::optional<Duration>* time : {&packet.source.shift, &packet.mark.time,
                                        &packet.mark.decoding_time, &packet.mark.place.shift}) {
    if (*time) {
      **time += offset;
    }
  }
}

}  // namespace

class StreamReceiver::Reader {
 public:
  explicit Reader(StreamOptions given) : options(std::move(given)) {}

  StreamOptions options;
  PacketQueue packets;
  std::int64_t skipped_before = 0;  ///< by the reader whose queue this one started as
  bool is_open = true;
  std::optional<Clock::time_point> waiting_since;  ///< set while it has no packet to take
  bool is_stalled = false;
  Duration frame_duration{};  ///< of the latest packet taken
  Duration position{};        ///< the time of that packet
  std::optional<Duration> resumes_at;
  std::deque<Duration> delivered;  ///< the times of the latest frames, which can be decoded again

  /// How long it waits for a packet before that is a stall. A slow camera is not stalled.
  Duration patience() const {
    const Duration given = std::min(options.stall_timeout, endless_wait);
    return options.is_for_viewing ? std::max(given, 3 * frame_duration) : given;
  }
};

StreamReceiver::StreamReceiver(Input input, StreamOptions options)
    : input_(std::move(input)),
      options_(std::move(options)),
      first_(std::make_shared<Reader>(options_)),
      is_before_start_(options_.starts_after.has_value()),
      readers_{first_},
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::shared_ptr<StreamReceiver::Reader> StreamReceiver::add_reader(StreamOptions options) {
  const auto reader = std::make_shared<Reader>(std::move(options));
  reader->options.stall_timeout = endless_wait;
  const std::scoped_lock delivery_lock(delivery_mutex_);
  {
    const std::scoped_lock lock(mutex_);
    reader->packets = first_->packets;
    if (!first_->delivered.empty()) {
      reader->packets.release_up_to(first_->delivered.back());
    }
  }
  reader->packets.rewind();
  reader->skipped_before = reader->packets.skipped();
  if (reader->options.on_packet) {
    reader->packets.for_each(reader->options.on_packet);
  }
  const std::scoped_lock lock(mutex_);
  readers_.push_back(reader);
  return reader;
}

void StreamReceiver::close(Reader& reader) {
  if (&reader == first_.get()) {
    thread_.request_stop();
  }
  const std::scoped_lock lock(delivery_mutex_, mutex_);
  if (reader.is_open) {
    reader.is_open = false;
    reader.packets.push(nullptr);
    readers_.remove_if([&](const std::shared_ptr<Reader>& each) { return each.get() == &reader; });
    changed_.notify_all();
  }
}

void StreamReceiver::close_and_wait(Reader& reader) {
  close(reader);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return &reader != first_.get() || connection_ == Connection::ended; });
  reader.packets = {};
}

StreamReceiver::Delivery StreamReceiver::next(Reader& reader, const LiveStatus& known,
                                              const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  PacketQueue& packets = reader.packets;
  Delivery delivery;
  while (!delivery.packet && wait_for_packet(lock, reader, known, stop)) {
    if (reader.options.is_for_viewing) {
      keep_up(reader);
    }
    if (PacketQueue::Packet packet = packets.pop(); !packet || packet->is_video()) {
      if (packet && reader.is_open) {
        reader.waiting_since.reset();
        reader.is_stalled = false;
        reader.frame_duration = std::min<Duration>(packet->mark.duration, 10s);
        reader.position = packet->mark.time.value_or(reader.position);
      }
      delivery.packet = std::move(packet);
      delivery.follows_a_skip = packets.take_skip();
    }
    changed_.notify_all();
  }
  delivery.resumes_at = reader.resumes_at;
  delivery.info = info_;
  delivery.live = status_for(reader);
  if (delivery.packet || !packets.is_empty()) {
    // The end, or a problem, shows only once the frames before it have been delivered.
    const bool is_video = delivery.packet.value_or(nullptr) != nullptr;
    delivery.live.connection = is_video ? Connection::receiving : known.connection;
    delivery.live.problem = is_video ? "" : known.problem;
    delivery.live.has_timed_out = false;
  }
  delivery.ends_early = ends_early_;
  return delivery;
}

/// Skips ahead if the viewer has fallen behind a real-time sender.
void StreamReceiver::keep_up(Reader& viewer) {
  // A decoder that cannot keep up must still get to show something between two skips.
  constexpr Duration shortest_run = 1s;
  const Clock::time_point now = Clock::now();
  if (is_real_time() && viewer.packets.oldest_arrival() < now - longest_lag) {
    viewer.packets.skip_to_latest_key();
  } else if (is_real_time_in_bursts() && viewer.resumes_at < viewer.position - shortest_run) {
    if (const std::optional<Duration> time = detector_.catch_up_time(viewer.position, now)) {
      viewer.packets.skip_to_latest_key(*time);
      viewer.resumes_at = time;
    }
  }
}

/// Returns whether the reader has a packet to take. Notices a stall, which closes a recording.
bool StreamReceiver::wait_for_packet(std::unique_lock<std::mutex>& lock, Reader& reader,
                                     const LiveStatus& known, const std::stop_token& stop) {
  if (reader.packets.is_empty()) {
    const Clock::time_point since = reader.waiting_since.value_or(Clock::now());
    reader.waiting_since = since;
    const Duration patience = reader.is_stalled ? endless_wait : reader.patience();
    const bool has_news = changed_.wait_until(lock, stop, since + patience, [&] {
      const LiveStatus now = status_for(reader);
      return !reader.packets.is_empty() || now.connection != known.connection ||
             now.problem != known.problem;
    });
    if (!has_news && !stop.stop_requested()) {
      reader.is_stalled = true;
      if (!reader.options.is_for_viewing) {
        lock.unlock();
        close(reader);
        lock.lock();
      }
    }
  }
  return !reader.packets.is_empty() && !stop.stop_requested();
}

void StreamReceiver::note_delivered(Reader& reader, Duration time) {
  const std::scoped_lock lock(mutex_);
  // A viewer that shows every frame may lose the latest ones with a device, and go back to them.
  const bool may_go_back = reader.options.is_for_viewing && !is_real_time();
  reader.delivered.push_back(time);
  while (reader.delivered.size() > (may_go_back ? most_frames_delivered_again : 1)) {
    reader.delivered.pop_front();
  }
  reader.packets.release_up_to(reader.delivered.front());
}

FrameNumber StreamReceiver::forget_delivered_from(Reader& reader, Duration time) {
  const std::scoped_lock lock(mutex_);
  return static_cast<FrameNumber>(
      std::erase_if(reader.delivered, [time](Duration each) { return each >= time; }));
}

void StreamReceiver::rewind(Reader& reader) {
  const std::scoped_lock lock(mutex_);
  reader.packets.rewind();
}

void StreamReceiver::run(const std::stop_token& stop) {
  constexpr int most_doublings = 3;
  const InterruptScope scope(stop);
  std::string problem;
  for (int failures = 0; !stop.stop_requested(); ++failures) {
    const Clock::time_point arrival_before = last_arrival_;
    bool is_unreachable = false;
    problem.clear();
    try {
      read_connection(stop);
    } catch (const std::exception& error) {
      problem = error.what();
      is_unreachable = dynamic_cast<const Unreachable*>(&error) != nullptr;
    }
    if (stop.stop_requested() || !options_.is_for_viewing || !(is_unreachable || may_reconnect())) {
      break;
    }
    set_connection(Connection::reconnecting,
                   problem.empty() ? "the sender has closed the stream" : problem);
    failures = last_arrival_ != arrival_before ? 0 : std::min(failures, most_doublings);
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, stop, options_.retry_delay * (1 << failures), [] { return false; });
  }
  set_connection(Connection::ended, stop.stop_requested() ? "" : problem);
}

void StreamReceiver::read_connection(const std::stop_token& stop) {
  LiveOptions timeouts;
  if (!options_.is_for_viewing) {
    timeouts.silence_timeout = endless_wait;  // the reader's own timeout ends a recording
  }
  LiveDemuxer demuxer(input_, stop, timeouts);
  const bool is_reconnection = last_arrival_ != Clock::time_point();
  {
    const std::scoped_lock lock(mutex_);
    // The media time goes on through the break if the sender has gone on too.
    const bool has_gap = is_reconnection && is_real_time();
    offset_ = end_time_ + (has_gap ? Clock::now() - last_arrival_ : Duration{});
    reconnections_ += is_reconnection ? 1 : 0;
    kind_ = demuxer.kind();
    if (!info_ || info_->codec != demuxer.info().codec) {
      info_ = std::make_shared<MediaInfo>(demuxer.info());
    }
    connection_ = Connection::receiving;
    problem_.clear();
  }
  while (std::optional<LivePacket> packet = demuxer.next()) {
    deliver(std::move(*packet), stop);
  }
  const std::scoped_lock lock(mutex_);
  ends_early_ = !stop.stop_requested() && demuxer.ends_early();
}

/// Whether the input has been open, and is of a kind that can be opened again.
bool StreamReceiver::may_reconnect() const {
  const std::scoped_lock lock(mutex_);
  return kind_ && kind_ != InputKind::pipe && kind_ != InputKind::growing_file;
}

void StreamReceiver::deliver(LivePacket packet, const std::stop_token& stop) {
  shift_times(packet, offset_);
  const PacketMark& mark = packet.mark;
  if (packet.is_video()) {
    last_arrival_ = packet.arrival;
    end_time_ =
        std::max(end_time_, mark.time.value_or(end_time_) + std::max<Duration>(mark.duration, 1ms));
    is_before_start_ = is_before_start_ && mark.time <= options_.starts_after;
  }
  const auto shared = std::make_shared<const LivePacket>(std::move(packet));

  std::unique_lock delivery_lock(delivery_mutex_);
  for (const std::shared_ptr<Reader>& reader : readers_) {
    if (reader->options.on_packet && !is_before_start_) {
      reader->options.on_packet(*shared);
    }
  }
  std::unique_lock lock(mutex_);
  if (shared->is_video()) {
    detector_.add(shared->mark.decoding_time.value_or(end_time_), shared->arrival);
  }
  for (const std::shared_ptr<Reader>& reader : readers_) {
    PacketQueue& packets = reader->packets;
    packets.push(shared);
    if (is_before_start_ && shared->is_key()) {
      packets.skip_to_latest_key();
      reader->skipped_before = packets.skipped();
    }
    if (is_full(*reader) && !must_wait_for(*reader)) {
      packets.skip_to_latest_key();
      if (is_full(*reader)) {
        packets.skip_to_coming_key();
      }
    }
  }
  delivery_lock.unlock();
  changed_.notify_all();

  const auto has_room = [this] {
    return std::ranges::none_of(readers_, [this](const std::shared_ptr<Reader>& reader) {
      return is_full(*reader) && must_wait_for(*reader);
    });
  };
  if (!has_room()) {
    detector_.note_wait();
    has_held_sender_ = has_held_sender_ || is_full(*first_);
    changed_.wait(lock, stop, has_room);
  }
}

/// Ends the run of packets, so that the decoders give up their last frames.
void StreamReceiver::set_connection(Connection connection, std::string problem) {
  const std::scoped_lock lock(mutex_);
  if (connection_ == Connection::receiving) {
    for (const std::shared_ptr<Reader>& reader : readers_) {
      reader->packets.push(nullptr);
    }
  }
  connection_ = connection;
  problem_ = std::move(problem);
  changed_.notify_all();
}

bool StreamReceiver::is_real_time() const {
  return kind_ && (blitlens::is_real_time(*kind_) ||
                   (kind_ != InputKind::growing_file && detector_.is_real_time()));
}

bool StreamReceiver::is_real_time_in_bursts() const {
  return !is_real_time() && kind_ != InputKind::growing_file && detector_.is_real_time_in_bursts();
}

bool StreamReceiver::must_wait_for(const Reader& reader) const {
  return reader.options.is_for_viewing ? !is_real_time() && !is_real_time_in_bursts()
                                       : kind_ && !blitlens::is_real_time(*kind_);
}

bool StreamReceiver::is_full(const Reader& reader) const {
  const bool may_have_backlog = is_real_time_in_bursts() || (!has_held_sender_ && !is_real_time() &&
                                                             kind_ != InputKind::growing_file);
  if (reader.options.is_for_viewing && may_have_backlog) {
    return reader.packets.bytes() >= most_backlog_bytes ||
           reader.packets.duration() >= longest_backlog;
  }
  const Duration for_recording = must_wait_for(reader) ? most_queued_for_recording : endless_wait;
  const Duration longest = reader.options.is_for_viewing ? most_queued_for_viewing : for_recording;
  return reader.packets.bytes() >= most_queued_bytes || reader.packets.duration() >= longest;
}

LiveStatus StreamReceiver::status_for(const Reader& reader) const {
  const std::int64_t skipped = reader.packets.skipped() - reader.skipped_before;
  LiveStatus status{.connection = connection_,
                    .problem = problem_,
                    .is_real_time = is_real_time(),
                    .reconnections = reconnections_,
                    .received = skipped,
                    .dropped = skipped};
  const bool is_silent = reader.is_stalled && problem_.empty() && connection_ != Connection::ended;
  if (is_silent && reader.is_open) {
    status.connection = Connection::stalled;
    status.problem = info_ ? "no frames are arriving" : "no video has arrived yet";
  } else if (reader.is_stalled && !reader.options.is_for_viewing) {
    status.connection = Connection::ended;
    status.problem =
        fmt::format("no video has arrived for {:g} s", in_seconds(reader.options.stall_timeout));
    status.has_timed_out = true;
  } else if (!reader.is_open && connection_ != Connection::ended) {
    status.connection = Connection::ended;
    status.problem.clear();
  }
  return status;
}

}  // namespace blitlens
