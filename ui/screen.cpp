#include "ui/screen.hpp"

#include <utility>

#include <QLabel>
#include <QVBoxLayout>
#include <QWindow>

#include "ui/view_tags.hpp"
#include "ui/wipe_handle.hpp"
#include "widgets/overlay.hpp"
#include "widgets/theme.hpp"

namespace blitlens::ui {
Screen::Screen(PlayerLink& link, const Survey& survey, QWidget* parent)
    : ZoomableVideo(link.player(), parent),
      link_(&link),
      survey_(&survey),
      wipe_(new WipeHandle(this)),
      overlay_(new Overlay(this)),
      tags_(new ViewTags(*this)),
      invitation_(new QLabel("Drop a video here, or press Ctrl+O")) {
  setMinimumSize(420, 290);  // the overlay at its smallest
  overlay_->move(Overlay::margin, Overlay::margin);
  theme::make_quiet(*invitation_);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(invitation_, 0, Qt::AlignCenter);
  invitation_->hide();  // until it is clear that no file is on its way

  overlay_timer_.setSingleShot(true);
  overlay_timer_.setInterval(Overlay::interval);
  connect(&overlay_timer_, &QTimer::timeout, this, &Screen::refresh_overlay);
  connect(&link, &PlayerLink::changed, this, &Screen::follow);
  connect(&survey, &Survey::completed, this, &Screen::schedule_overlay);
  connect(this, &Screen::view_changed, this, &Screen::refresh_tools);
  connect(wipe_, &WipeHandle::dragged_to, this, [this](double share) {
    Viewing wiped = viewing();
    wiped.wipe = share;
    set_viewing(wiped);
  });
}

void Screen::show_overlay(bool shown) {
  overlay_->setVisible(shown);
  refresh_overlay();
}

void Screen::show_details(bool shown) {
  shows_details_ = shown;
  refresh_overlay();
}

void Screen::resizeEvent(QResizeEvent* event) {
  ZoomableVideo::resizeEvent(event);
  refresh_tools();
  schedule_overlay();
}

void Screen::follow(const PlaybackStatus& status) {
  if (std::exchange(was_playing_, status.is_playing) != status.is_playing) {
    restart_rate();
  }
  const QWindow* native = window()->windowHandle();
  if (const bool watched = native != nullptr && native->isExposed();
      std::exchange(is_watched_, watched) != watched) {
    link_->post(&Playback::set_watched, watched);
  }
  invitation_->setVisible(!status.frame && !status.is_opening);
  if (std::exchange(histogram_, status.histogram) != status.histogram) {
    refresh_tools();
  }
  if (status.frame != shown()) {
    update();
  }
  schedule_overlay();
}

void Screen::schedule_overlay() {
  if (!overlay_->isHidden() && !overlay_timer_.isActive()) {
    overlay_timer_.start();
  }
}

void Screen::refresh_overlay() {
  const QSize room = size().shrunkBy(QMargins() + Overlay::margin);
  const Player& player = link_->player();
  const Showing showing{draw_figures(), frames_per_second(), skipped_share()};
  overlay_->set_report(
      make_report(player.status(), player.figures(), showing, survey_->diagnosis()),
      shows_details_ ? Overlay::Page::full : Overlay::Page::compact, room);
  if (has_draws_in_flight()) {
    schedule_overlay();
  }
}

void Screen::refresh_tools() {
  wipe_->setVisible(shown() && viewing().comparison == Comparison::wipe);
  wipe_->place_at(viewing().wipe);
  tags_->refresh(histogram_.get());
}

}  // namespace blitlens::ui
