#pragma once

#include <QList>

class QAction;
class QWidget;

namespace blitlens::ui {

/// The viewer's actions, with their labels, icons and shortcuts. The window and its menus connect
/// them to their handlers.
struct Actions {
  /// `window` owns the actions, so their shortcuts work even while its menus are hidden.
  explicit Actions(QWidget& window);

  QList<QAction*> transport() const { return {first, previous, play, next, last}; }

  QAction* play;
  QAction* previous;
  QAction* next;
  QAction* first;
  QAction* last;
  QAction* go_to;
  QAction* backward;
  QAction* slower;
  QAction* faster;
  QAction* normal_speed;
  QAction* loop_from;
  QAction* loop_to;
  QAction* loop_all;
  QAction* zoom_in;
  QAction* zoom_out;
  QAction* actual_size;
  QAction* fit;
  QAction* values;
  QAction* next_channel;
  QAction* previous_channel;
  QAction* next_comparison;
  QAction* next_deinterlacing;
  QAction* automatic_range;
  QAction* fit_range;
  QAction* full_range;
  QAction* display_panel;
  QAction* brighter;
  QAction* darker;
  QAction* next_colormap;
  QAction* previous_colormap;
  QAction* scale;
  QAction* reset_display;
  QAction* inspector;
  QAction* overlay;
  QAction* details;
  QAction* filters;
  QAction* full_screen;
  QAction* dismiss;
  QAction* open;
  QAction* open_sequence;
  QAction* open_folder;
  QAction* open_raw;
  QAction* open_demo;
  QAction* save_frame;
  QAction* copy_frame;
  QAction* export_video;
  QAction* quit;
  QAction* add_kernel;
  QAction* load_preset;
  QAction* save_preset;
  QAction* software_decoding;
  QAction* overlap;
  QAction* race;
  QAction* keys;
  QAction* diagnostics;
  QAction* about;
};

}  // namespace blitlens::ui
