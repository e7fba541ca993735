#include "ui/compare/comparer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <QAction>
#include <QWidget>

#include "core/media/io/input_kind.hpp"
#include "ui/playlist/playlist.hpp"
#include "ui/playlist/raw_dialog.hpp"

namespace blitlens::ui {
namespace {

/// A reload gives an input new fingerprints, and a change of decoder does not.
bool is_same_opening(const Input& one, const Input& other) {
  return one == other && one.fingerprints == other.fingerprints;
}

}  // namespace

Comparer::Comparer(const Actions& actions, PlayerLink& link, Playlist& playlist, QWidget* window)
    : actions_(&actions), link_(&link), playlist_(&playlist), window_(window) {
  poll_timer_.setInterval(std::chrono::milliseconds(200));
  poll_timer_.callOnTimeout(this, &Comparer::poll);
  connect(&link, &PlayerLink::changed, this, &Comparer::follow);
  connect(&playlist, &Playlist::opening, this, [this] {
    awaited_b_.reset();
    is_swapping_ = false;
  });
  connect(&playlist, &Playlist::opened, this, [this] {
    if (const auto b = std::exchange(awaited_b_, std::nullopt)) {
      compare_with(*b);
    }
  });
  connect_actions();
  enable_actions();
}

void Comparer::connect_actions() {
  const Actions& a = *actions_;
  const auto on = [this](QAction* action, const auto& handler) {
    connect(action, &QAction::triggered, this, handler);
  };
  on(a.swap_videos, [this] { swap_videos(); });
  on(a.stop_comparing, [this] { link_->post(&Playback::compare_with, std::nullopt); });
  on(a.lower_offset, [this] { choose_offset(offset_ - 1); });
  on(a.raise_offset, [this] { choose_offset(offset_ + 1); });
  on(a.find_offset, [this] { choose_offset(std::nullopt); });
  on(a.worst_frame, [this] { step_through_worst(0); });
  on(a.next_worst_frame, [this] { step_through_worst(1); });
  on(a.previous_worst_frame, [this] { step_through_worst(-1); });
  on(a.plot_ssim, [this] {
    visited_.reset();
    emit measured();
  });
}

void Comparer::enable_actions() {
  const Actions& a = *actions_;
  for (QAction* action :
       {a.swap_videos, a.stop_comparing, a.lower_offset, a.raise_offset, a.find_offset,
        a.worst_frame, a.next_worst_frame, a.previous_worst_frame, a.plot_ssim}) {
    action->setEnabled(is_comparing());
  }
}

void Comparer::compare_with(const std::filesystem::path& b) {
  const auto use = [this](const Input& input) {
    presumed_.reset();
    link_->post(&Playback::compare_with, SecondVideo{input});
  };
  Input input(b);
  if (is_pipe_camera_or_url(input.path) || !is_headerless(input.path)) {
    std::error_code absent;
    input.is_sequence = is_directory(input.path, absent);
    use(input);
    return;
  }
  if (const auto a = link_->player().status().source.info; a && a->input.raw) {
    input.raw = a->input.raw;
    input.rate = a->input.rate;
  }
  auto* dialog = new RawDialog(input, window_);
  connect(dialog, &QDialog::accepted, this, [dialog, use] { use(dialog->input()); });
  dialog->open();
}

void Comparer::open_pair(const std::filesystem::path& a, const std::filesystem::path& b) {
  playlist_->open({a});
  awaited_b_ = b;
}

void Comparer::presume_offset(const Input& b, FrameNumber offset) {
  presumed_ = SecondVideo{b, offset};
}

void Comparer::choose_offset(std::optional<FrameNumber> offset) {
  if (!job_ || offset == chosen_offset_) {
    return;
  }
  chosen_offset_ = offset;
  use_offset(offset.value_or(offset_));
  scores_.clear();
  visited_.reset();
  job_->set_offset(offset);
  poll_timer_.start();
  poll();
}

void Comparer::set_colour(const ColourOverride& colour) {
  if (colour != colour_) {
    colour_ = colour;
    restart_job();
  }
}

void Comparer::pause_for(QObject& other_work) {
  ++pauses_;
  set_pace();
  connect(&other_work, &QObject::destroyed, this, [this] {
    --pauses_;
    set_pace();
  });
}

void Comparer::go_to(FrameNumber number) {
  link_->player().post([number](Playback& playback) {
    playback.set_playing(false);
    playback.seek(number);
  });
}

Metric Comparer::metric() const {
  return actions_->plot_ssim->isChecked() ? Metric::ssim : Metric::psnr;
}

void Comparer::follow(const PlaybackStatus& status) {
  actions_->compare_with->setEnabled(status.frame.has_value());
  if (status.is_playing != is_playing_) {
    is_playing_ = status.is_playing;
    set_pace();
  }
  if (!status.second && pair_) {
    pair_.reset();
    restart_job();
    enable_actions();
  } else if (status.second && status.second->source.info && status.source.info) {
    const Input& a = status.source.info->input;
    const Input& b = status.second->video.input;
    if (!pair_ || !is_same_opening(a, pair_->a) || !is_same_opening(b, pair_->b)) {
      begin_pair({a, b}, status.second->video.offset);
    }
  }
}

/// An offset that the user chose outlasts a reload and a swap.
void Comparer::begin_pair(const Pair& pair, FrameNumber player_offset) {
  const bool is_swap = is_swapping_ && pair_ && pair.a == pair_->b && pair.b == pair_->a;
  const bool is_reload = pair_ && pair.a == pair_->a && pair.b == pair_->b;
  if (is_swap) {
    chosen_offset_ = chosen_offset_ ? std::optional(-*chosen_offset_) : std::nullopt;
  } else if (!is_reload) {
    const bool is_presumed = presumed_ && presumed_->input == pair.b;
    chosen_offset_ = is_presumed ? std::optional(presumed_->offset) : std::nullopt;
  }
  pair_ = pair;
  use_offset(chosen_offset_.value_or(player_offset));
  restart_job();
  enable_actions();
  if (is_swap) {
    emit swapped();
  }
}

void Comparer::swap_videos() {
  const PlaybackStatus status = link_->player().status();
  if (!pair_ || !status.frame || !status.second) {
    return;
  }
  // A frame with no partner gives way to the nearest frame of B.
  FrameNumber number = std::max<FrameNumber>(status.frame->presentation.number + offset_, 0);
  if (const std::optional<ReferenceMetadata>& partner = status.frame->reference) {
    number = partner->presentation.number;
  } else if (const SharedIndex& index = status.second->source.index) {
    number = std::min(number, index->count() - 1);
  }
  playlist_->open({.input = pair_->b,
                   .frame = number,
                   .paused = !status.is_playing,
                   .second = SecondVideo{pair_->a, -offset_}});
  is_swapping_ = true;
}

void Comparer::restart_job() {
  scores_.clear();
  visited_.reset();
  result_ = nullptr;
  poll_timer_.stop();
  if (job_) {
    retired_jobs_.start([job = std::move(job_)]() mutable { job.reset(); });
  }
  if (!pair_) {
    emit measured();
    return;
  }
  const PlaybackStatus status = link_->player().status();
  job_ = std::make_shared<ComparisonJob>(
      ComparisonRequest{.a = pair_->a,
                        .b = pair_->b,
                        .offset = chosen_offset_,
                        .colour = colour_,
                        .decoder = background_decoder(status),
                        .devices = status.devices,
                        .backend = status.has_stuck_kernel ? &cpu_backend : nullptr,
                        .is_background = true});
  set_pace();
  poll_timer_.start();
  poll();
}

void Comparer::set_pace() {
  using enum ComparisonJob::Pace;
  if (job_ && pauses_ > 0) {
    job_->set_pace(paused);
  } else if (job_) {
    job_->set_pace(is_playing_ ? gentle : full);
  }
}

void Comparer::poll() {
  using enum ComparisonResult::Stage;
  result_ = &job_->update();
  scores_.extend(result_->frames);
  if (!chosen_offset_ && result_->offset && result_->offset->frames != offset_) {
    use_offset(result_->offset->frames);
  }
  if (result_->stage == finished || result_->stage == failed) {
    poll_timer_.stop();
  }
  emit measured();
}

void Comparer::use_offset(FrameNumber offset) {
  offset_ = offset;
  link_->post(&Playback::set_offset, offset);
}

/// Goes to a better frame (1), to a worse one (-1), or to the worst (0).
void Comparer::step_through_worst(int direction) {
  if (poll_timer_.isActive()) {
    poll();
  }
  const bool is_complete = !poll_timer_.isActive();
  const std::optional<ScoredFrame> worst = scores_.worst(metric());
  if (!worst) {
    const bool is_identical = !scores_.frames().empty() && std::isinf(result_->overall.psnr);
    emit message(is_identical ? "All measured frames are identical" : "No frame has a score yet");
    return;
  }
  const ScoredFrame frame = direction != 0 && visited_
                                ? scores_.beside(*visited_, direction, metric()).value_or(*visited_)
                                : *worst;
  visited_ = frame;
  go_to(frame.number);
  const std::int64_t rank = scores_.rank_of(frame, metric());
  emit message(QString("%1%2: frame %3, %4")
                   .arg(rank == 1 ? "Worst" : QString("Worst no. %1").arg(rank),
                        is_complete ? "" : " so far", QString::number(frame.number),
                        score_text(frame.score, metric())));
}

}  // namespace blitlens::ui
