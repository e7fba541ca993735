#include "ui/window/key_list.hpp"

#include <QAction>
#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>

#include "core/render/strategy.hpp"
#include "ui/controls/actions.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

/// One column of the list. The keys are read from the actions, so they cannot go out of date.
class KeyColumn : public QGridLayout {
 public:
  KeyColumn() {
    setHorizontalSpacing(12);
    setVerticalSpacing(2);
    setAlignment(Qt::AlignTop);
  }

  void heading(const QString& text) {
    auto* label = new QLabel(text);
    label->setObjectName("heading");
    label->setStyleSheet("font-weight: bold; color: " + theme::accent.name());
    label->setContentsMargins(0, count() == 0 ? 0 : 10, 0, 1);
    addWidget(label, rowCount(), 0, 1, 2);
  }

  void row(const QString& keys, const QString& meaning) {
    auto* key_label = new QLabel(keys);
    key_label->setObjectName("key");
    auto* meaning_label = new QLabel(meaning);
    theme::use_secondary_colour(*meaning_label);
    const int place = rowCount();
    addWidget(key_label, place, 0);
    addWidget(meaning_label, place, 1);
  }

  void row(std::initializer_list<const QAction*> actions, const QString& meaning) {
    QStringList keys;
    for (const QAction* action : actions) {
      keys.append(action->shortcut().toString(QKeySequence::NativeText));
    }
    row(keys.join(" / "), meaning);
  }
};

/// Unlike QScrollArea, asks for enough room to show all of its page.
class WholePage final : public QScrollArea {
 public:
  QSize sizeHint() const override { return widget()->sizeHint(); }
};

KeyColumn* playback_keys(const Actions& a) {
  auto* keys = new KeyColumn;
  keys->heading("Playback");
  keys->row({a.play}, "Play or pause");
  keys->row({a.backward}, "Reverse the direction");
  keys->row({a.slower, a.faster, a.normal_speed}, "Slower, faster, normal");
  keys->row({a.loop_from, a.loop_to, a.loop_all}, "Loop start, end, or all");
  keys->heading("Position");
  keys->row({a.previous, a.next}, "One frame (also , and .)");
  keys->row({a.back_second, a.forward_second}, "1 second");
  keys->row({a.back_ten_seconds, a.forward_ten_seconds}, "10 seconds");
  keys->row({a.previous_keyframe, a.next_keyframe}, "One keyframe");
  keys->row({a.first, a.last}, "First or last frame");
  keys->row({a.go_to}, "Go to a frame or a time");
  keys->heading("Sound");
  keys->row({a.volume_down, a.volume_up}, "Volume");
  keys->row({a.mute}, "Mute");
  keys->row({a.next_track}, "Next track");
  keys->heading("Files");
  keys->row({a.open, a.open_url}, "Open a file or a URL");
  keys->row({a.paste}, "Open what you have copied");
  keys->row({a.previous_file, a.next_file}, "Previous or next file");
  keys->row({a.reload}, "Reload");
  keys->row({a.save_frame, a.copy_frame}, "Save or copy the frame");
  keys->row({a.export_video}, "Export");
  keys->row({a.quit}, "Quit");
  return keys;
}

KeyColumn* picture_keys(const Actions& a) {
  auto* keys = new KeyColumn;
  keys->heading("View");
  keys->row({a.zoom_in, a.zoom_out}, "Zoom in or out");
  keys->row({a.actual_size, a.fit}, "Actual size, or fit");
  keys->row({a.values}, "Pixel values");
  keys->row({a.boxes, a.box_labels}, "Boxes, or their labels");
  keys->row({a.points, a.mask}, "Points, or the mask");
  keys->row({a.next_channel, a.previous_channel}, "Cycle the channel");
  keys->row({a.next_deinterlacing}, "Deinterlace");
  keys->row({a.full_screen}, "Full screen");
  keys->row({a.dismiss}, "Clear, leave or dismiss");
  keys->heading("Display");
  keys->row({a.fit_range, a.full_range}, "Fitted or full range");
  keys->row({a.display_panel}, "Type a range");
  keys->row({a.brighter, a.darker}, "Brighter or darker");
  keys->row({a.next_colormap, a.previous_colormap}, "Cycle the colour map");
  keys->row({a.scale}, "Colour scale");
  keys->row({a.reset_display}, "Reset the display");
  keys->heading("Panels");
  keys->row({a.overlay, a.full_overlay}, "Overlay, or full overlay");
  keys->row({a.timings}, "Timings");
  keys->row({a.inspector}, "Inspector");
  keys->row({a.filters}, "Filters");
  keys->row({a.playlist}, "Playlist");
  keys->row({a.keys}, "This list");
  keys->heading("Strategies");
  keys->row({a.next_strategy, a.previous_strategy}, "Next or previous that works");
  keys->row(QString("0–9, Ctrl+1–%1").arg(strategies().size() - 9), "Choose one; 0 is auto");
  keys->row({a.race}, "Race");
  keys->row({a.overlap}, "Overlap frames");
  return keys;
}

KeyColumn* filter_and_mouse_keys(const Actions& a) {
  auto* keys = new KeyColumn;
  keys->heading("Filters and regions");
  keys->row({a.bypass}, "Bypass the filters");
  keys->row({a.undo, a.redo}, "Undo or redo");
  keys->row({a.new_kernel, a.add_kernel}, "New kernel, or from a file");
  keys->row({a.load_preset}, "Load a preset");
  keys->row({a.save_preset}, "Save a preset");
  keys->row({a.select}, "Select tool");
  keys->row({a.crop}, "Crop, or remove the crop");
  keys->heading("Comparing");
  keys->row({a.compare_with, a.stop_comparing}, "Open or close a second video");
  keys->row({a.next_comparison, a.previous_comparison}, "Cycle the comparison");
  keys->row({a.flip, a.heat_map}, "Flip, or SSIM heat map");
  keys->row({a.swap_videos}, "Swap the videos");
  keys->row({a.lower_offset, a.raise_offset}, "Nudge the offset");
  keys->row({a.find_offset}, "Find the offset");
  keys->row({a.worst_frame}, "Worst frame");
  keys->row({a.next_worst_frame, a.previous_worst_frame}, "Next or previous worst");
  keys->row({a.plot_ssim}, "Plot PSNR or SSIM");
  keys->heading("Mouse");
  keys->row("Point", "Read a pixel");
  keys->row("Wheel", "Zoom at the pointer");
  keys->row("Drag", "Pan");
  keys->row("Shift+drag", "Select a rectangle");
  keys->row("Double click", "Full screen");
  keys->row("Right click", "Menu");
  keys->row("Drop", "Files, a URL, a preset, a kernel");
  keys->row("Shift+drop", "A video to compare with");
  return keys;
}

}  // namespace

QWidget* new_key_list(const Actions& actions) {
  auto* page = new QWidget;
  auto* columns = new QHBoxLayout(page);
  columns->setSpacing(24);
  for (KeyColumn* column :
       {playback_keys(actions), picture_keys(actions), filter_and_mouse_keys(actions)}) {
    columns->addLayout(column);
  }
  auto* scroller = new WholePage;
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setWidgetResizable(true);
  scroller->setWidget(page);
  return scroller;
}

}  // namespace blitlens::ui
