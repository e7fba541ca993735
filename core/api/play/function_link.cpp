#include "core/api/play/function_link.hpp"

#include <utility>

#include "blitlens/cuda_streams.hpp"
#include "core/api/post_builder.hpp"

namespace blitlens::api {

FunctionLink::FunctionLink(std::shared_ptr<remote::Receiver> results, remote::Message request)
    : results_(std::move(results)),
      flags_(request.flags),
      inputs_(std::move(request.descriptor), "") {
  results_->configure({});
  thread_ = std::jthread([this](const std::stop_token& stop) {
    if (const std::optional<Refusal> refusal = refusal_from([&] { read_results(stop); })) {
      fail("The connection to the program has failed: " + refusal->reason);
    }
  });
}

std::optional<Frame> FunctionLink::call(const Frame& input, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  // Two sources exist for a moment when the file is reopened.
  if (!changed_.wait(lock, stop, [this] { return !is_in_call_; }) || !failure_.empty()) {
    return std::nullopt;
  }
  is_in_call_ = true;
  const std::uint64_t request = ++request_;
  result_.reset();
  lock.unlock();

  const std::optional<Refusal> refusal = refusal_from([&] {
    const bool is_on_cuda = input.memory() == Memory::cuda;
    cudaStream_t stream = is_on_cuda ? cuda::pooled_stream() : nullptr;
    PostBuilder builder(stream);
    builder.add(input.picture, {});
    builder.post().images.front().presentation = input.presentation;
    builder.post().request = request;
    inputs_.send(std::move(builder.post()), builder.queue());
    if (is_on_cuda) {
      cuda::Fence(stream).wait();  // the frame's memory may be reused after a stop
    }
  });

  lock.lock();
  changed_.wait(lock, stop, [&] { return refusal || result_ || !failure_.empty(); });
  is_in_call_ = false;
  changed_.notify_all();
  if (refusal) {
    throw Unavailable(*refusal);
  }
  return std::exchange(result_, std::nullopt);
}

std::string FunctionLink::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void FunctionLink::read_results(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (std::optional<remote::Delivery> delivery = results_->next_delivery(stop, never)) {
      delivery->frames.front().function_time = delivery->function_time;
      const std::scoped_lock lock(mutex_);
      if (delivery->request == request_) {
        result_ = std::move(delivery->frames.front());
        changed_.notify_all();
      }
    }
    if (const std::optional<std::string> why = results_->take_failure()) {
      fail("The function has failed:\n" + *why);
    }
    const LiveStatus status = results_->status().live;
    if (status.connection == Connection::stalled) {
      fail("The function's result was lost: " + status.problem);
    } else if (status.connection == Connection::ended) {
      fail("The program has ended.");
      return;
    }
  }
}

/// The first failure is the one that is kept.
void FunctionLink::fail(const std::string& why) {
  {
    const std::scoped_lock lock(mutex_);
    if (failure_.empty()) {
      failure_ = why;
    }
    changed_.notify_all();
  }
  failed_.request_stop();
}

}  // namespace blitlens::api
