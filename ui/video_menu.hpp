#pragma once

#include "core/pipeline/playback.hpp"
#include "ui/choice_menu.hpp"

namespace blitlens::ui {

/// The Video menu: which of a file's streams to show, and what to take its colours for.
class VideoMenu : public QMenu {
  Q_OBJECT

 public:
  VideoMenu(const ColourOverride& initial, QWidget* parent);

  ColourOverride colour() const;

  /// Lists the streams. What was said of another file's colours is dropped.
  void show_source(const MediaInfo& info);

  /// Ticks the stream that is really open, and greys out what its format has no use for.
  void follow(const PlaybackStatus& status);

 signals:
  void colour_changed();
  void stream_wanted(int index);

 private:
  template <class Tag>
  ChoiceMenu<std::optional<Tag>>* add_override(const QString& title, const auto& tags,
                                               std::optional<Tag> initial);

  ChoiceMenu<int>* streams_;
  ChoiceMenu<std::optional<Matrix>>* matrix_;
  ChoiceMenu<std::optional<Range>>* range_;
  ChoiceMenu<std::optional<Transfer>>* transfer_;
  std::optional<std::filesystem::path> path_;
};

}  // namespace blitlens::ui
