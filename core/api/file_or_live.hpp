#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "core/api/misuse.hpp"
#include "core/base/interrupt_scope.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/media/decode/live_reader.hpp"
#include "core/media/io/input_kind.hpp"
#include "core/source/parallel/parallel_reader.hpp"

namespace blitlens::api {

/// The frames of a file, which can be read in any order, or of a live input, which cannot.
class FileOrLive {
 public:
  FileOrLive(const Input& input, const DecoderOptions& decoder, const std::stop_token& stop)
      : stop_(stop) {
    const InterruptScope interruptible(stop);
    if (is_live(with_path_in_errors(input.path, [&] { return kind_of(input); }))) {
      live_ = std::make_unique<LiveReader>(input, decoder, stop);
    } else {
      file_ = std::make_unique<ParallelReader>(input, decoder, ReaderTuning{}, stop);
    }
  }

  bool is_seekable() const { return file_ != nullptr; }
  const MediaInfo& info() const { return file_ ? file_->info() : live_->info(); }
  DecoderReport decoder() const { return file_ ? file_->decoder() : live_->decoder(); }
  Damage damage() const { return file_ ? file_->damage() : live_->damage(); }
  int most_decoders_used() const { return file_ ? file_->most_decoders_used() : 1; }
  std::string parallel_failure() const { return file_ ? file_->parallel_failure() : ""; }

  /// For a live input, `number` must be the latest that was asked for, or the one after it.
  std::optional<Frame> read(FrameNumber number) {
    const InterruptScope interruptible(stop_);
    if (file_) {
      return file_->read(number);
    }
    if (!latest_live_ || latest_number_ != number) {
      latest_live_ = live_->read();
      latest_number_ = number;
    }
    if (stop_.stop_requested()) {
      throw Error("{}: reading was stopped", info().input.path.string());
    }
    return latest_live_;
  }

  // See the ParallelReader functions of the same names. They throw for a live input.
  const FrameIndex& index_for(std::span<const FrameNumber> numbers) {
    const InterruptScope interruptible(stop_);
    return seekable().index_for(numbers);
  }
  const FrameIndex& index() { return index_for({}); }
  void read_each(std::span<const FrameNumber> numbers, const UseFrame& use) {
    const InterruptScope interruptible(stop_);
    seekable().read_each(numbers, use);
  }

 private:
  ParallelReader& seekable() {
    if (!file_) {
      reject("{}: is a live input, which can be read only in order", info().input.path.string());
    }
    return *file_;
  }

  std::stop_token stop_;
  std::unique_ptr<ParallelReader> file_;
  std::unique_ptr<LiveReader> live_;
  std::optional<Frame> latest_live_;  // so that asking for the size does not use up frame 0
  FrameNumber latest_number_ = 0;
};

}  // namespace blitlens::api
