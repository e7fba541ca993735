#include "ui/playlist/playlist.hpp"

#include <algorithm>
#include <span>

#include <QAction>
#include <QKeyEvent>
#include <QWidget>

#include "core/media/io/image_sequence.hpp"
#include "core/media/io/input_kind.hpp"
#include "core/media/io/sequence_names.hpp"
#include "core/media/io/url.hpp"
#include "ui/session/demo_clip.hpp"
#include "ui/session/input_names.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {

Playlist::Playlist(const Actions& actions, PlayerLink& link, QWidget* window)
    : QObject(window), reload_(actions.reload), opener_(link, window) {
  window->installEventFilter(this);
  connect(actions.previous_file, &QAction::triggered, this, [this] { on_page_key(-1); });
  connect(actions.next_file, &QAction::triggered, this, [this] { on_page_key(1); });
  connect(actions.reload, &QAction::triggered, this, &Playlist::reload);
  connect(&opener_, &Opener::opened, this, &Playlist::on_opened);
  connect(&opener_, &Opener::opened_anyway, this, [this](const Input& input) {
    shown_ = input;
    files_.mark_open(input.path);
  });
  connect(&opener_, &Opener::failed, this, &Playlist::on_failed);
  connect(&opener_, &Opener::connecting, this, [this](const Input& input) {
    awaited_ = input;
    if (!shown_) {
      emit title_changed();
    }
  });
  connect(&opener_, &Opener::cancelled, this, [this] { pages_asked_ = 0; });
  connect(&files_, &FileList::changed, this, &Playlist::title_changed);
}

void Playlist::open(const OpenRequest& request, const std::vector<Path>& more) {
  begin_action();
  lister_.cancel();
  const Input& input = request.input;
  if (request.producer) {
    purpose_ = Purpose::producer;
    producer_ = input;
    opener_.open(request, Opener::Keep::nothing);
    return;
  }
  if (std::error_code absent;
      more.empty() && (input.is_sequence || !is_directory(input.path, absent))) {
    purpose_ = Purpose::one_file;
    opener_.open(request, Opener::Keep::nothing);
    return;
  }
  std::vector<Path> chosen;
  const auto choose = [&](const Input& each) {
    chosen.push_back(each.path);
    if (is_url(each.path)) {
      urls_.insert_or_assign(each.path, each);
    }
  };
  choose(input);
  for (const Path& typed : more) {
    Input each = urls_.contains(typed) ? urls_.at(typed) : input;
    each.set_path(typed);
    choose(each);
  }
  list_chosen(chosen, input, std::bind_front(&Playlist::begin_list, this, request, chosen));
}

void Playlist::open_all(const std::vector<Path>& typed) {
  if (!typed.empty()) {
    open({typed.front()}, {typed.begin() + 1, typed.end()});
  }
}

void Playlist::open_row(int row) {
  begin_action();
  purpose_ = Purpose::page;
  try_file(files_.path_at(row));
}

void Playlist::open_stream(int index) {
  if (shown_) {
    Input input = *shown_;
    input.stream = index;
    begin_action();
    purpose_ = Purpose::same_file;
    opener_.open({input}, Opener::Keep::time);
  }
}

bool Playlist::stop_connecting() {
  if (!opener_.is_connecting() || purpose_ == Purpose::producer) {
    return false;
  }
  opener_.stop_connecting();
  if (purpose_ == Purpose::one_file && !shown_ && awaited_) {
    adopt_neighbours(*awaited_);  // so that a reload tries again
  } else if (shown_ && files_.open_row()) {
    cursor_ = shown_->path;
  }
  emit title_changed();
  return true;
}

QString Playlist::name_of(const Input& input) const {
  return is_producer(input) ? path_to_qt(input.path) : title_of(input.path);
}

QString Playlist::title() const {
  if (!shown_) {
    return opener_.is_connecting() && awaited_ ? name_of(*awaited_) : QString();
  }
  const QString place = has_paged_ || !chosen_.empty() ? files_.position_text() : QString();
  return name_of(*shown_) + (place.isEmpty() ? "" : " (" + place + ')');
}

/// A shortcut's action is not told whether its key is repeating, but the window sees the key first.
bool Playlist::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    is_key_repeating_ = static_cast<QKeyEvent*>(event)->isAutoRepeat();
  }
  return false;
}

/// Drops whatever the user asked for before.
void Playlist::begin_action() {
  opener_.forget();
  direction_ = pages_asked_ = exhausted_direction_ = 0;
  skipped_.clear();
  emit opening();
}

/// Lists what the user chose, and after `done` marks the files that are not there.
void Playlist::list_chosen(const std::vector<Path>& chosen, const Input& options,
                           const std::function<void(PlaylistFiles)>& done) {
  const auto missing = std::make_shared<std::map<Path, std::error_code>>();
  const auto list = [chosen, missing, is_sequence = options.is_sequence,
                     is_raw = options.raw.has_value()](const std::stop_token& stop) {
    for (const Path& path : chosen) {
      if (std::error_code error; !stop.stop_requested() && !exists(status(path, error)) &&
                                 !is_sequence_pattern(path.filename().native()) &&
                                 !is_pipe_camera_or_url(path)) {
        missing->emplace(path, error);
      }
    }
    return playlist_of(chosen, is_sequence, is_raw, stop);
  };
  lister_.start(list, [this, done, missing](PlaylistFiles found) {
    done(std::move(found));
    for (const auto& [path, error] : *missing) {
      files_.mark_failed(path, path_to_qt(path) + ": " + to_qt(error.message()));
    }
  });
}

void Playlist::begin_list(const OpenRequest& request, const std::vector<Path>& chosen,
                          PlaylistFiles found) {
  for (const std::string& problem : found.problems) {
    emit notice(to_qt(problem));
  }
  if (chosen.size() == 1 && found.paths == chosen) {  // a folder that plays as one video
    purpose_ = Purpose::one_file;
    opener_.open(request, Opener::Keep::nothing);
    return;
  }
  if (found.paths.empty() && shown_) {
    pages_asked_ = 0;
    return;
  }
  chosen_ = chosen;
  first_ = request;
  customised_.clear();
  list_problems_.clear();
  files_.set_paths(std::move(found.paths));
  emit list_wanted(files_.rowCount() > 1);
  if (files_.rowCount() > 0) {
    purpose_ = Purpose::first_of_list;
    direction_ = 1;
    try_file(files_.path_at(0));
  }
}

void Playlist::adopt_neighbours(const Input& input) {
  chosen_.clear();
  first_ = {};
  first_.input.rate = input.rate;
  customised_ = {{input.path, input}};
  cursor_ = input.path;
  has_paged_ = false;
  files_.set_paths({input.path});
  emit list_wanted(false);
  list_again();
}

void Playlist::list_again() {
  const auto adopt = [this](PlaylistFiles found) {
    list_problems_.clear();
    for (const std::string& problem : found.problems) {
      list_problems_.append(to_qt(problem));
    }
    files_.set_paths(std::move(found.paths));
    page_if_asked();
  };
  const bool is_one_of_a_kind = is_demo_clip(cursor_) || is_pipe_camera_or_url(cursor_) ||
                                (shown_ && listed_sequence_of(*shown_) != nullptr);
  if (!chosen_.empty()) {
    list_chosen(chosen_, first_.input, adopt);
  } else if (!cursor_.empty() && !is_one_of_a_kind) {
    lister_.start(std::bind_front(neighbours_of, cursor_), adopt);
  }
}

void Playlist::reload() {
  if (!chosen_.empty() && !files_.open_row()) {  // none of the files could be opened so far
    const OpenRequest request = first_;
    open(request, {chosen_.begin() + 1, chosen_.end()});
  } else if (shown_) {
    const Input input = shown_->afresh();
    begin_action();
    cursor_ = input.path;
    purpose_ = Purpose::same_file;
    opener_.open({input}, Opener::Keep::frame);
    list_again();
  } else if (customised_.contains(cursor_)) {
    open({customised_.at(cursor_).afresh()});
  }
}

void Playlist::on_page_key(int direction) {
  const bool is_repeat = is_key_repeating_;
  is_key_repeating_ = false;
  if (opener_.is_connecting() && !is_repeat && files_.beside(cursor_, direction)) {
    opener_.stop_connecting();  // a source that does not answer must not block the list
  }
  const bool is_busy = opener_.is_busy() || lister_.is_busy();
  // A held key goes only as fast as the files open, so that paging stops when it is released.
  if (is_repeat && (is_busy || direction == exhausted_direction_)) {
    return;
  }
  if (!is_repeat && !is_busy) {
    skipped_.clear();
  }
  exhausted_direction_ = 0;
  pages_asked_ += direction;
  if (lister_.is_busy() && !opener_.is_busy()) {
    emit message("Listing the folder…");
  }
  page_if_asked();
}

void Playlist::page_if_asked() {
  if (pages_asked_ == 0 || opener_.is_busy() || lister_.is_busy()) {
    return;
  }
  direction_ = pages_asked_ > 0 ? 1 : -1;
  const std::optional<Path> next = files_.beside(cursor_, direction_);
  if (!next) {
    pages_asked_ = 0;
    emit message(direction_ > 0 ? "There is no next file" : "There is no previous file");
    for (const QString& problem : list_problems_) {
      emit notice(problem);
    }
    return;
  }
  pages_asked_ -= direction_;
  emit opening();
  // Repeat the latest notices, or a held key would leave no time to read them.
  for (const auto& [path, text] :
       std::span(skipped_).last(std::min<std::size_t>(skipped_.size(), 3))) {
    emit notice(text);
  }
  purpose_ = Purpose::page;
  try_file(*next);
}

void Playlist::try_file(const Path& path) {
  cursor_ = path;
  const Input& usual = urls_.contains(path) ? urls_.at(path) : first_.input;
  Input input = (customised_.contains(path) ? customised_.at(path) : usual).afresh();
  input.path = path;
  if (purpose_ == Purpose::first_of_list) {
    OpenRequest request = first_;
    request.input = input;
    opener_.open(request, Opener::Keep::nothing);
  } else {
    has_paged_ = true;
    opener_.open({.input = input, .paused = first_.paused}, Opener::Keep::pause);
  }
}

void Playlist::on_opened(const Input& input) {
  const bool replaces_another = shown_ && *shown_ != input;
  shown_ = input;
  reload_->setEnabled(purpose_ != Purpose::producer && input.path != "-");
  if (purpose_ == Purpose::producer) {
    chosen_.clear();
    cursor_.clear();
    files_.set_paths({});
    emit list_wanted(false);
    return;
  }
  producer_.reset();
  cursor_ = input.path;
  if (purpose_ == Purpose::one_file) {
    adopt_neighbours(input);
  } else if (input.raw || input.stream) {
    customised_[input.path] = input;
  }
  files_.mark_open(input.path);
  if (purpose_ == Purpose::one_file || purpose_ == Purpose::first_of_list) {
    emit opened(chosen_.size() == 1 ? first_.input : input, replaces_another);
  }
  sum_up_skipped();
  page_if_asked();
}

void Playlist::on_failed(const Input& input, const QString& why) {
  if (!shown_) {
    emit title_changed();
  }
  if (purpose_ == Purpose::one_file && !shown_) {
    adopt_neighbours(input);  // with nothing else to show, the user can page on from it
  } else if (purpose_ == Purpose::one_file) {
    list_again();  // `open` may have cancelled the listing for the file that stays
  }
  files_.mark_failed(input.path, why);
  if (direction_ == 0) {
    cursor_ = shown_ && files_.open_row() ? shown_->path : cursor_;
    page_if_asked();
    return;
  }
  skipped_.emplace_back(input.path, "Skipped " + why);
  emit notice_withdrawn(why);
  emit notice(skipped_.back().second);
  if (const std::optional<Path> next = files_.beside(input.path, direction_)) {
    try_file(*next);
  } else {
    give_up();
  }
}

/// Ends paging that has found only bad files up to the end of the list.
void Playlist::give_up() {
  sum_up_skipped();
  if (purpose_ == Purpose::page) {
    emit notice(direction_ > 0 ? "No later file can be opened." : "No earlier file can be opened.");
  } else if (files_.rowCount() > 1) {
    emit notice(QString("None of the %1 files can be opened.").arg(files_.rowCount()));
  }
  cursor_ = shown_ && files_.open_row() ? shown_->path : Path();
  exhausted_direction_ = direction_;
  pages_asked_ = pages_asked_ * direction_ > 0 ? 0 : pages_asked_;
  page_if_asked();
}

/// Each bad file has had a notice of its own, but the banner holds only the last few.
void Playlist::sum_up_skipped() {
  constexpr std::size_t most_named = 8;
  if (skipped_.size() < 3) {
    return;
  }
  QStringList names;
  for (std::size_t i = 0; i < std::min(skipped_.size(), most_named); ++i) {
    names.append(title_of(skipped_[i].first));
  }
  emit notice(QString("Skipped %1 files that cannot be opened: ").arg(skipped_.size()) +
              names.join(", ") + (skipped_.size() > most_named ? ", …" : "."));
}

}  // namespace blitlens::ui
