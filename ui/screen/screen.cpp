#include "ui/screen/screen.hpp"

#include <cmath>

#include <QLabel>
#include <QMouseEvent>
#include <QVBoxLayout>
#include <QWindow>

#include "core/image/region.hpp"
#include "ui/screen/selection_frame.hpp"
#include "ui/screen/view_tags.hpp"
#include "ui/screen/wipe_handle.hpp"
#include "ui/session/save.hpp"
#include "ui/widget/navigation.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

class PlayerSource final : public PictureSource {
 public:
  PlayerSource(Player& player, const CapabilityProbe& capability_probe)
      : player_(&player), capability_probe_(&capability_probe) {}

  void show(const Swapchain::Draw& draw) override { player_->show(draw); }

  OverlayReport report(const DrawStatistics& draws) override {
    return make_report(player_->status(), player_->statistics(), draws,
                       capability_probe_->diagnosis());
  }

 private:
  Player* player_;
  const CapabilityProbe* capability_probe_;
};

bool points_beside_picture(const Navigation& navigation) {
  const std::optional<QPointF>& pointer = navigation.pointer();
  return pointer && !navigation.pixel_at(*pointer);
}

}  // namespace

Screen::Screen(PlayerLink& link, const CapabilityProbe& capability_probe, QWidget* parent)
    : VideoWidget(std::make_unique<PlayerSource>(link.player(), capability_probe), parent),
      link_(&link),
      selection_frame_(new SelectionFrame(selection_, navigation(), this)),
      wipe_(new WipeHandle(this)),
      tags_(new ViewTags(*this)),
      hint_(new QLabel("Drop a video here, or press Ctrl+O")) {
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(160, 120);
  wipe_->lower();  // beneath the overlay
  selection_frame_->lower();
  theme::use_secondary_colour(*hint_);
  auto* layout = new QVBoxLayout(this);
  layout->addWidget(hint_, 0, Qt::AlignCenter);
  hint_->hide();  // until it is clear that no file is being opened

  connect(&link, &PlayerLink::changed, this, &Screen::on_status_changed);
  connect(&link, &PlayerLink::frame_changed, this, &Screen::on_status_changed);
  connect(&capability_probe, &CapabilityProbe::completed, this,
          [this] { canvas().schedule_overlay(); });
  connect(this, &Screen::view_changed, this, [this] {
    follow_picture_size();
    follow_placement();
  });
  connect(this, &Screen::frameSwapped, this, [this] {  // the picture may have moved away
    if (points_beside_picture(navigation())) {
      emit pointer_left();
    }
  });
  connect(&selection_, &Selection::changed, this, &Screen::refresh_tools);
  connect(tags_, &ViewTags::crop_clicked, this, &Screen::remove_crop);
  connect(wipe_, &WipeHandle::dragged_to, this, [this](double fraction) {
    ViewSettings wiped = view_settings();
    wiped.wipe = fraction;
    set_view_settings(wiped);
  });
}

const std::optional<FrameMetadata>& Screen::shown() const {
  return canvas().shown();
}

QImage Screen::grab_frame() {
  const ViewSettings& view = view_settings();
  const bool flips_to_original = view.comparison == Comparison::flip && view.shows_original;
  const bool is_original =
      flips_to_original && shown() && (shown()->reference || !shown()->is_paired);
  const Image image = canvas().read_back(is_original);
  std::optional<FrameMetadata> frame = shown();
  if (!frame) {
    return {};
  }
  const Size size = frame->upright_size();
  if (is_original && frame->reference) {
    frame->presentation = frame->reference->presentation;
    frame->source = frame->reference->source;
  }
  QImage whole = to_qimage(image, *frame);
  const std::optional<Rect> part = crop() ? clipped(*crop(), size) : std::nullopt;
  if (!part) {
    return whole;
  }
  // A reference may have another size than the picture in which the crop was made.
  const QTransform scale = QTransform::fromScale(static_cast<double>(whole.width()) / size.width,
                                                 static_cast<double>(whole.height()) / size.height);
  const QRectF area(part->x, part->y, part->size.width, part->size.height);
  return whole.copy(scale.mapRect(area).toAlignedRect() & whole.rect());
}

bool Screen::shows_reference_alone() const {
  const ViewSettings& view = view_settings();
  return view.comparison == Comparison::flip && view.shows_original && shown() &&
         shown()->reference;
}

FrameNumber Screen::grabbed_number() const {
  const FrameMetadata frame = shown().value_or(FrameMetadata{});
  const bool is_reference = frame.reference && shows_reference_alone();
  return (is_reference ? frame.reference->presentation : frame.presentation).number;
}

const ViewSettings& Screen::view_settings() const {
  return canvas().view_settings();
}

void Screen::set_view_settings(const ViewSettings& view_settings) {
  canvas().set_view_settings(view_settings);
}

std::optional<Placement> Screen::placement_at(QPointF position) const {
  return navigation().placement_at(position);
}

QRectF Screen::selection_outline() const {
  return selection_frame_->outline();
}

bool Screen::is_select_tool_on() const {
  return selection_frame_->is_tool_on();
}

void Screen::set_select_tool_on(bool on) {
  selection_frame_->set_tool_on(on);
  refresh_tools();
}

void Screen::crop_to_selection() {
  if (const std::optional<Rect> rect = selection_.rect()) {
    const std::optional<Rect> old = crop();
    selection_.set(std::nullopt);
    set_crop(rect);
    emit crop_edited(old);
  }
}

void Screen::remove_crop() {
  if (const std::optional<Rect> old = crop()) {
    set_crop(std::nullopt);
    selection_.set(old);
    emit crop_edited(old);
  }
}

void Screen::set_crop(const std::optional<Rect>& crop) {
  ViewSettings cropped = view_settings();
  cropped.crop = crop;
  cropped.zoom = {};
  set_view_settings(cropped);
}

void Screen::show_bypass(bool is_bypassed) {
  tags_->set_bypassed(is_bypassed);
  refresh_tools();
}

void Screen::zoom_by_power_of_two(int direction) {
  navigation().zoom_at_pointer([direction](double scale) {
    const double octave = std::log2(scale) + (direction * 0.51);
    return std::exp2(std::round(octave));
  });
}

void Screen::zoom_to_actual_size() {
  navigation().zoom_at_pointer([](double /*scale*/) { return 1.0; });
}

Overlay& Screen::overlay() const {
  return canvas().overlay();
}

void Screen::show_details(bool shown) {
  canvas().overlay().set_page(shown ? Overlay::Page::full : Overlay::Page::strip);
}

bool Screen::is_scale_visible() const {
  return canvas().is_scale_visible();
}

void Screen::reset_display() {
  ViewSettings plain = view_settings();
  plain.display = {};
  set_view_settings(plain);
  set_range_fit(RangeFit::if_needed);
}

void Screen::resizeEvent(QResizeEvent* event) {
  VideoWidget::resizeEvent(event);
  follow_placement();
}

void Screen::mousePressEvent(QMouseEvent* event) {
  if (!selection_frame_->press(*event)) {
    VideoWidget::mousePressEvent(event);
  }
}

void Screen::mouseMoveEvent(QMouseEvent* event) {
  if (selection_frame_->drag_to(event->position())) {
    navigation().move_pointer(event->position());
    return;
  }
  if (event->buttons() == Qt::NoButton) {
    setCursor(selection_frame_->cursor_for(*event));
  }
  VideoWidget::mouseMoveEvent(event);
  if (points_beside_picture(navigation())) {
    emit pointer_left();
  }
}

void Screen::mouseReleaseEvent(QMouseEvent* event) {
  if (!selection_frame_->release(*event)) {
    VideoWidget::mouseReleaseEvent(event);
  }
}

void Screen::leaveEvent(QEvent* event) {
  VideoWidget::leaveEvent(event);
  emit pointer_left();
}

void Screen::on_status_changed(const PlaybackStatus& status) {
  if (status.is_playing != was_playing_) {
    was_playing_ = status.is_playing;
    canvas().set_playing(status.is_playing);
  }
  follow_input(status);
  const QWindow* native = window()->windowHandle();
  if (const bool is_exposed = native != nullptr && native->isExposed(); is_exposed != is_exposed_) {
    is_exposed_ = is_exposed;
    link_->post(&Playback::set_window_visible, is_exposed);
  }
  hint_->setVisible(!status.frame && !status.is_opening);
  const bool has_other_sides = tags_->follow_pair(status);
  if (has_other_sides || status.analyses.histogram != histogram_) {
    histogram_ = status.analyses.histogram;
    refresh_tools();
  }
  if (status.frame != shown()) {
    update();
  }
  canvas().schedule_overlay();
}

/// Another file keeps the display settings if its values are of the same kind, as when depth maps
/// are opened one after another. A fitted range is always fitted again.
void Screen::follow_input(const PlaybackStatus& status) {
  if (!status.frame || !status.source.info) {
    return;
  }
  if (status.source.info->input != input_) {
    input_ = status.source.info->input;
    is_input_new_ = true;
  }
  if (is_input_new_ && last_frame_) {
    if (status.frame->generation == last_frame_->generation) {
      return;  // still the old file's picture
    }
    const auto kind_of = [](const FrameMetadata& frame) {
      return std::pair(frame.source.pixel.layout == Layout::grey, frame.unfiltered.full_scale);
    };
    if (kind_of(*status.frame) == kind_of(*last_frame_)) {
      set_range_fit(range_fit());
    } else {
      reset_display();
    }
  }
  is_input_new_ = false;
  last_frame_ = status.frame;
}

void Screen::follow_picture_size() {
  const std::optional<FrameMetadata>& frame = shown();
  if (!frame) {
    return;
  }
  const Size size = frame->upright_size();
  selection_.set_picture(size);
  if (const std::optional<Rect> old = crop(); old && clipped(*old, size) != old) {
    set_crop(std::nullopt);
    emit notice(to_qt(fmt::format("The crop {} does not fit this {}×{} picture, and was removed",
                                  rect_text(*old), size.width, size.height)));
  }
}

void Screen::follow_placement() {
  refresh_tools();
  selection_frame_->refresh();
  emit placement_changed();
}

void Screen::refresh_tools() {
  wipe_->setVisible(shown() && view_settings().comparison == Comparison::wipe);
  wipe_->place_at(view_settings().wipe);
  tags_->refresh(histogram_.get());
}

}  // namespace blitlens::ui
