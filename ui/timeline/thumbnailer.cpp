#include "ui/timeline/thumbnailer.hpp"

#include <cstdlib>
#include <future>

#include <sys/resource.h>

#include "core/base/interrupt_scope.hpp"

namespace blitlens::ui {
namespace {

/// Runs `work` at the lowest priority, which the decoder threads that it starts inherit. A thread
/// cannot raise its priority again, so this takes another: the caller's later work may start
/// OpenCV's shared threads, which must not inherit it.
auto at_lowest_priority(const std::stop_token& stop, const auto& work) {
  const auto lowered = [&] {
    const InterruptScope scope(stop);
    setpriority(PRIO_PROCESS, 0, 19);
    return work();
  };
  return std::async(std::launch::async, lowered).get();
}

}  // namespace

Thumbnailer::Thumbnailer(QObject* parent)
    : QObject(parent), thread_(std::bind_front(&Thumbnailer::run, this)) {}

void Thumbnailer::request(std::optional<Request> request) {
  const std::scoped_lock lock(mutex_);
  if (request != wanted_) {
    wanted_ = std::move(request);
    has_changed_ = true;
    wake_.notify_one();
  }
}

void Thumbnailer::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    const auto idle_at = reader_ ? Clock::now() + std::chrono::seconds(5) : never;
    const bool has_news =
        wake_.wait_until(lock, stop, idle_at, [this] { return has_changed_.load(); });
    const std::optional<Request> request = wanted_;
    has_changed_ = false;
    lock.unlock();

    if (!has_news) {
      reader_.reset();  // a decoder holds many frames
    } else if (!request) {
      delivered_.reset();
    } else if (!stop.stop_requested()) {
      try {
        serve(*request, stop);
      } catch (const std::exception&) {
        // The player reports what is wrong with a file. The preview just goes without a picture.
        reader_.reset();
        emit finished({}, request->video.get());
      }
    }
  }
}

void Thumbnailer::serve(const Request& request, const std::stop_token& stop) {
  if (!reader_ || video_ != request.video) {
    video_ = request.video;
    delivered_.reset();
    reader_.reset();
    reader_ = at_lowest_priority(
        stop, [&] { return std::make_unique<FrameReader>(video_->input, DecoderOptions{}); });
  }
  reader_->use_index(request.index);

  // Decoding up to the frame can take long. A pointer that keeps moving still gets the keyframes.
  constexpr FrameNumber quick_frames = 4;
  const FrameNumber start = reader_->start_for(request.number);
  const FrameNumber distance = request.number - start;
  if (distance > quick_frames &&
      (!delivered_ || std::abs(request.number - *delivered_) > distance + 1)) {
    deliver(request, start, stop, [&] { return stop.stop_requested(); });
  }
  deliver(request, request.number, stop,
          [&] { return stop.stop_requested() || (has_changed_ && distance > quick_frames); });
}

void Thumbnailer::deliver(const Request& request, FrameNumber number, const std::stop_token& stop,
                          const std::function<bool()>& give_up) {
  if (const std::optional<Frame> frame =
          at_lowest_priority(stop, [&] { return reader_->read(number, give_up); })) {
    delivered_ = number;
    emit finished(make_thumbnail(*frame, request.style), request.video.get());
  }
}

}  // namespace blitlens::ui
