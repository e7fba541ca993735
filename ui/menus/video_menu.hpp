#pragma once

#include "core/playback/playback.hpp"
#include "ui/controls/actions.hpp"
#include "ui/controls/choice_menu.hpp"

namespace blitlens::ui {

/// The Video menu, which selects the stream to show, deinterlaces it and overrides its colour tags.
class VideoMenu : public QMenu {
  Q_OBJECT

 public:
  VideoMenu(const Actions& actions, const ColourOverride& initial, Deinterlace deinterlace,
            QWidget* parent);

  ColourOverride colour() const;
  Deinterlace deinterlace() const { return deinterlace_->value(); }

  /// Lists the file's streams. Resets the colour overrides if a different file was open before.
  void show_source(const MediaInfo& info);

  /// Checks the stream that is actually open, and disables the overrides that do not apply to its
  /// pixel format.
  void update_from(const PlaybackStatus& status);

 signals:
  void settings_changed();
  void stream_requested(int index);

 private:
  template <class Tag>
  ChoiceMenu<std::optional<Tag>>* add_override(const QString& title, const auto& tags,
                                               std::optional<Tag> initial);

  ChoiceMenu<int>* streams_;
  ChoiceMenu<Deinterlace>* deinterlace_;
  ChoiceMenu<std::optional<Matrix>>* matrix_;
  ChoiceMenu<std::optional<Range>>* range_;
  ChoiceMenu<std::optional<Transfer>>* transfer_;
  std::optional<std::filesystem::path> path_;
};

}  // namespace blitlens::ui
