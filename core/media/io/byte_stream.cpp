#include "core/media/io/byte_stream.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/media/io/file_fingerprints.hpp"
#include "core/media/io/wait_limit.hpp"

namespace blitlens {
namespace {

[[noreturn]] void throw_errno(std::string_view failure) {
  throw Error("{}: {}", failure, std::generic_category().message(errno));
}

// NOLINTBEGIN(cppcoreguidelines-pro-type-vararg): open and fcntl
class PipeStream final : public ByteStream {
 public:
  PipeStream(const std::filesystem::path& name, std::stop_token stop)
      : limit_(std::move(stop)), is_standard_input_(name == "-") {
    if (is_standard_input_ && isatty(STDIN_FILENO) != 0) {
      throw Error("standard input is a terminal, not a video");
    }
    const int descriptor = is_standard_input_
                               ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                               : open(name.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    file_.reset(descriptor >= 0 ? fdopen(descriptor, "rb") : nullptr);
    if (!file_) {
      throw_errno("cannot be opened");
    }
    // By default the two processes take turns after every 64 KiB. A refusal only costs speed.
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
  }

  std::size_t read(std::span<std::uint8_t> into) override {
    pollfd wanted{fileno(file_.get()), POLLIN, 0};
    while (true) {
      limit_.check({});
      // `poll` does not report the end of a FIFO whose writer left before it was opened here.
      if (poll(&wanted, 1, 20) <= 0 && (is_standard_input_ || !has_begun_)) {
        continue;
      }
      if (const ssize_t count = ::read(wanted.fd, into.data(), into.size()); count >= 0) {
        has_begun_ = true;
        return count;
      }
      if (errno != EAGAIN && errno != EINTR) {
        throw_errno("cannot be read");
      }
    }
  }

 private:
  WaitLimit limit_;
  bool is_standard_input_;
  bool has_begun_ = false;
  Owned<std::FILE, std::fclose> file_;
};
// NOLINTEND(cppcoreguidelines-pro-type-vararg)

class GrowingFile final : public ByteStream {
 public:
  GrowingFile(const Input& input, std::stop_token stop, Duration timeout)
      : path_(input.path), limit_(std::move(stop)), timeout_(timeout) {
    for (std::error_code error; file_size(path_, error) == 0 && may_grow();) {
      pause();
    }
    file_ = CheckedFile(path_, *input.fingerprints).bytes();
  }

  std::size_t read(std::span<std::uint8_t> into) override {
    for (bool is_last_try = false;; pause()) {
      const std::int64_t count = file_->read(position_, into);
      if (count < 0) {
        throw_errno("cannot be read");
      }
      if (was_rewritten() || (count == 0 && is_last_try && was_replaced())) {
        throw Error("has changed since it was opened; open it again");
      }
      if (count > 0 || is_last_try) {
        position_ += count;
        const auto tail = into.first(count).last(std::min<std::int64_t>(count, 1024));
        latest_bytes_.assign(tail.begin(), tail.end());
        quiet_since_ = Clock::now();
        return count;
      }
      is_last_try = !may_grow();
    }
  }

 private:
  void pause() const {
    limit_.check({});
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }

  bool may_grow() {
    if (Clock::now() - quiet_since_ < timeout_) {
      return true;
    }
    quiet_since_ = Clock::now();
    return has_writer(path_);
  }

  bool was_rewritten() const {
    constexpr std::int64_t head_bytes = 8192;  // a recorder fills these in when it stops
    const std::int64_t start = position_ - std::ssize(latest_bytes_);
    return file_->size() < position_ ||
           (start >= head_bytes && file_->bytes_at(start, latest_bytes_.size()) != latest_bytes_);
  }

  bool was_replaced() const {
    struct stat named{};
    struct stat held{};
    return stat(path_.c_str(), &named) == 0 && fstat(file_->descriptor(), &held) == 0 &&
           named.st_ino != held.st_ino;
  }

  std::filesystem::path path_;
  WaitLimit limit_;
  Duration timeout_;
  Clock::time_point quiet_since_ = Clock::now();
  std::shared_ptr<const FileBytes> file_;
  std::int64_t position_ = 0;
  std::vector<std::uint8_t> latest_bytes_;  // those just before `position_`
};

/// Calls `matches` for a folder's entries until it returns true. The folder may vanish meanwhile.
bool has_matching_entry(const std::filesystem::path& folder, const auto& matches) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error);
       !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    if (matches(entry->path())) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::unique_ptr<ByteStream> open_pipe(const std::filesystem::path& name, std::stop_token stop) {
  return std::make_unique<PipeStream>(name, std::move(stop));
}

std::unique_ptr<ByteStream> follow_file(const Input& input, std::stop_token stop,
                                        Duration timeout) {
  return std::make_unique<GrowingFile>(input, std::move(stop), timeout);
}

bool has_writer(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path wanted = canonical(file, error);
  // A descriptor's link has the permissions with which the file was opened. Names are compared,
  // because following the links could block on a dead network mount.
  const auto writes_it = [&](const std::filesystem::path& link) {
    struct stat own{};
    std::error_code gone;
    return read_symlink(link, gone) == wanted && lstat(link.c_str(), &own) == 0 &&
           (own.st_mode & S_IWUSR) != 0;
  };
  return !error && has_matching_entry("/proc", [&](const std::filesystem::path& process) {
    const char first = process.filename().native().front();
    return first >= '1' && first <= '9' && has_matching_entry(process / "fd", writes_it);
  });
}

}  // namespace blitlens
