#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "core/media/index/frame_reader.hpp"

namespace blitlens {

/// The readers that work beside a file's first. The driver takes a tenth of a second to open a
/// decoder, and opens one at a time in no fixed order. So they open in the background, without
/// waiting for an index, and are numbered as they become ready: the most urgent work never waits
/// for the last of them. Thread-safe. The destructor waits for those that are still opening.
class ExtraReaders : Immovable {
 public:
  /// `first` is the first reader's options.
  ExtraReaders(Input input, DecoderOptions first);

  /// Starts opening readers until there are `count`.
  void open(int count);
  /// How many are open or opening.
  int count() const;
  /// Blocks until reader `number`, counted from 0, is ready. Null if `stop` is requested first.
  /// Throws if the reader could not be opened.
  FrameReader* wait_for(int number, const std::stop_token& stop);
  /// What the readers have found. Call it only while none is in use.
  Damage damage() const;

 private:
  struct Opened {
    std::unique_ptr<FrameReader> reader;  ///< null after a failure
    std::string failure;
  };

  void open_one(const std::stop_token& stop);

  const Input input_;
  const DecoderOptions first_;

  mutable std::mutex mutex_;  // guards the fields below
  std::condition_variable_any changed_;
  std::vector<Opened> opened_;
  std::vector<std::jthread> openers_;  // last, so that they are joined first
};

}  // namespace blitlens
