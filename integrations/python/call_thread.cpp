#include "integrations/python/call_thread.hpp"

#include <chrono>
#include <exception>
#include <stdexcept>
#include <utility>

#include "integrations/python/gil.hpp"

namespace blitlens::python {

CallThread::CallThread(std::function<void()> at_end)
    : thread_([this, at_end = std::move(at_end)] {
        run_calls();
        at_end();
      }) {}

void CallThread::run_calls() {
  std::unique_lock lock(mutex_);
  while (has_calls_.wait(lock, stop_.get_token(), [this] { return !calls_.empty(); }) &&
         !stop_.stop_requested()) {
    std::packaged_task<void()> call = std::move(calls_.front());
    calls_.pop_front();
    lock.unlock();
    call();
    lock.lock();
  }
  calls_.clear();  // which makes their futures throw
}

void CallThread::run(std::function<void()> call) {
  std::future<void> done;
  {
    const std::scoped_lock lock(mutex_);
    if (stop_.stop_requested()) {
      throw std::runtime_error("reading was stopped");
    }
    done = calls_.emplace_back(std::move(call)).get_future();
  }
  has_calls_.notify_one();
  const auto has_ended = [&] {
    const WithoutGil released;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!has_ended()) {
    if (PyErr_CheckSignals() != 0) {
      const std::exception_ptr raised = std::make_exception_ptr(nb::python_error());
      close();  // the call refers to its caller's variables, so it has to end first
      std::rethrow_exception(raised);
    }
  }
  done.get();
}

void CallThread::close() {
  const WithoutGil released;
  stop_.request_stop();
  std::call_once(joined_, [this] { thread_.join(); });
}

}  // namespace blitlens::python
