#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include <QStringList>

#include "ui/controls/actions.hpp"
#include "ui/playlist/file_list.hpp"
#include "ui/playlist/folder_lister.hpp"
#include "ui/playlist/opener.hpp"

namespace blitlens::ui {

/// Opens everything that the viewer shows. It keeps the list of files to page through, skips those
/// that fail, and handles the actions for the previous file, the next file and reloading.
class Playlist : public QObject {
  Q_OBJECT

 public:
  using Path = std::filesystem::path;

  Playlist(const Actions& actions, PlayerLink& link, QWidget* window);

  /// Several inputs or a folder become the playlist, and all share the options of `request.input`.
  /// Given a single file, opens it at once and makes its neighbours the playlist. If that file
  /// fails to open, the playlist stays as it is. `more` may hold URLs with their secrets.
  void open(const OpenRequest& request, const std::vector<Path>& more = {});
  /// The same, for files or URLs as the user gave them. Does nothing if there are none.
  void open_all(const std::vector<Path>& typed);
  void open_row(int row);
  /// Switches to another video stream of the open file, at the same time.
  void open_stream(int index);

  /// The pipe, camera, URL or producer that is being opened, which may never answer.
  std::optional<Input> awaited() const { return opener_.is_connecting() ? awaited_ : std::nullopt; }
  /// Whether the input is the title of a request's producer.
  bool is_producer(const Input& input) const { return producer_ && input.path == producer_->path; }
  /// Ends the wait for a pipe, camera or URL. False if there is none.
  bool stop_connecting();

  FileList& files() { return files_; }
  /// The open video's name, with its place once the user has a playlist: "a.mp4 (3 of 20)".
  QString title() const;

 signals:
  /// The user has asked for another video, so the notices about the last one are out of date.
  void opening();
  /// The first video of an `open` is on screen. `chosen` is its folder if the user chose that, and
  /// `replaces_another` says that a different video was on screen before.
  void opened(const blitlens::Input& chosen, bool replaces_another);
  /// The playlist was replaced, by files that the user chose (true) or by one file's neighbours.
  void list_wanted(bool wanted);
  void title_changed();
  void notice(const QString& problem);
  /// A notice of the player's is about to be repeated in other words.
  void notice_withdrawn(const QString& problem);
  /// A passing remark, such as that there is no next file.
  void message(const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Purpose : std::uint8_t {
    one_file,       ///< opened by itself; it replaces the playlist if it works
    first_of_list,  ///< the start of a new playlist
    producer,       ///< another program's pictures, whose path is only a title
    page,
    same_file,  ///< a reload or another stream
  };

  void begin_action();
  void list_chosen(const std::vector<Path>& chosen, const Input& options,
                   const std::function<void(PlaylistFiles)>& done);
  void begin_list(const OpenRequest& request, const std::vector<Path>& chosen, PlaylistFiles found);
  void adopt_neighbours(const Input& input);
  void list_again();
  void reload();

  void on_page_key(int direction);
  void page_if_asked();
  QString name_of(const Input& input) const;
  void try_file(const Path& path);
  void on_opened(const Input& input);
  void on_failed(const Input& input, const QString& why);
  void give_up();
  void sum_up_skipped();

  QAction* reload_;
  FileList files_;
  Opener opener_;
  FolderLister lister_;

  std::vector<Path> chosen_;  // what the user opened; empty if the list holds a file's neighbours
  OpenRequest first_;         // the options for every file, and where the first one starts
  std::map<Path, Input> customised_;  // the files for which the user chose a format or stream
  std::map<Path, Input> urls_;        // those in `chosen_`, with their secrets
  std::optional<Input> shown_;
  std::optional<Input> awaited_;   // the pipe, camera or URL that was last asked for
  std::optional<Input> producer_;  // the name of a request's producer, until a file replaces it
  Path cursor_;                    // paging goes on from this file
  bool has_paged_ = false;         // in this playlist
  QStringList list_problems_;

  Purpose purpose_ = Purpose::one_file;  // of the request that the opener is working on
  int direction_ = 0;                    // in which to go on if it fails; 0 to stay
  int pages_asked_ = 0;                  // presses still to carry out; negative for backwards
  bool is_key_repeating_ = false;
  int exhausted_direction_ = 0;                    // in which only bad files were found
  std::vector<std::pair<Path, QString>> skipped_;  // with their notices, since the last key press
};

}  // namespace blitlens::ui
