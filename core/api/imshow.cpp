#include "blitlens/imshow.hpp"

#include <algorithm>
#include <deque>
#include <type_traits>
#include <utility>

#include "core/api/caller_image.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/api/post_builder.hpp"
#include "core/source/remote/windows.hpp"

namespace blitlens {
namespace {

/// Opens the window if necessary, and sends the post. The builder has already rejected any invalid
/// image, so a mistake opens no window.
void show_post(std::string_view title, api::PostBuilder& builder) {
  if (title.size() > remote::longest_text) {
    api::reject("a window's title has at most {} bytes, not {}", remote::longest_text,
                title.size());
  }
  remote::Windows::of_this_process().open(title)->send(std::move(builder.post()), builder.queue());
  remote::Windows::flush_at_exit(builder.queue());
}

Clock::time_point deadline_after(std::optional<std::chrono::milliseconds> timeout) {
  // A longer timeout could overflow the clock.
  constexpr std::chrono::milliseconds longest = std::chrono::years(100);
  return timeout ? Clock::now() + std::clamp(*timeout, {}, longest) : never;
}

template <class Event>
std::optional<Event> wait_for_event(std::string_view title,
                                    std::deque<Event> remote::UnreadEvents::* kind,
                                    std::optional<std::chrono::milliseconds> timeout) {
  std::optional<Event> oldest;
  const auto take = [&](remote::UnreadEvents& unread) {
    unread.are_keys_read = unread.are_keys_read || std::is_same_v<Event, KeyPress>;
    if (std::deque<Event>& events = unread.*kind; !events.empty()) {
      oldest = std::move(events.front());
      events.pop_front();
    }
    return oldest.has_value();
  };
  remote::Windows::of_this_process().wait_for_events(title, take, deadline_after(timeout));
  return oldest;
}

}  // namespace

void imshow(std::string_view title, const Surface<cv::Mat>& image, const ShowOptions& options) {
  api::PostBuilder builder(nullptr);
  builder.add(api::picture_of(image, ChannelOrder::bgr), options);
  show_post(title, builder);
}

void imshow(std::string_view title, const Surface<cuda::View>& image, cudaStream_t stream,
            const ShowOptions& options) {
  api::PostBuilder builder(stream);
  builder.add(api::picture_of(image, ChannelOrder::bgr), options);
  show_post(title, builder);
}

void imshow(std::string_view title, const Surface<opencl::View>& image, cl_command_queue queue,
            const ShowOptions& options) {
  api::PostBuilder builder(nullptr, queue);
  builder.add(api::picture_of(image, ChannelOrder::bgr, queue), options);
  show_post(title, builder);
}

void imshow(std::string_view title, const cv::UMat& image, std::optional<ChannelOrder> order,
            const ShowOptions& options) {
  if (api::lacks_device_buffer(image)) {
    imshow(title, Surface<cv::Mat>(image.getMat(cv::ACCESS_READ), order), options);
  } else {
    imshow(title, Surface<opencl::View>(image, order), opencl::opencv_queue(), options);
  }
}

void imshow(std::string_view title, const TensorImage& image, cudaStream_t stream) {
  api::PostBuilder builder(stream);
  builder.add(image);
  show_post(title, builder);
}

void imshow(std::string_view title, std::span<const TensorImage> batch, cudaStream_t stream) {
  if (batch.empty()) {
    api::reject("a batch needs at least one image");
  }
  api::PostBuilder builder(stream);
  builder.post().is_batch = true;
  for (const TensorImage& image : batch) {
    builder.add(image);
  }
  show_post(title, builder);
}

bool is_window_open(std::string_view title) {
  return remote::Windows::of_this_process().is_open(title);
}

bool wait_for_window(std::string_view title, std::optional<std::chrono::milliseconds> timeout) {
  return remote::Windows::of_this_process().wait(title, deadline_after(timeout));
}

bool wait_for_windows(std::optional<std::chrono::milliseconds> timeout) {
  return remote::Windows::of_this_process().wait(std::nullopt, deadline_after(timeout));
}

std::optional<KeyPress> wait_for_key(std::string_view title,
                                     std::optional<std::chrono::milliseconds> timeout) {
  return wait_for_event(title, &remote::UnreadEvents::keys, timeout);
}

std::optional<Click> wait_for_click(std::string_view title,
                                    std::optional<std::chrono::milliseconds> timeout) {
  return wait_for_event(title, &remote::UnreadEvents::clicks, timeout);
}

void close_window(std::string_view title) {
  remote::Windows::of_this_process().close(title);
}

void close_windows() {
  remote::Windows::of_this_process().close(std::nullopt);
}

void flush_windows() {
  remote::Windows::of_this_process().flush();
}

void set_viewer_program(const std::filesystem::path& program) {
  remote::choose_viewer(program);
}

}  // namespace blitlens
