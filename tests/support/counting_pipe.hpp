#pragma once

#include <filesystem>
#include <string>
#include <thread>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/error.hpp"
#include "core/base/ownership.hpp"
#include "core/base/time.hpp"
#include "core/image/frame.hpp"
#include "tests/support/clips.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {

/// The counting clip as a transport stream.
inline std::string counting_stream() {
  return read_file(make_clip("counting.ts", "-i " + quoted(counting_clip()) + " -c copy"));
}

/// The number that a host frame of the counting clip, or of a CountingPipe, encodes.
inline int counted_number(const Frame& frame) {
  return (*std::get<HostPicture>(frame.picture).planes[0].start - 30) / 2;
}

/// A FIFO that the test writes to, without ever blocking.
class CountingPipe : Immovable {
 public:
  explicit CountingPipe(const std::string& name) : path_(scratch_folder() / name) {
    constexpr int capacity = 1 << 18;
    std::filesystem::remove(path_);
    mkfifo(path_.c_str(), 0600);
    descriptor_ = ::open(path_.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
    fcntl(descriptor_, F_SETPIPE_SZ, capacity);
  }
  ~CountingPipe() { ::close(descriptor_); }

  const std::filesystem::path& path() const { return path_; }

  void write(const std::string& bytes) {
    if (::write(descriptor_, bytes.data(), bytes.size()) != std::ssize(bytes)) {
      throw Error("{} does not take {} bytes", path_.string(), bytes.size());
    }
    written_ += static_cast<int>(bytes.size());
  }

  /// Writes Y4M frames of 16x16 at 25 a second, which count like those of the counting clip. The
  /// count starts again at 100.
  void write_frames(int count) {
    if (written_ == 0) {
      write("YUV4MPEG2 W16 H16 F25:1 Ip A1:1 C420jpeg\n");
    }
    for (const int end = frames_ + count; frames_ < end; ++frames_) {
      write("FRAME\n" + std::string(256, static_cast<char>(30 + (2 * (frames_ % 100)))) +
            std::string(128, '\x80'));
    }
  }
  int frames() const { return frames_; }

  int unread_bytes() const {
    int bytes = 0;
    ioctl(descriptor_, FIONREAD, &bytes);
    return bytes;
  }

  /// Ends the stream. Waits until reading has begun, because the data would be lost before that.
  void close() {
    const auto deadline = Clock::now() + std::chrono::minutes(1);
    while (unread_bytes() == written_ && written_ > 0 && Clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    ::close(descriptor_);
    descriptor_ = -1;
  }

 private:
  std::filesystem::path path_;
  int descriptor_ = -1;
  int written_ = 0;
  int frames_ = 0;
};

}  // namespace blitlens::test
