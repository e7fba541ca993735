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
  QAction* back_second;
  QAction* forward_second;
  QAction* back_ten_seconds;
  QAction* forward_ten_seconds;
  QAction* previous_keyframe;
  QAction* next_keyframe;
  QAction* backward;
  QAction* slower;
  QAction* faster;
  QAction* normal_speed;
  QAction* loop_from;
  QAction* loop_to;
  QAction* loop_all;
  QAction* mute;
  QAction* volume_up;
  QAction* volume_down;
  QAction* next_track;
  QAction* zoom_in;
  QAction* zoom_out;
  QAction* actual_size;
  QAction* fit;
  QAction* values;
  QAction* boxes;
  QAction* box_labels;
  QAction* points;
  QAction* mask;
  QAction* select;
  QAction* crop;
  QAction* next_channel;
  QAction* previous_channel;
  QAction* next_comparison;
  QAction* previous_comparison;
  QAction* flip;
  QAction* heat_map;
  QAction* compare_with;
  QAction* swap_videos;
  QAction* stop_comparing;
  QAction* lower_offset;
  QAction* raise_offset;
  QAction* find_offset;
  QAction* worst_frame;
  QAction* next_worst_frame;
  QAction* previous_worst_frame;
  QAction* plot_ssim;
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
  QAction* full_overlay;
  QAction* timings;
  QAction* playlist;
  QAction* filters;
  QAction* full_screen;
  QAction* dismiss;
  QAction* open;
  QAction* open_url;
  QAction* paste;
  QAction* open_playlist;
  QAction* open_sequence;
  QAction* open_folder;
  QAction* open_raw;
  QAction* open_demo;
  QAction* previous_file;
  QAction* next_file;
  QAction* reload;
  QAction* save_frame;
  QAction* copy_frame;
  QAction* export_video;
  QAction* quit;
  QAction* bypass;
  QAction* undo;
  QAction* redo;
  QAction* new_kernel;
  QAction* add_kernel;
  QAction* load_preset;
  QAction* save_preset;
  QAction* software_decoding;
  QAction* next_strategy;
  QAction* previous_strategy;
  QAction* overlap;
  QAction* race;
  QAction* keys;
  QAction* diagnostics;
  QAction* about;
};

}  // namespace blitlens::ui
