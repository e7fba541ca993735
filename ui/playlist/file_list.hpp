#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include <QAbstractListModel>

namespace blitlens::ui {

/// A playlist's files in order, with marks for the one that is open and for those that failed.
class FileList : public QAbstractListModel {
  Q_OBJECT

 public:
  using Path = std::filesystem::path;

  /// `paths` must be sorted by `plays_before`. Clears the marks of failure.
  void set_paths(std::vector<Path> paths);
  const Path& path_at(int row) const { return paths_.at(row); }
  /// The file after (1) or before (-1) `path`, which need not be in the list.
  std::optional<Path> beside(const Path& path, int direction) const;

  void mark_open(const Path& path);
  void mark_failed(const Path& path, const QString& why);
  /// Empty if the open file is not in the list.
  std::optional<int> open_row() const { return open_row_; }
  /// Such as "3 of 20". Empty unless the list has the open file and others.
  QString position_text() const;

  int rowCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;

 signals:
  /// The files or their marks have changed.
  void changed();

 private:
  std::optional<int> row_of(const Path& path) const;
  void repaint_row(std::optional<int> row);

  std::vector<Path> paths_;
  bool has_several_folders_ = false;
  Path open_;
  std::optional<int> open_row_;
  std::map<Path, QString> failures_;
};

}  // namespace blitlens::ui
