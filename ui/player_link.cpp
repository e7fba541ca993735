#include "ui/player_link.hpp"

#include "widgets/text.hpp"

namespace blitlens::ui {

PlayerLink::PlayerLink()
    : player_(gl_.factory(), {[this] { on_change(); },
                              [this](const std::string& text) {
                                QMetaObject::invokeMethod(
                                    this, [this, text] { emit notice(to_qt(text)); },
                                    Qt::QueuedConnection);
                              }}) {}

void PlayerLink::on_change() {
  if (change_is_queued_.exchange(true)) {
    return;
  }
  const auto announce = [this] {
    change_is_queued_ = false;
    emit changed(player_.status());
  };
  QMetaObject::invokeMethod(this, announce, Qt::QueuedConnection);
}

}  // namespace blitlens::ui
