#include "core/media/io/wait_limit.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <thread>
#include <utility>

#include "core/base/interrupt_scope.hpp"
#include "core/base/scoped_c_locale.hpp"

namespace blitlens {

void WaitLimit::allow(std::optional<Duration> time) {
  allowed_ = time.value_or(Duration{});
  deadline_ = time && *time < std::chrono::years(1) ? Clock::now() + *time : never;
}

void WaitLimit::allow_closing() {
  is_closing_ = true;
  allow(std::chrono::milliseconds(50));
}

AVIOInterruptCB WaitLimit::callback() {
  return {[](void* limit) { return static_cast<WaitLimit*>(limit)->is_over() ? 1 : 0; }, this};
}

bool WaitLimit::is_stopped() const {
  return !is_closing_ && (stop_.stop_requested() || InterruptScope::is_interrupted());
}

bool WaitLimit::is_over() const {
  return is_abandoned_ || is_stopped() || Clock::now() > deadline_.load();
}

void WaitLimit::check(std::string_view silence) const {
  if (is_stopped()) {
    throw Error("reading was stopped");
  }
  if (is_over()) {
    throw Unreachable("{} for {:g} s", silence, in_seconds(allowed_));
  }
}

void WaitLimit::connect(std::function<int()> connect) {
  std::packaged_task<std::pair<int, std::string>()> task([connect = std::move(connect)] {
    const ScopedCLocale plain_numbers;
    const int status = connect();
    return std::pair(status, ffmpeg::take_logged_error());
  });
  auto outcome = task.get_future();
  const auto ends_within = [&](int milliseconds) {
    return outcome.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::ready;
  };
  std::thread thread(std::move(task));
  while (!ends_within(10) && !is_abandoned_) {
    is_abandoned_ = is_over();
  }
  // FFmpeg polls the callback ten times a second.
  if (ends_within(150)) {
    thread.join();
  } else {
    thread.detach();
  }
  const auto [status, logged] =
      is_abandoned_ ? std::pair(AVERROR_EXIT, std::string()) : outcome.get();
  if (status >= 0) {
    return;
  }
  check("has not answered");
  if (logged.find("certificate") != std::string::npos) {
    throw Error("its TLS certificate is not accepted ({}); SSL_CERT_FILE can name one to trust",
                logged);
  }
  constexpr std::array lasting{AVERROR_HTTP_BAD_REQUEST, AVERROR_HTTP_UNAUTHORIZED,
                               AVERROR_HTTP_FORBIDDEN,   AVERROR_PROTOCOL_NOT_FOUND,
                               AVERROR_INVALIDDATA,      AVERROR(EINVAL),
                               AVERROR(EACCES),          AVERROR(ENOTTY)};
  const std::string message = "cannot be opened: " + describe_failure(status, logged);
  if (std::ranges::count(lasting, status) > 0) {
    throw Error("{}", message);
  }
  throw Unreachable("{}", message);
}

std::string describe_failure(int status, const std::string& logged) {
  const bool is_vague = status == AVERROR(EIO) || status == AVERROR_INVALIDDATA ||
                        status == AVERROR(EINVAL) || status == AVERROR_UNKNOWN || status == -1;
  return is_vague && !logged.empty() ? logged : ffmpeg::describe_status(status);
}

}  // namespace blitlens
