#include "ui/playlist/opener.hpp"

#include <algorithm>

#include "core/media/io/image_sequence.hpp"
#include "core/media/io/input_kind.hpp"
#include "ui/playlist/raw_dialog.hpp"
#include "ui/timeline/seeker.hpp"

namespace blitlens::ui {

Opener::Opener(PlayerLink& link, QWidget* window) : link_(&link), window_(window) {
  connect(&link, &PlayerLink::changed, this, &Opener::on_status);
  connect(&link, &PlayerLink::open_failed, this,
          [this](const OpenRequest& request, const QString& why) {
            if (is_pending(request.id)) {
              pending_.reset();
              emit failed(request.input, why);
            }
          });
}

void Opener::open(OpenRequest request, Keep keep) {
  request.id = ++last_id_;
  pending_ = {request.id, keep, request.producer || is_pipe_camera_or_url(request.input.path)};
  if (is_connecting()) {
    emit connecting(request.input);
    post(request, keep);
  } else if (!request.input.raw && is_headerless(request.input.path)) {
    ask_for_raw_format(request, keep);
  } else {
    post(request, keep);
  }
}

void Opener::stop_connecting() {
  pending_.reset();
  link_->post(&Playback::cancel_opening);
  emit cancelled();
}

void Opener::ask_for_raw_format(const OpenRequest& request, Keep keep) {
  Input proposed = request.input;
  if (source_ && source_->input.raw) {  // raw files come in sets of one format
    proposed.raw = source_->input.raw;
    proposed.rate = source_->input.rate;
  }
  auto* dialog = new RawDialog(proposed, window_);
  connect(dialog, &QDialog::finished, this, [this, dialog, request, keep](int result) {
    if (!is_pending(request.id)) {
      return;
    }
    if (result == QDialog::Accepted) {
      OpenRequest described = request;
      described.input = dialog->input();
      post(described, keep);
    } else {
      pending_.reset();
      emit cancelled();
    }
  });
  dialog->open();
}

void Opener::post(const OpenRequest& request, Keep keep) {
  // The state is read on the player's thread, where it includes the keys pressed just before.
  link_->player().post([request, keep](Playback& playback) {
    OpenRequest full = request;
    // A live source has no place to return to, unless it is a file that is being followed.
    const PlaybackStatus status = playback.status();
    const SourceStatus& source = status.source;
    std::error_code absent;
    const bool has_place = !source.live || is_regular_file(source.info->input.path, absent);
    const std::optional<Jumps::Place> place = has_place ? place_of(playback) : std::nullopt;
    if (place && keep != Keep::nothing) {
      full.paused = !place->is_playing;
      full.keeps_loop = keep != Keep::pause;
    }
    const bool keeps_second = status.second && keep != Keep::nothing;
    if (keeps_second) {
      const SecondVideo& second = status.second->video;
      full.second = {second.input.afresh(), keep == Keep::pause ? 0 : second.offset};
    }
    // Paging through several encodes of the second video shows the same frame of each.
    if (place && (keep == Keep::frame || (keep == Keep::pause && keeps_second))) {
      full.frame = place->position;
    } else if (place && keep == Keep::time) {
      full.time = place->time();
    }
    playback.open(std::move(full));
  });
}

void Opener::on_status(const PlaybackStatus& status) {
  const std::optional<Pending> done = is_pending(status.request_id) ? pending_ : std::nullopt;
  if (done && done->keep == Keep::frame) {
    stay_on_the_same_image(status.source.info->input);
  } else if (done && done->keep == Keep::time) {
    link_->post(&Playback::set_loop, std::nullopt);  // its frame numbers mean other times now
  }
  const bool is_another =
      status.source.info && (!source_ || source_->input != status.source.info->input);
  source_ = status.source.info;
  number_ = status.frame ? status.frame->presentation.number : 0;
  if (done) {
    pending_.reset();
    emit opened(source_->input);
  } else if (is_another) {
    emit opened_anyway(source_->input);
  }
}

/// Images that were added to a sequence or removed from it renumber the frames after them.
void Opener::stay_on_the_same_image(const Input& reloaded) {
  const ImageSequence* before = source_ ? listed_sequence_of(source_->input) : nullptr;
  const ImageSequence* now = listed_sequence_of(reloaded);
  if (before == nullptr || now == nullptr || number_ >= std::ssize(before->files)) {
    return;
  }
  const auto found = std::ranges::find(now->files, before->files[number_].native(),
                                       [](const auto& file) -> auto& { return file.native(); });
  if (const FrameNumber number = found - now->files.begin();
      found != now->files.end() && number != number_) {
    link_->post(&Playback::seek, number);
  }
}

}  // namespace blitlens::ui
