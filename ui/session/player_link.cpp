#include "ui/session/player_link.hpp"

#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

constexpr std::chrono::milliseconds real_time_change_interval(100);

std::optional<std::uint64_t> request_playing_in_real_time(const PlaybackStatus& status) {
  const std::optional<LiveStatus>& live = status.source.live;
  const bool is_steady = status.is_playing && !status.is_opening && live && live->is_real_time &&
                         live->connection == Connection::receiving;
  return is_steady ? std::optional(status.request_id) : std::nullopt;
}

}  // namespace

PlayerLink::PlayerLink() : player_(gl_.factory(), listener()) {
  late_change_.setSingleShot(true);
  late_change_.setInterval(real_time_change_interval * 3 / 2);
  late_change_.callOnTimeout(this, &PlayerLink::announce);
}

Player::Listener PlayerLink::listener() {
  const auto on_gui_thread = [this](const auto& call) {
    QMetaObject::invokeMethod(this, call, Qt::QueuedConnection);
  };
  return {[this] { on_change(); },
          [this, on_gui_thread](const std::string& text) {
            on_gui_thread([this, text] { emit notice(to_qt(text)); });
          },
          [this, on_gui_thread](const OpenRequest& request, const std::string& why) {
            on_gui_thread([this, request, why] { emit open_failed(request, to_qt(why)); });
          }};
}

void PlayerLink::on_change() {
  const bool was_queued = change_is_queued_.exchange(true);
  if (was_queued) {
    return;
  }
  const auto on_gui_thread = [this] {
    change_is_queued_ = false;
    announce();
  };
  QMetaObject::invokeMethod(this, on_gui_thread, Qt::QueuedConnection);
}

void PlayerLink::announce() {
  const PlaybackStatus status = player_.status();
  const std::optional<std::uint64_t> request = request_playing_in_real_time(status);
  if (request && request == real_time_request_ &&
      Clock::now() < changed_at_ + real_time_change_interval) {
    late_change_.start();
    emit frame_changed(status);
    return;
  }
  late_change_.stop();
  real_time_request_ = request;
  changed_at_ = Clock::now();
  emit changed(status);
}

DecoderChoice background_decoder(const PlaybackStatus& status) {
  const bool is_software = status.decoder == DecoderChoice::software || status.has_stuck_kernel;
  return is_software ? DecoderChoice::software : DecoderChoice::automatic;
}

}  // namespace blitlens::ui
