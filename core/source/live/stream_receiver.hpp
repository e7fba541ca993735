#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "core/source/live/live_status.hpp"
#include "core/source/live/packet_queue.hpp"
#include "core/source/live/real_time_detector.hpp"
#include "core/source/live/stream_options.hpp"

namespace blitlens {

/// Reads a live input on a thread of its own, and queues its packets for one or more readers. It
/// owns the connection, so decoders can come and go. The queues are bounded: a sender that can wait
/// is made to, and otherwise a reader that is too far behind skips to a keyframe. Thread-safe.
class StreamReceiver : Immovable {
 public:
  class Reader;

  /// Starts to connect, for a first reader with these options. When that reader is closed, the
  /// input is closed too.
  StreamReceiver(Input input, StreamOptions options);

  const Input& input() const { return input_; }
  const std::shared_ptr<Reader>& first_reader() const { return first_; }
  /// Another reader, which starts at the keyframe that the first is decoding from.
  std::shared_ptr<Reader> add_reader(StreamOptions options);
  /// Gives the reader no more packets than it has. Its `on_packet` is not called after this.
  void close(Reader& reader);
  /// Also waits until the input is closed, if this is the first reader, and frees its packets.
  void close_and_wait(Reader& reader);

  struct Delivery {
    std::optional<PacketQueue::Packet> packet;  ///< a video packet or a break, if there is one
    bool follows_a_skip = false;
    std::optional<Duration> resumes_at;     ///< the frames before this time are too late to show
    std::shared_ptr<const MediaInfo> info;  ///< set by the time of the first packet
    LiveStatus live;
    bool ends_early = false;
  };
  /// Blocks until there is a packet, or the connection's state is no longer as `known` says, or
  /// `stop` is requested.
  Delivery next(Reader& reader, const LiveStatus& known, const std::stop_token& stop);

  /// Says that the frame with this time has been decoded, so that earlier packets can be freed.
  void note_delivered(Reader& reader, Duration time);
  /// Takes that back for the latest few frames, from `time` on, and returns how many they are.
  FrameNumber forget_delivered_from(Reader& reader, Duration time);
  /// See PacketQueue::rewind.
  void rewind(Reader& reader);

 private:
  void run(const std::stop_token& stop);
  void read_connection(const std::stop_token& stop);
  bool may_reconnect() const;
  void deliver(LivePacket packet, const std::stop_token& stop);
  void set_connection(Connection connection, std::string problem);

  // These are called with mutex_ held.
  bool wait_for_packet(std::unique_lock<std::mutex>& lock, Reader& reader, const LiveStatus& known,
                       const std::stop_token& stop);
  void keep_up(Reader& viewer);
  bool is_real_time() const;
  bool is_real_time_in_bursts() const;
  bool must_wait_for(const Reader& reader) const;
  bool is_full(const Reader& reader) const;
  LiveStatus status_for(const Reader& reader) const;

  const Input input_;
  const StreamOptions options_;
  const std::shared_ptr<Reader> first_;

  // Only the receiver's thread uses these.
  Duration offset_{};  // from this connection's media time to the readers'
  Duration end_time_{};
  Clock::time_point last_arrival_;
  bool is_before_start_;

  std::mutex delivery_mutex_;  // held while a packet goes to the readers; locked before mutex_
  mutable std::mutex mutex_;   // guards the fields below, except the thread
  std::condition_variable_any changed_;
  std::list<std::shared_ptr<Reader>> readers_;  // those that are open; changed under both mutexes
  std::optional<InputKind> kind_;
  std::shared_ptr<const MediaInfo> info_;
  RealTimeDetector detector_;
  bool has_held_sender_ = false;  // the first reader's queue has been full
  Connection connection_ = Connection::connecting;
  std::string problem_;
  int reconnections_ = 0;
  bool ends_early_ = false;

  std::jthread thread_;
};

}  // namespace blitlens
