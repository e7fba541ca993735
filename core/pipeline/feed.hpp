#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "core/media/video_reader.hpp"

namespace blitlens {

/// What is known so far about a file that is being played.
struct Source {
  std::shared_ptr<const MediaInfo> info;
  SharedIndex index;  ///< null while it is being built
  DecoderReport decoder;
};

/// Decodes a file ahead into a short queue, round and round, on a thread that never touches GL.
/// A second thread builds the index meanwhile. No call waits for either.
class Feed : Immovable {
 public:
  enum class Indexing : std::uint8_t {
    background,
    none,  ///< for one that is only played, and timed
  };

  /// `on_change` is called on those threads whenever another call would answer differently.
  Feed(std::filesystem::path path, DecoderOptions options, FrameNumber first,
       std::function<void()> on_change, Indexing indexing = Indexing::background);

  /// The next frame taken will be this one, or the last if there are fewer. Interrupts the work
  /// on any earlier seek.
  void seek(FrameNumber number);

  std::optional<Presentation> peek() const;
  std::optional<Frame> take();
  /// Whether frames come faster than real time, so that dropping one gains anything.
  bool can_catch_up() const;

  Source source() const;
  /// Why decoding stopped, once, and only after the frames before that have been taken.
  /// The next seek tries again.
  std::optional<std::string> take_failure();

 private:
  struct Order {
    FrameNumber number = 0;
    std::uint64_t seek_serial = 0;
    bool is_seek = true;  ///< otherwise it merely follows the frame before
  };

  void decode_loop(const std::stop_token& stop, const std::filesystem::path& path,
                   const DecoderOptions& options);
  void fulfil(const Order& order, VideoReader& reader, const std::stop_token& stop);
  void index_file(const std::stop_token& stop, const std::filesystem::path& path);
  void publish(SharedIndex index);

  const std::function<void()> on_change_;

  mutable std::mutex mutex_;  // guards the fields down to the threads
  std::condition_variable_any wake_;
  std::condition_variable_any wake_indexer_;
  std::optional<Order> order_;  // empty when there is nothing to decode until the next seek
  std::uint64_t seek_serial_ = 0;
  std::deque<Frame> queue_;
  double load_ = 0;  // recent decoding time over real time
  Source source_;
  bool index_is_refuted_ = false;
  std::optional<std::string> failure_;

  std::jthread decoder_;
  std::jthread indexer_;
};

}  // namespace blitlens
