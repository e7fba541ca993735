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
  const std::span bytes = into.first(has_ended_ ? 0 : stream_->read(into));
  has_ended_ = bytes.empty();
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
