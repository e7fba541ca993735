#include "core/export/exporter.hpp"

#include <algorithm>
#include <utility>

#include "core/base/interrupt_scope.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/export/frame_exporter.hpp"
#include "core/export/frame_span.hpp"
#include "core/export/growth_watch.hpp"
#include "core/export/recording.hpp"
#include "core/media/decode/linear_decoder.hpp"
#include "core/media/encode/file_tracks.hpp"
#include "core/media/io/input_kind.hpp"
#include "core/source/blocking_source.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// What the exporter learns from a file's header and first frames.
struct FileProbe : InputProbe {
  Duration origin{};      ///< the media time of the first frame that decodes
  bool is_plain = false;  ///< an image sequence or raw frames
  bool has_more_frames = false;
};

FileProbe probe_input(const ExportSetup& setup, const FrameSpan& span) {
  LinearDecoder decoder(setup.input, {});
  const Demuxer& demuxer = decoder.demuxer();
  const AVStream& video = *demuxer.track()->stream;
  FileProbe probed{{demuxer.info(), {video.time_base.num, video.time_base.den}}};
  probed.is_plain = demuxer.plain_frames().has_value();
  if (probed.is_plain) {
    probed.tick = {setup.input.rate.denominator, setup.input.rate.numerator};
  }
  const std::optional<Decoded> first = decoder.next();
  if (!first) {
    throw Error("no frame of its {} stream can be decoded", probed.info.codec);
  }
  probed.origin = first->media_time.value_or(Duration{});
  probed.read_side_data(video, *first->frame);
  probed.has_more_frames = span.last != 0 && decoder.next();
  return probed;
}

/// Turns a duration into the time at which to end.
ExportSetup with_end(ExportSetup setup, const FrameIndex* index) {
  if (setup.duration) {
    const auto* start = std::get_if<Duration>(&setup.from);
    setup.to = *setup.duration +
               (start != nullptr
                    ? *start
                    : index->time_of(std::min(std::get<FrameNumber>(setup.from), index->count())));
  }
  return setup;
}

FrameSpan span_to_export(const ExportSetup& setup, const FrameIndex* index) {
  try {
    return frame_span_of(setup.from, setup.to, index);
  } catch (const BadRequest& mistake) {
    throw BadRequest("{}: {}", setup.output.string(), mistake.what());
  } catch (const Error& error) {
    throw Error("{}: {}", setup.input.path.string(), error.what());
  }
}

class FileExporter : Immovable {
 public:
  /// `index` is null unless the span has needed one.
  FileExporter(const ExportSetup& setup, const ExportHooks& hooks, const FileType& type,
               const FrameSpan& span, SharedIndex index)
      : setup_(setup),
        hooks_(hooks),
        span_(span),
        index_(std::move(index)),
        probed_(with_path_in_errors(setup.input.path, [&] { return probe_input(setup, span); })),
        output_(setup, hooks, hooks.stop) {
    output_.open(probed_, span_.first, tracks_for(type));
  }

  /// Empty if it was stopped, or if the file has grown and the export was to run to its end.
  std::optional<ExportReport> run(const GrowthWatch& growth) {
    write_frames();
    if (!span_.last && growth.has_grown()) {
      return std::nullopt;
    }
    if (!span_.last && growth.was_being_written()) {
      output_.warn_about_input("it may still be being written, and is exported as far as it goes");
    }
    return output_.finish() ? std::optional(output_.report()) : std::nullopt;
  }

 private:
  /// The input's other tracks and metadata. Null for images and raw frames, which have none.
  std::shared_ptr<SourceTracks> tracks_for(const FileType& type) const {
    if (probed_.is_plain) {
      return nullptr;
    }
    return with_path_in_errors(setup_.input.path, [&] {
      return std::make_shared<FileTracks>(probed_.info, type, hooks_.stop);
    });
  }

  void write_frames() {
    const DecoderOptions options = output_.open_backend();
    if (!index_) {
      index_ = index_by_scanning(setup_.input, hooks_.stop);
    }
    count_frames();
    // The playback order wraps, so frame 0 marks the end even if the frame count is unknown.
    BlockingSource file_source(
        setup_.input, options,
        {.frame = span_.first,
         .order = {.wants_max_throughput = true, .neighbours = output_.neighbours()},
         .cache_bytes = std::nullopt,
         .index = index_,
         .fills_cache = false});

    std::optional<Frame> frame = file_source.take(hooks_.stop);
    if (frame) {
      begin_with(*frame);
    }
    while (frame) {
      // Only the next frame's time tells for certain how long this one lasts.
      const Presentation& shown = frame->presentation;
      const bool has_next = probed_.has_more_frames && shown.number != span_.last;
      std::optional<Frame> next = has_next ? file_source.take(hooks_.stop) : std::nullopt;
      if (hooks_.stop.stop_requested()) {
        return;
      }
      if (next && next->presentation.number == 0) {
        next.reset();
      }
      const Duration end = next ? next->presentation.time : shown.time + shown.duration;
      output_.write(*frame, std::min(end, span_.end.value_or(end)));
      note_progress(file_source.source(), !next);
      if (!next) {
        output_.warn_about_input(describe(file_source.source().damage));
      }
      frame = std::move(next);
    }
  }

  void count_frames() {
    const FrameNumber count = index_ ? index_->count() : probed_.info.estimated_frames;
    if (index_ && span_.first >= count) {
      reject_start(count - 1);
    }
    if (count > span_.first) {
      progress_.total = std::min(span_.last.value_or(count), count - 1) + 1 - span_.first;
    }
  }

  [[noreturn]] void reject_start(FrameNumber last) const {
    throw Error("{}: there is no frame {}; the last is {}", setup_.input.path.string(), span_.first,
                last);
  }

  void begin_with(const Frame& first) {
    if (first.presentation.number != span_.first) {
      reject_start(first.presentation.number);
    }
    start_ = span_.start.value_or(first.presentation.time);
    output_.begin_with(first, start_);
    if (const auto* end = setup_.to ? std::get_if<Duration>(&*setup_.to) : nullptr;
        end != nullptr && *end > index_->length() + 1ms) {
      output_.notify({fmt::format("the video ends at {}, before {}", time_text(index_->length()),
                                  time_text(*end))});
    }
    output_.plan_tracks({.first_frame = span_.first,
                         .start = (index_ ? index_->origin : probed_.origin) + start_,
                         .length = length_of_range(),
                         .is_length_exact = index_ != nullptr,
                         .starts_inside_frame = span_.start.has_value()});
  }

  /// The duration of the exported range, estimated if there is no index. Empty if no last frame was
  /// given.
  std::optional<Duration> length_of_range() const {
    if (!span_.last) {
      return std::nullopt;
    }
    if (index_) {
      const FrameNumber last = std::min(*span_.last, index_->count() - 1);
      return span_.end.value_or(index_->time_of(last + 1)) - start_;
    }
    const Ratio rate = probed_.info.frame_rate;
    constexpr FrameNumber beyond_any_file = 1 << 30;
    return time_of(std::min(*span_.last - span_.first, beyond_any_file) + 1,
                   {rate.denominator, rate.numerator});
  }

  void note_progress(const SourceStatus& source, bool is_last) {
    output_.note_decoder(source);
    const Clock::time_point now = Clock::now();
    if (progress_.done == 0) {
      began_ = now;
    }
    ++progress_.done;
    progress_.taken = now - began_;
    if (is_last) {
      progress_.total = progress_.done;
    } else if (progress_.total <= progress_.done) {
      progress_.total.reset();  // the header's frame count was too low
    }
    if (const FrameNumber last = span_.first + progress_.done - 1; is_last && span_.last > last) {
      output_.notify({fmt::format("there is no frame {}, so it ends at the last, {}",
                                  span_.last.value_or(0), last)});
    }
    if (hooks_.on_progress && (is_last || now >= next_progress_)) {
      next_progress_ = now + 100ms;
      hooks_.on_progress(progress_);
    }
  }

  const ExportSetup& setup_;
  const ExportHooks& hooks_;
  FrameSpan span_;
  SharedIndex index_;
  FileProbe probed_;
  FrameExporter output_;

  Duration start_{};
  ExportProgress progress_;
  Clock::time_point began_;
  Clock::time_point next_progress_;
};

std::optional<ExportReport> export_file(const ExportSetup& given, const ExportHooks& hooks,
                                        const FileType& type, const GrowthWatch& growth) {
  SharedIndex index;
  if (is_time(given.from) || is_time(given.to) || given.duration) {
    index = index_of(given.input, hooks.stop);
    if (!index) {
      return std::nullopt;
    }
  }
  const ExportSetup setup = with_end(given, index.get());
  const FrameSpan span = span_to_export(setup, index.get());
  return FileExporter(setup, hooks, type, span, index).run(growth);
}

std::optional<ExportReport> export_or_record(ExportSetup setup, const ExportHooks& hooks) {
  const FileType& type = *encoding_for(setup.output, setup.encoding).type;
  if (setup.duration && (setup.to || *setup.duration <= Duration{})) {
    throw BadRequest(
        "{}: {}", setup.output.string(),
        setup.to ? "give a duration or an end, not both" : "the duration has to be more than 0");
  }
  if (setup.tap) {
    return run_recording(setup, hooks, type, std::nullopt);
  }
  const InterruptScope interruptible(hooks.stop);
  const InputKind kind =
      with_path_in_errors(setup.input.path, [&] { return kind_of(setup.input); });
  if (is_live(kind)) {
    return run_recording(setup, hooks, type, kind);
  }
  const GrowthWatch growth(setup.input);
  if (!growth.wait_for_growth(hooks.stop)) {
    std::optional<ExportReport> report = export_file(setup, hooks, type, growth);
    if (report || hooks.stop.stop_requested()) {
      return report;
    }
  }
  setup.input.follows = true;
  return run_recording(setup, hooks, type, InputKind::growing_file);
}

}  // namespace

std::optional<ExportReport> run_export(const ExportSetup& setup, const ExportHooks& hooks) {
  const Clock::time_point began = Clock::now();
  std::optional<ExportReport> report;
  try {
    report = export_or_record(setup, hooks);
  } catch (const Error&) {
    // A stop request makes a wait for a server fail, and ends a user's kernel.
    if (!hooks.stop.stop_requested()) {
      throw;
    }
  }
  if (report) {
    report->taken = Clock::now() - began;
  }
  return report;
}

}  // namespace blitlens
