#include "core/media/io/http_resource.hpp"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <exception>
#include <list>
#include <utility>
#include <vector>

#include "core/base/interrupt_scope.hpp"
#include "core/base/typed_text.hpp"
#include "core/media/io/file_fingerprints.hpp"
#include "core/media/io/url.hpp"

namespace blitlens {
namespace {

/// Any other response may be a stream whose first bytes take long to come.
bool may_be_playlist(const NetworkStream& response) {
  return avio_size(response.io()) > 0 ||
         lower_case(response.property("mime_type")).find("mpegurl") != std::string::npos ||
         response.property("location").find(".m3u8") != std::string::npos;
}

}  // namespace

/// Fetches a remote file in blocks. It keeps the latest blocks, because parsers read little at a
/// time, and idle connections, because a reader usually goes on where it has stopped.
class HttpResource::Blocks : Immovable {
 public:
  static constexpr std::int64_t block_bytes = 1 << 16;
  using Block = std::shared_ptr<const std::vector<std::uint8_t>>;

  explicit Blocks(std::shared_ptr<HttpResource> file) : file_(std::move(file)) {}

  std::int64_t size() const { return file_->size_; }

  /// `offset` is a multiple of `block_bytes`, within the file. Throws if the server fails.
  Block at(std::int64_t offset) {
    Cursor cursor{offset};
    {
      const std::scoped_lock lock(mutex_);
      if (const auto found = std::ranges::find(cache_, offset, &Cached::offset);
          found != cache_.end()) {
        cache_.splice(cache_.begin(), cache_, found);
        return found->block;
      }
      // Reading a few blocks too many is quicker than connecting.
      const auto near = std::ranges::find_if(idle_, [&](const Cursor& idle) {
        return idle.offset <= offset && offset - idle.offset <= 8 * block_bytes;
      });
      if (near != idle_.end()) {
        cursor = std::move(*near);
        idle_.erase(near);
      }
    }
    const auto asked = Clock::now();
    try {
      return fetch(std::move(cursor), offset);
    } catch (const Error&) {
      // Servers close a connection that has been idle, as during a pause.
      if (InterruptScope::is_interrupted() || Clock::now() - asked >= file_->timeouts_.connect) {
        throw;
      }
      return fetch({offset}, offset);
    }
  }

 private:
  struct Cached {
    std::int64_t offset = 0;
    Block block;
  };
  struct Cursor {
    std::int64_t offset = 0;
    std::unique_ptr<NetworkStream> stream;
  };

  Block fetch(Cursor cursor, std::int64_t offset) {
    constexpr std::size_t most_blocks = 512;
    constexpr std::size_t most_idle = 6;
    if (!cursor.stream) {
      cursor.stream = file_->connect_at(cursor.offset);
    }
    Block block;
    while (cursor.offset <= offset) {
      block = read_block(cursor);
      const std::scoped_lock lock(mutex_);
      cache_.push_front({cursor.offset, block});
      cache_.resize(std::min(cache_.size(), most_blocks));
      cursor.offset += block_bytes;
    }
    std::list<Cursor> surplus;  // closed without the lock
    if (const std::scoped_lock lock(mutex_); cursor.offset < size()) {
      idle_.push_front(std::move(cursor));
      if (idle_.size() > most_idle) {
        surplus.splice(surplus.end(), idle_, std::prev(idle_.end()));
      }
    }
    return block;
  }

  Block read_block(Cursor& cursor) const {
    std::vector<std::uint8_t> bytes(std::min(block_bytes, size() - cursor.offset));
    for (std::span left(bytes); !left.empty();) {
      const std::size_t count = cursor.stream->read(left);
      if (count == 0) {
        throw Error("the server has closed the connection before the end of the file");
      }
      left = left.subspan(count);
    }
    return std::make_shared<std::vector<std::uint8_t>>(std::move(bytes));
  }

  std::shared_ptr<HttpResource> file_;
  std::mutex mutex_;  // guards both lists, which have the most recently used first
  std::list<Cached> cache_;
  std::list<Cursor> idle_;
};

/// One reader's view. Its first failure is final, so that it is not taken for damage in the file.
class HttpResource::Bytes final : public FileBytes::Source {
 public:
  explicit Bytes(std::shared_ptr<Blocks> blocks) : blocks_(std::move(blocks)) {}

  std::int64_t size() const override { return blocks_->size(); }

  std::int64_t read(std::int64_t offset, std::span<std::uint8_t> into) override {
    if (offset < 0) {
      errno = EINVAL;
      return -1;
    }
    const std::int64_t count = std::clamp<std::int64_t>(size() - offset, 0, std::ssize(into));
    try {
      check();
      for (std::int64_t done = 0; done < count;) {
        const std::int64_t within = (offset + done) % Blocks::block_bytes;
        const Blocks::Block block = blocks_->at(offset + done - within);
        const std::int64_t part = std::min(count - done, std::ssize(*block) - within);
        std::copy_n(block->begin() + within, part, into.begin() + done);
        done += part;
      }
      return count;
    } catch (const std::exception&) {
      const std::scoped_lock lock(mutex_);
      failure_ = std::current_exception();
    }
    errno = EIO;
    return -1;
  }

  void check() override {
    if (const std::scoped_lock lock(mutex_); failure_) {
      std::rethrow_exception(failure_);
    }
  }

 private:
  std::shared_ptr<Blocks> blocks_;
  std::mutex mutex_;
  std::exception_ptr failure_;
};

std::shared_ptr<HttpResource> HttpResource::of(const Input& input, std::stop_token stop,
                                               NetworkTimeouts timeouts) {
  if (std::shared_ptr<HttpResource> known = input.fingerprints->http(input.path)) {
    return known;
  }
  return input.fingerprints->http(
      input.path, std::make_shared<HttpResource>(url_to_open(input), std::move(stop), timeouts));
}

HttpResource::HttpResource(std::string url, std::stop_token stop, NetworkTimeouts timeouts)
    : url_(std::move(url)),
      timeouts_(timeouts),
      first_(std::make_unique<NetworkStream>(url_, std::move(stop), timeouts)) {
  if (first_->property("mime_type").starts_with("multipart/x-mixed-replace")) {
    kind_ = InputKind::real_time;  // a camera's JPEG pictures, which have no timestamps
  } else if (may_be_playlist(*first_) && is_hls(*first_)) {
    is_playlist_ = true;
  } else if (const std::optional<std::int64_t> size = first_->seekable_size()) {
    kind_ = InputKind::remote_file;
    size_ = *size;
    head_ = first_->peek(std::min<std::int64_t>(size_, 16384));
  }
}

std::unique_ptr<NetworkStream> HttpResource::connect(std::stop_token stop,
                                                     NetworkTimeouts timeouts) {
  if (const std::scoped_lock lock(mutex_); first_) {
    first_->set_limits(std::move(stop), timeouts);
    return std::move(first_);
  }
  return std::make_unique<NetworkStream>(url_, std::move(stop), timeouts);
}

/// Every connection begins with the file's head, which shows whether it is still the same file.
std::unique_ptr<NetworkStream> HttpResource::connect_at(std::int64_t offset) {
  std::unique_ptr<NetworkStream> stream = connect({}, timeouts_);
  // A recording may grow, and have its header filled in at the end.
  const std::int64_t size = stream->seekable_size().value_or(0);
  const std::string_view kept = std::string_view(head_).substr(size > size_ ? head_.size() / 2 : 0);
  if (size < size_ || !stream->peek(head_.size()).ends_with(kept)) {
    throw Error("has changed since it was opened; open it again");
  }
  if (offset > 0) {
    stream->seek(offset);
  }
  return stream;
}

std::shared_ptr<const FileBytes> HttpResource::open() {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<Blocks> blocks = blocks_.lock();
  if (!blocks) {
    blocks_ = blocks = std::make_shared<Blocks>(shared_from_this());
  }
  return std::make_shared<FileBytes>(std::make_unique<Bytes>(std::move(blocks)));
}

bool is_hls(NetworkStream& stream) {
  constexpr std::string_view signature = "#EXTM3U";
  return stream.peek(signature.size()) == signature;
}

Duration stall_timeout_for(const Input& input, Duration asked) {
  // Segments last up to about 10 s, and a reload that just misses one adds half of that.
  constexpr Duration between_segments = std::chrono::seconds(20);
  const bool is_playlist = is_http_url(input.path) && HttpResource::of(input)->is_playlist();
  return is_playlist ? std::min(asked, Duration::max() - between_segments) + between_segments
                     : asked;
}

}  // namespace blitlens
