#include "ui/session/player_link.hpp"

#include "ui/widget/text.hpp"

namespace blitlens::ui {

PlayerLink::PlayerLink() : player_(gl_.factory(), listener()) {}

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
  const auto announce = [this] {
    change_is_queued_ = false;
    emit changed(player_.status());
  };
  QMetaObject::invokeMethod(this, announce, Qt::QueuedConnection);
}

}  // namespace blitlens::ui
