#include "ui/playlist/file_list.hpp"

#include <algorithm>

#include <QTextDocument>

#include "core/media/io/playlist_files.hpp"
#include "core/media/io/url.hpp"
#include "ui/session/input_names.hpp"
#include "ui/widget/text.hpp"
#include "ui/widget/theme.hpp"

namespace blitlens::ui {

void FileList::set_paths(std::vector<Path> paths) {
  beginResetModel();
  paths_ = std::move(paths);
  const auto folder_of = [](const Path& path) {
    return std::string_view(path.native()).substr(0, path.native().rfind('/') + 1);
  };
  has_several_folders_ =
      std::ranges::adjacent_find(paths_, std::not_equal_to(), folder_of) != paths_.end();
  open_row_ = row_of(open_);
  failures_.clear();
  endResetModel();
  emit changed();
}

std::optional<FileList::Path> FileList::beside(const Path& path, int direction) const {
  const auto [first, after] = std::ranges::equal_range(paths_, path, plays_before);
  if (direction > 0) {
    return after != paths_.end() ? std::optional(*after) : std::nullopt;
  }
  return first != paths_.begin() ? std::optional(*std::prev(first)) : std::nullopt;
}

void FileList::mark_open(const Path& path) {
  const std::optional<int> before = open_row_;
  open_ = path;
  open_row_ = row_of(path);
  failures_.erase(path);
  repaint_row(before);
  repaint_row(open_row_);
  emit changed();
}

void FileList::mark_failed(const Path& path, const QString& why) {
  failures_[path] = why;
  repaint_row(row_of(path));
}

QString FileList::position_text() const {
  return open_row_ && rowCount() > 1 ? QString("%1 of %2").arg(*open_row_ + 1).arg(rowCount())
                                     : QString();
}

int FileList::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(paths_.size());
}

QVariant FileList::data(const QModelIndex& index, int role) const {
  const Path& path = path_at(index.row());
  const auto failure = failures_.find(path);
  const bool has_failed = failure != failures_.end();
  switch (role) {
    case Qt::DisplayRole:
      return has_several_folders_ && path != "-" && !is_url(path)
                 ? absolute_name(path).section('/', -2)
                 : title_of(path);
    case Qt::ToolTipRole:
      return Qt::convertFromPlainText(has_failed ? failure->second : absolute_name(path));
    case Qt::ForegroundRole:
      return has_failed ? QVariant(theme::warning) : QVariant();
    case Qt::BackgroundRole:
      return index.row() == open_row_ ? QVariant(theme::accent.darker(260)) : QVariant();
    default:
      return {};
  }
}

std::optional<int> FileList::row_of(const Path& path) const {
  const auto found = std::ranges::lower_bound(paths_, path, plays_before);
  return found != paths_.end() && *found == path
             ? std::optional(static_cast<int>(found - paths_.begin()))
             : std::nullopt;
}

void FileList::repaint_row(std::optional<int> row) {
  if (row) {
    emit dataChanged(index(*row), index(*row));
  }
}

}  // namespace blitlens::ui
