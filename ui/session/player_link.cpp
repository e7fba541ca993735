#include "ui/session/player_link.hpp"

#include "ui/widget/text.hpp"

namespace blitlens::ui {

PlayerLink::PlayerLink()
    : player_(gl_.factory(), {[this] { on_change(); },
                              [this](const std::string& text) {
                                QMetaObject::invokeMethod(
                                    this, [this, text] { emit notice(to_qt(text)); },
                                    Qt::QueuedConnection);
                              }}) {}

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
