#include "ui/controls/actions.hpp"

#include <QAction>
#include <QWidget>

#include "ui/widget/theme.hpp"

namespace blitlens::ui {
namespace {

QAction* add(QWidget& window, const QString& text, const QString& description,
             const char* icon = nullptr, const QList<QKeySequence>& keys = {}) {
  QAction* action = window.addAction(text);
  action->setObjectName(QString(text).remove('&'));
  action->setStatusTip(description);
  action->setShortcuts(keys);
  if (icon != nullptr) {
    action->setIcon(theme::icon(icon));
    action->setToolTip(
        QString("%1 (%2)").arg(description, keys[0].toString(QKeySequence::NativeText)));
  }
  return action;
}

QAction* checkable(QAction* action) {
  action->setCheckable(true);
  action->setIconVisibleInMenu(false);  // the icon would hide the check mark
  return action;
}

}  // namespace

Actions::Actions(QWidget& window)
    : play(add(window, "&Play", "Play or pause", "play", {Qt::Key_Space})),
      previous(add(window, "P&revious Frame", "Step one frame back", "previous",
                   {Qt::Key_Left, Qt::Key_Comma})),
      next(add(window, "&Next Frame", "Step one frame forward", "next",
               {Qt::Key_Right, Qt::Key_Period})),
      first(add(window, "&First Frame", "Jump to the first frame", "first", {Qt::Key_Home})),
      last(add(window, "&Last Frame", "Jump to the last frame", "last", {Qt::Key_End})),
      go_to(add(window, "&Go to Frame", "Go to a frame number or a time", nullptr, {Qt::Key_G})),
      back_second(
          add(window, "Back &1 Second", "Jump back 1 second", nullptr, {Qt::SHIFT | Qt::Key_Left})),
      forward_second(add(window, "Forward 1 &Second", "Jump forward 1 second", nullptr,
                         {Qt::SHIFT | Qt::Key_Right})),
      back_ten_seconds(
          add(window, "&Back 10 Seconds", "Jump back 10 seconds", nullptr, {Qt::Key_Down})),
      forward_ten_seconds(
          add(window, "&Forward 10 Seconds", "Jump forward 10 seconds", nullptr, {Qt::Key_Up})),
      previous_keyframe(add(window, "&Previous Keyframe", "Jump to the previous keyframe", nullptr,
                            {Qt::CTRL | Qt::Key_Left})),
      next_keyframe(add(window, "Next &Keyframe", "Jump to the next keyframe", nullptr,
                        {Qt::CTRL | Qt::Key_Right})),
      backward(checkable(
          add(window, "Play &Backwards", "Reverse the playback direction", nullptr, {Qt::Key_J}))),
      slower(add(window, "&Slower", "Play slower", nullptr, {Qt::Key_BracketLeft})),
      faster(add(window, "&Faster", "Play faster", nullptr, {Qt::Key_BracketRight})),
      normal_speed(add(window, "&Normal", "Play at normal speed", nullptr, {Qt::Key_Backspace})),
      loop_from(
          add(window, "Loop Fro&m Here", "Start the loop at this frame", nullptr, {Qt::Key_A})),
      loop_to(add(window, "Loop &To Here", "End the loop at this frame", nullptr, {Qt::Key_B})),
      loop_all(add(window, "Loop &All", "Loop the whole video", nullptr, {Qt::Key_L})),
      mute(checkable(
          add(window, "&Mute", "Turn the sound off or on", nullptr, {Qt::CTRL | Qt::Key_M}))),
      volume_up(add(window, "Volume &Up", "Raise the volume", nullptr, {Qt::CTRL | Qt::Key_Up})),
      volume_down(
          add(window, "Volume &Down", "Lower the volume", nullptr, {Qt::CTRL | Qt::Key_Down})),
      next_track(
          add(window, "&Next Track", "Play the next sound track", nullptr, {Qt::CTRL | Qt::Key_T})),
      zoom_in(add(window, "&Zoom In", "Zoom in", nullptr, {Qt::Key_Plus, Qt::Key_Equal})),
      zoom_out(add(window, "Zoom O&ut", "Zoom out", nullptr, {Qt::Key_Minus})),
      actual_size(add(window, "&Actual Size", "Actual size (100%)", nullptr, {Qt::Key_Z})),
      fit(add(window, "Fi&t", "Fit the picture to the window", nullptr, {Qt::Key_X})),
      values(checkable(
          add(window, "Pixel &Values", "Show pixel values when zoomed in", nullptr, {Qt::Key_V}))),
      boxes(checkable(add(window, "&Boxes", "Show or hide a program's boxes", nullptr,
                          {Qt::SHIFT | Qt::Key_B}))),
      box_labels(checkable(add(window, "&Labels", "Show or hide the labels of boxes and points",
                               nullptr, {Qt::SHIFT | Qt::Key_L}))),
      points(checkable(add(window, "&Points", "Show or hide a program's points", nullptr,
                           {Qt::SHIFT | Qt::Key_O}))),
      mask(checkable(
          add(window, "&Mask", "Show or hide a program's mask", nullptr, {Qt::SHIFT | Qt::Key_G}))),
      select(checkable(add(window, "&Select", "Drag a rectangle to measure, filter or crop it",
                           "select", {Qt::Key_Q}))),
      crop(checkable(add(window, "C&rop", "Crop to the selection, or remove the crop", nullptr,
                         {Qt::CTRL | Qt::SHIFT | Qt::Key_X}))),
      next_channel(add(window, "&Next Channel", "Show the next channel", nullptr, {Qt::Key_C})),
      previous_channel(add(window, "&Previous Channel", "Show the previous channel", nullptr,
                           {Qt::SHIFT | Qt::Key_C})),
      next_comparison(add(window, "&Next Comparison",
                          "Compare two videos, or before and after the filters (next mode)",
                          nullptr, {Qt::Key_W})),
      previous_comparison(add(window, "&Previous Comparison", "Use the previous way to compare",
                              nullptr, {Qt::SHIFT | Qt::Key_W})),
      flip(add(window, "Show the Oth&er Side", "Flip between the two pictures", nullptr,
               {Qt::SHIFT | Qt::Key_F, Qt::Key_Backslash})),
      heat_map(add(window, "&Toggle the Heat Map", "Show or hide the SSIM heat map", nullptr,
                   {Qt::SHIFT | Qt::Key_H})),
      compare_with(add(window, "Compare Wi&th…", "Compare this video with another", nullptr,
                       {Qt::CTRL | Qt::Key_D})),
      swap_videos(
          add(window, "Swap &A and B", "Swap the two videos", "swap", {Qt::SHIFT | Qt::Key_S})),
      stop_comparing(add(window, "Stop Comparin&g", "Close the second video", "close",
                         {Qt::CTRL | Qt::SHIFT | Qt::Key_D})),
      lower_offset(add(window, "&Lower the Offset", "Pair this frame with an earlier frame of B",
                       "previous", {Qt::ALT | Qt::Key_Left})),
      raise_offset(add(window, "&Raise the Offset", "Pair this frame with a later frame of B",
                       "next", {Qt::ALT | Qt::Key_Right})),
      find_offset(add(window, "F&ind the Offset", "Find the offset from the pictures again",
                      "reset", {Qt::ALT | Qt::Key_Home})),
      worst_frame(add(window, "&Worst Frame", "Jump to the frame with the lowest score", nullptr,
                      {Qt::SHIFT | Qt::Key_Home})),
      next_worst_frame(add(window, "&Next Worst Frame", "Jump to the next worst frame", nullptr,
                           {Qt::SHIFT | Qt::Key_Down})),
      previous_worst_frame(add(window, "&Previous Worst Frame", "Go back towards the worst frame",
                               nullptr, {Qt::SHIFT | Qt::Key_Up})),
      plot_ssim(checkable(add(window, "Plot &SSIM", "Plot and rank the frames by SSIM or by PSNR",
                              nullptr, {Qt::SHIFT | Qt::Key_P}))),
      next_deinterlacing(add(window, "&Next Mode", "Deinterlace: each frame, each field, or off",
                             nullptr, {Qt::Key_Y})),
      automatic_range(
          checkable(add(window, "Fit Range If &Needed",
                        "Fit the range if single-channel data would look black or blown out"))),
      fit_range(
          add(window, "&Fit Range", "Fit the display range to this picture", nullptr, {Qt::Key_N})),
      full_range(add(window, "F&ull Range", "Show the full range of values", nullptr,
                     {Qt::SHIFT | Qt::Key_N})),
      display_panel(add(window, "&Type a Range…", "Type the range, exposure or colour map",
                        "display", {Qt::Key_T})),
      brighter(add(window, "&Brighter", "Raise the exposure by half a stop", nullptr, {Qt::Key_U})),
      darker(add(window, "&Darker", "Lower the exposure by half a stop", nullptr,
                 {Qt::SHIFT | Qt::Key_U})),
      next_colormap(
          add(window, "&Next Colour Map", "Use the next colour map", nullptr, {Qt::Key_M})),
      previous_colormap(add(window, "&Previous Colour Map", "Use the previous colour map", nullptr,
                            {Qt::SHIFT | Qt::Key_M})),
      scale(
          checkable(add(window, "&Scale", "Show or hide the colour scale", nullptr, {Qt::Key_S}))),
      reset_display(add(window, "&Reset Display", "Reset the range, exposure and colour map",
                        nullptr, {Qt::CTRL | Qt::Key_0})),
      inspector(checkable(
          add(window, "I&nspector", "Show or hide the inspector", "inspector", {Qt::Key_P}))),
      overlay(checkable(
          add(window, "&Overlay", "Show or hide the timing overlay", "overlay", {Qt::Key_I}))),
      full_overlay(
          checkable(add(window, "F&ull Overlay", "Switch between the strip and the full overlay",
                        nullptr, {Qt::SHIFT | Qt::Key_I}))),
      timings(checkable(
          add(window, "Timin&gs", "Show or hide the Timings panel", "timings", {Qt::Key_D}))),
      playlist(checkable(add(window, "&Playlist", "Show or hide the playlist", "playlist",
                             {Qt::CTRL | Qt::Key_L}))),
      filters(checkable(
          add(window, "F&ilters", "Show or hide the Filters panel", "filters", {Qt::Key_E}))),
      full_screen(checkable(
          add(window, "&Full Screen", "Enter or leave full screen", "full-screen", {Qt::Key_F}))),
      dismiss(add(window, "Dismiss", "Clear the selection, leave full screen, or dismiss a message",
                  nullptr, {Qt::Key_Escape})),
      open(add(window, "&Open…", "Open a video", "open", {Qt::CTRL | Qt::Key_O})),
      open_url(add(window, "Open &URL…", "Open a stream, or a file on a server", nullptr,
                   {Qt::CTRL | Qt::Key_U})),
      paste(add(window, "Open from Clip&board", "Open the URL or the files that you have copied",
                nullptr, {Qt::CTRL | Qt::Key_V})),
      open_playlist(add(window, "Open Fol&der…", "Open the files in a folder as a playlist")),
      open_sequence(add(window, "Open &Image Sequence…",
                        "Open an image sequence by choosing any of its images")),
      open_folder(add(window, "Open &Folder of Images…", "Open the images in a folder as a video")),
      open_raw(add(window, "Open Ra&w Frames…", "Open a headerless file of raw frames")),
      open_demo(add(window, "Open De&mo Clip", "Open the built-in demo clip")),
      previous_file(
          add(window, "&Previous File", "Open the previous file", nullptr, {Qt::Key_PageUp})),
      next_file(add(window, "&Next File", "Open the next file", nullptr, {Qt::Key_PageDown})),
      reload(add(window, "Re&load", "Open the file again", nullptr, {Qt::Key_F5})),
      save_frame(add(window, "&Save Frame…", "Save the frame as PNG or JPEG", nullptr,
                     {Qt::CTRL | Qt::Key_S})),
      copy_frame(add(window, "&Copy Frame", "Copy the frame to the clipboard", nullptr,
                     {Qt::CTRL | Qt::Key_C})),
      export_video(
          add(window, "&Export…", "Export the filtered video", nullptr, {Qt::CTRL | Qt::Key_E})),
      quit(add(window, "&Quit", "Quit", nullptr, {Qt::CTRL | Qt::Key_Q})),
      bypass(checkable(add(window, "B&ypass Filters", "Bypass all filters, or apply them again",
                           nullptr, {Qt::Key_H}))),
      undo(add(window, "&Undo", "Undo the last change to the filters or the crop", nullptr,
               {Qt::CTRL | Qt::Key_Z})),
      redo(add(window, "&Redo", "Redo the change to the filters or the crop", nullptr,
               {Qt::CTRL | Qt::SHIFT | Qt::Key_Z})),
      new_kernel(add(window, "&New Kernel…", "Start a kernel from a working template", nullptr,
                     {Qt::CTRL | Qt::Key_N})),
      add_kernel(add(window, "&Kernel from a File…", "Add your own CUDA or OpenCL kernel", nullptr,
                     {Qt::CTRL | Qt::Key_K})),
      load_preset(add(window, "&Load Preset…", "Replace the filters with a preset", "open",
                      {Qt::CTRL | Qt::SHIFT | Qt::Key_O})),
      save_preset(add(window, "&Save Preset…", "Save the filters as a preset", "save",
                      {Qt::CTRL | Qt::SHIFT | Qt::Key_S})),
      software_decoding(checkable(
          add(window, "Decode in &Software", "Decode on the CPU even if NVDEC is available"))),
      next_strategy(add(window, "&Next Strategy", "Use the next strategy that works here", nullptr,
                        {Qt::Key_K})),
      previous_strategy(add(window, "&Previous Strategy",
                            "Use the previous strategy that works here", nullptr,
                            {Qt::SHIFT | Qt::Key_K})),
      overlap(checkable(add(window, "&Overlap Frames", "Overlap the work on consecutive frames",
                            nullptr, {Qt::Key_O}))),
      race(add(window, "&Race…", "Benchmark the strategies on this video", "race", {Qt::Key_R})),
      keys(add(window, "&Keys", "List the keys, and what the mouse does", nullptr,
               {Qt::Key_Question})),
      diagnostics(add(window, "&Diagnostics",
                      "Show which strategies work on this machine, and how to fix the rest")),
      about(add(window, "&About Blitlens", "Show the version and licence")) {}

}  // namespace blitlens::ui
