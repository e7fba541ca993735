#include "core/media/encode/encoder_thread.hpp"

#include <chrono>
#include <utility>

namespace blitlens {

EncoderThread::EncoderThread(Encoder& encoder, std::function<void(AVPacket&)> deliver,
                             std::function<void()> on_idle)
    : encoder_(&encoder),
      deliver_(std::move(deliver)),
      on_idle_(std::move(on_idle)),
      thread_(std::bind_front(&EncoderThread::run, this)) {}

void EncoderThread::send(ffmpeg::FramePtr frame, std::int64_t time, std::int64_t duration) {
  constexpr std::size_t most_waiting = 4;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return has_ended_ || jobs_.size() < most_waiting; });
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  jobs_.push_back({std::move(frame), time, duration});
  changed_.notify_all();
}

bool EncoderThread::finish(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  jobs_.emplace_back();
  changed_.notify_all();
  changed_.wait(lock, stop, [this] { return has_ended_; });
  if (failure_) {
    std::rethrow_exception(failure_);
  }
  return has_ended_;
}

void EncoderThread::run(const std::stop_token& stop) {
  std::exception_ptr failure;
  try {
    const ffmpeg::PacketPtr packet(ffmpeg::allocated(av_packet_alloc()));
    const auto deliver_packets = [&] {
      while (!stop.stop_requested() && encoder_->receive(*packet)) {
        deliver_(*packet);
      }
    };
    while (std::optional<Job> job = take(stop)) {
      const bool is_last = !job->frame;
      if (is_last) {
        encoder_->end_stream();
      } else {
        encoder_->send(std::move(job->frame), job->time, job->duration);
      }
      deliver_packets();
      if (is_last) {
        break;
      }
      if (on_idle_ && stays_idle(stop)) {
        encoder_->release_held_frames();
        deliver_packets();
        on_idle_();
      }
    }
  } catch (...) {
    failure = std::current_exception();
  }
  const std::scoped_lock lock(mutex_);
  has_ended_ = true;
  failure_ = failure;
  changed_.notify_all();
}

bool EncoderThread::stays_idle(const std::stop_token& stop) {
  constexpr std::chrono::milliseconds quarter_second(250);
  std::unique_lock lock(mutex_);
  return !changed_.wait_for(lock, stop, quarter_second, [this] { return !jobs_.empty(); }) &&
         !stop.stop_requested();
}

std::optional<EncoderThread::Job> EncoderThread::take(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait(lock, stop, [this] { return !jobs_.empty(); }) || stop.stop_requested()) {
    return std::nullopt;
  }
  Job job = std::move(jobs_.front());
  jobs_.pop_front();
  changed_.notify_all();
  return job;
}

}  // namespace blitlens
