#include "core/media/demux/stream_io.hpp"

#include <algorithm>
#include <utility>

namespace blitlens {
namespace {

class BytesInMemory final : public FileBytes::Source {
 public:
  explicit BytesInMemory(std::shared_ptr<const std::vector<std::uint8_t>> bytes)
      : bytes_(std::move(bytes)) {}

  std::int64_t size() const override { return std::ssize(*bytes_); }

  std::int64_t read(std::int64_t offset, std::span<std::uint8_t> into) override {
    if (offset < 0 || offset >= size()) {
      return 0;
    }
    const std::int64_t count = std::min(size() - offset, std::ssize(into));
    std::copy_n(bytes_->begin() + offset, count, into.begin());
    return count;
  }

 private:
  std::shared_ptr<const std::vector<std::uint8_t>> bytes_;
};

}  // namespace

StreamIo::StreamIo(std::unique_ptr<ByteStream> stream)
    : stream_(std::move(stream)), head_(std::make_shared<std::vector<std::uint8_t>>()) {
  const auto read_stream = [](void* opaque, std::uint8_t* bytes, int count) noexcept {
    StreamIo& self = *static_cast<StreamIo*>(opaque);
    try {
      self.check();
      return self.read({bytes, static_cast<std::size_t>(count)});
    } catch (const std::exception&) {
      self.failure_ = std::current_exception();
      return AVERROR_EXIT;
    }
  };
  const auto seek_in_stream = [](void* opaque, std::int64_t offset, int whence) -> std::int64_t {
    StreamIo& self = *static_cast<StreamIo*>(opaque);
    if (whence != SEEK_SET || !self.can_reach(offset)) {
      return AVERROR(ESPIPE);
    }
    self.position_ = offset;
    return offset;
  };
  constexpr int buffer_bytes = 1 << 16;
  auto* buffer = static_cast<std::uint8_t*>(ffmpeg::allocated(av_malloc(buffer_bytes)));
  io_.reset(ffmpeg::allocated(
      avio_alloc_context(buffer, buffer_bytes, 0, this, read_stream, nullptr, seek_in_stream)));
  io_->seekable = 0;
}

std::shared_ptr<const FileBytes> StreamIo::finish_head() {
  keeps_head_ = false;
  return std::make_shared<FileBytes>(std::make_unique<BytesInMemory>(head_));
}

bool StreamIo::can_reach(std::int64_t offset) const {
  return offset == received_ ||
         (offset >= 0 && offset < received_ && std::ssize(*head_) == received_);
}

void StreamIo::pause_between_recordings(bool pauses) {
  tables_ = pauses ? std::optional(ProgramTables()) : std::nullopt;
  scanned_.clear();
  pause_at_.reset();
  io_->eof_reached = 0;
}

bool StreamIo::resume() {
  if (pause_at_ != received_) {
    return false;
  }
  pause_between_recordings(true);
  return true;
}

/// How many of the next bytes come before a pause.
std::size_t StreamIo::length_in_recording(std::span<const std::uint8_t> bytes) {
  constexpr std::int64_t packet_bytes = ProgramTables::packet_bytes;
  if (tables_ && !pause_at_) {
    scanned_.erase(scanned_.begin(),
                   scanned_.end() - std::min(std::ssize(scanned_), packet_bytes - 1));
    const std::int64_t offset = received_ - std::ssize(scanned_);
    scanned_.insert(scanned_.end(), bytes.begin(), bytes.end());
    pause_at_ = tables_->find_next_recording(scanned_, offset);
    while (pause_at_ && *pause_at_ < received_) {
      *pause_at_ += packet_bytes;
    }
  }
  return pause_at_ ? std::min(std::ssize(bytes), *pause_at_ - received_) : std::ssize(bytes);
}

void StreamIo::check() const {
  if (failure_) {
    std::rethrow_exception(failure_);
  }
}

int StreamIo::read(std::span<std::uint8_t> into) {
  const std::int64_t count = position_ < received_ ? BytesInMemory(head_).read(position_, into)
                                                   : static_cast<std::int64_t>(receive(into));
  position_ += count;
  return count > 0 ? static_cast<int>(count) : AVERROR_EOF;
}

std::size_t StreamIo::receive(std::span<std::uint8_t> into) {
  constexpr std::int64_t longest_head = 32 << 20;
  if (has_ended_ || pause_at_ == received_) {
    return 0;
  }
  std::size_t count = std::min(into.size(), held_back_.size());
  std::copy_n(held_back_.begin(), count, into.begin());
  held_back_.erase(held_back_.begin(), held_back_.begin() + static_cast<std::ptrdiff_t>(count));
  count = count > 0 ? count : stream_->read(into);
  has_ended_ = count == 0;
  const std::span bytes = into.first(length_in_recording(into.first(count)));
  const std::span rest = into.first(count).subspan(bytes.size());
  held_back_.insert(held_back_.begin(), rest.begin(), rest.end());
  received_ += std::ssize(bytes);
  if (keeps_head_ && received_ > longest_head) {
    keeps_head_ = false;
    head_ = std::make_shared<std::vector<std::uint8_t>>();
  } else if (keeps_head_) {
    head_->insert(head_->end(), bytes.begin(), bytes.end());
  }
  return bytes.size();
}

std::shared_ptr<const FileBytes> no_bytes() {
  return std::make_shared<FileBytes>(
      std::make_unique<BytesInMemory>(std::make_shared<std::vector<std::uint8_t>>()));
}

}  // namespace blitlens
