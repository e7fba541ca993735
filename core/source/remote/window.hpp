#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <utility>

#include "core/source/remote/sender.hpp"
#include "core/source/remote/viewer_process.hpp"

namespace blitlens::remote {

/// A viewer's process, and the connection to it. Thread-safe.
class Window : Immovable {
 public:
  /// `play` is as for Sender. Throws if the viewer cannot be started.
  explicit Window(std::string_view title, const Message* play = nullptr)
      : Window(title, play, make_socket_pair()) {}

  const std::string& title() const { return title_; }
  Sender& sender() { return sender_; }
  const ViewerProcess& viewer() const { return viewer_; }

  /// Whether the window is known to be open, with no failure to report. Makes no system call.
  bool is_surely_open() const { return !viewer_.has_ended() && !sender_.has_news(); }
  /// Throws, once, if the viewer has failed as it started. `is_connected` is what the sender has
  /// just reported.
  void report_failure(bool is_connected);
  void close();

 private:
  Window(std::string_view title, const Message* play, std::pair<Descriptor, Descriptor> sockets)
      : title_(title), sender_(std::move(sockets.first), title, play), viewer_(sockets.second) {}

  std::string title_;
  Sender sender_;  // comes first, so that its hello is waiting when the viewer starts
  ViewerProcess viewer_;
  std::atomic<bool> is_settled_ = false;  // there is no failure left to report
};

}  // namespace blitlens::remote
