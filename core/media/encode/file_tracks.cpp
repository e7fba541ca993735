#include "core/media/encode/file_tracks.hpp"

#include <algorithm>
#include <utility>

#include "core/base/interrupt_scope.hpp"

namespace blitlens {
namespace {

std::unique_ptr<PacketReader> open_other_tracks(const MediaInfo& info) {
  Input input = info.input;
  input.stream = info.stream;
  return std::make_unique<PacketReader>(input.path, input, PacketReader::Scope::others);
}

}  // namespace

FileTracks::FileTracks(const MediaInfo& info, const FileType& type, std::stop_token stop)
    : FileTracks(open_other_tracks(info), info, type, std::move(stop)) {}

FileTracks::FileTracks(std::unique_ptr<PacketReader> reader, const MediaInfo& info,
                       const FileType& type, std::stop_token stop)
    : SourceTracks(reader->container(), reader->video(), info.frame_rate, type),
      info_(info),
      stop_(std::move(stop)),
      reader_(std::move(reader)) {}

std::vector<ScannedTrack> FileTracks::scan(const ExportRange& /*range*/) {
  return scan_tracks(*open_other_tracks(info_), stop_);
}

bool FileTracks::goes_with_video(const AVStream& stream) const {
  return reader_->goes_with_video(stream);
}

Duration FileTracks::audible_start(Duration start) const {
  return std::max(start, Duration{});  // what comes before is the encoder's priming
}

/// Reads into `waiting_` the next packet of a track that is still being written, and returns that
/// track. Null at the end.
FileTracks::Planned* FileTracks::read_ahead() {
  const InterruptScope interruptible(stop_);
  const auto is_stopped = [this] { return stop_.stop_requested(); };
  while (!is_stopped() && !std::ranges::all_of(planned_tracks(), &Planned::is_complete)) {
    if (!waiting_) {
      waiting_ = reader_->next(is_stopped);
    }
    if (!waiting_) {
      break;
    }
    const auto planned = std::ranges::find_if(planned_tracks(), [&](const Planned& each) {
      return !each.is_complete && each.track->ids.contains(waiting_->track);
    });
    if (planned != planned_tracks().end()) {
      return &*planned;
    }
    waiting_.reset();
  }
  return nullptr;
}

void FileTracks::write_before(Duration time) {
  for (Planned* planned = read_ahead(); planned != nullptr && waiting_; planned = read_ahead()) {
    if (const std::optional<Duration> own = waiting_->time(); own && *own - range().start >= time) {
      return;
    }
    planned->writer->write(*waiting_);
    waiting_.reset();
  }
}

void FileTracks::write_rest(Duration video_end) {
  const Duration end = range().length ? video_end : Duration::max();
  write_before(end);
  // The waiting packet is past the end, so its track is complete. Other tracks may lag behind it in
  // the file.
  while (Planned* planned = read_ahead()) {
    planned->is_complete = true;
    write_before(end);
  }
  for (const Planned& planned : planned_tracks()) {
    finish_writer(planned);
  }
}

}  // namespace blitlens
