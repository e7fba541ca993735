#include "ui/menus/video_menu.hpp"

#include "ui/widget/text.hpp"

namespace blitlens::ui {

template <class Tag>
ChoiceMenu<std::optional<Tag>>* VideoMenu::add_override(const QString& title, const auto& tags,
                                                        std::optional<Tag> initial) {
  auto* menu =
      new ChoiceMenu<std::optional<Tag>>(title, *this, [this] { emit settings_changed(); });
  menu->add("As Tagged", std::nullopt);
  menu->addSeparator();
  for (const Tag tag : tags) {
    menu->add(to_qt(name(tag)), tag);
  }
  menu->set_value(initial);
  return menu;
}

VideoMenu::VideoMenu(const Actions& actions, const ColourOverride& initial, Deinterlace deinterlace,
                     QWidget* parent)
    : QMenu("V&ideo", parent),
      streams_(new ChoiceMenu<int>("&Stream", *this,
                                   [this] { emit stream_requested(streams_->value()); })),
      deinterlace_(
          new ChoiceMenu<Deinterlace>("&Deinterlace", *this, [this] { emit settings_changed(); })),
      matrix_(add_override("&Matrix", all_matrices, initial.matrix)),
      range_(add_override("&Range", all_ranges, initial.range)),
      transfer_(add_override("&Transfer", all_transfers, initial.transfer)) {
  streams_->setEnabled(false);
  deinterlace_->add("&Off", Deinterlace::off);
  deinterlace_->add("Each &Frame", Deinterlace::frame);
  deinterlace_->add("Each F&ield, at Double the Rate", Deinterlace::field);
  deinterlace_->set_value(deinterlace);
  deinterlace_->addSeparator();
  deinterlace_->addAction(actions.next_deinterlacing);
  connect(actions.next_deinterlacing, &QAction::triggered, this,
          [this] { deinterlace_->cycle(1); });
}

ColourOverride VideoMenu::colour() const {
  return {matrix_->value(), range_->value(), transfer_->value()};
}

void VideoMenu::show_source(const MediaInfo& info) {
  streams_->remove_all();
  for (const StreamInfo& stream : info.streams) {
    streams_->add(to_qt(describe(stream)).replace("&", "&&").simplified(), stream.index);
  }

  const bool is_another_file = path_ && *path_ != info.input.path;
  path_ = info.input.path;
  if (is_another_file) {
    matrix_->set_value({});
    range_->set_value({});
    transfer_->set_value({});
    emit settings_changed();
  }
}

void VideoMenu::update_from(const PlaybackStatus& status) {
  if (!status.frame || status.is_opening) {
    return;
  }
  streams_->setEnabled(!status.source.live);  // a change would open the input again
  streams_->set_value(status.source.info->stream);
  const PixelFormat& format = status.frame->source.pixel;
  matrix_->setEnabled(format.has_chroma());
  range_->setEnabled(!format.is_packed() && !format.is_float);
}

}  // namespace blitlens::ui
