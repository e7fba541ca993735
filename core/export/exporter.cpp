#include "core/export/exporter.hpp"

#include <algorithm>
#include <utility>

#include "core/base/path_in_errors.hpp"
#include "core/export/encoder_input.hpp"
#include "core/media/decode/linear_decoder.hpp"
#include "core/media/encode/source_tracks.hpp"
#include "core/source/blocking_source.hpp"
#include "core/timing/units.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// What the start of a file tells, beyond what its Frames do.
struct Opening {
  MediaInfo info;
  AVRational tick{};
  Duration origin{};      ///< the media time of the first frame that decodes
  bool is_plain = false;  ///< images or raw frames
  bool has_captions = false;
  bool goes_on = false;
};

Opening read_opening(const ExportSetup& setup) {
  LinearDecoder decoder(setup.input, {});
  const Demuxer& demuxer = decoder.demuxer();
  Opening opening{demuxer.info(), demuxer.track()->stream->time_base};
  opening.is_plain = demuxer.plain_frames().has_value();
  if (opening.is_plain) {
    opening.tick = {setup.input.rate.denominator, setup.input.rate.numerator};
  }
  const std::optional<Decoded> first = decoder.next();
  if (!first) {
    throw Error("no frame of its {} stream can be decoded", opening.info.codec);
  }
  opening.origin = first->media_time.value_or(Duration{});
  opening.has_captions =
      av_frame_get_side_data(first->frame.get(), AV_FRAME_DATA_A53_CC) != nullptr;
  opening.goes_on = setup.to != 0 && decoder.next();
  return opening;
}

class Exporter : Immovable {
 public:
  Exporter(const ExportSetup& setup, const ExportWatch& watch, const FileType& type)
      : setup_(setup),
        watch_(watch),
        opening_(with_path_in_errors(setup.input.path, [&] { return read_opening(setup); })),
        processor_(setup.devices),
        tracks_(tracks_for(type)),
        writer_(setup.output, setup.encoding, &processor_, origin()) {
    processor_.backends().kernel_monitor().set_stop_token(watch.stop);
    processor_.configure_for_memory(setup.backend, setup.filters);
    if (setup.backend != nullptr && setup.backend != &processor_.backend()) {
      tell({fmt::format(
          "the {} backend is only a baseline for the race, so export uses the {} backend",
          setup.backend->name, processor_.backend().name)});
    }
  }

  std::optional<ExportReport> run() {
    try {
      write_frames();
    } catch (const Error&) {
      // A stop request ends a user's kernel, which makes its frame fail.
      if (!watch_.stop.stop_requested()) {
        throw;
      }
    }
    if (watch_.stop.stop_requested() || !writer_.finish(watch_.stop)) {
      return std::nullopt;
    }
    tell(writer_.take_notices());
    if (tracks_) {
      tell(tracks_->take_notices());
    }
    report_.frames = writer_.frames();
    report_.size = writer_.size();
    report_.backend = processor_.backend().name;
    report_.encoder = writer_.encoder();
    return report_;
  }

 private:
  /// Null for images and raw frames, which bring nothing along.
  std::shared_ptr<SourceTracks> tracks_for(const FileType& type) const {
    if (opening_.is_plain) {
      return nullptr;
    }
    return with_path_in_errors(setup_.input.path, [&] {
      return std::make_shared<SourceTracks>(opening_.info, type, watch_.stop);
    });
  }

  Origin origin() const {
    const std::optional<Ratio>& steady = setup_.rate;
    InputFiles inputs = files_of(setup_.input);
    inputs.add(kernel_files_of(setup_.filters));
    inputs.add(setup_.other_inputs);
    return {.files = std::move(inputs),
            .tick = steady ? Ratio{steady->denominator, steady->numerator}
                           : Ratio{opening_.tick.num, opening_.tick.den},
            .rate = steady.value_or(opening_.info.frame_rate),

            .first_number = steady ? 0 : setup_.from,
            .tracks = tracks_};
  }

  void write_frames() {
    DecoderOptions options = decoder_options(setup_.decoder, processor_.backends());
    options.pool = make_pinned_pool(processor_);
    const SharedIndex index = index_by_scanning(setup_.input, watch_.stop);
    count_frames(index);
    // The course wraps, so that frame 0 marks the end even where nothing has counted the frames.
    BlockingSource file_source(
        setup_.input, options,
        {.frame = setup_.from,
         .order = {.needs_previous = needs_previous(setup_.filters), .wants_max_throughput = true},
         .cache_bytes = default_cache_bytes,
         .index = index,
         .fills_cache = false});

    std::optional<Frame> frame = file_source.take(watch_.stop);
    if (frame) {
      begin_with(*frame, index);
    }
    while (frame) {
      // Only the next frame's time tells for certain how long this one lasts.
      const Presentation& shown = frame->presentation;
      const bool has_next = opening_.goes_on && shown.number != setup_.to;
      std::optional<Frame> next = has_next ? file_source.take(watch_.stop) : std::nullopt;
      if (watch_.stop.stop_requested()) {
        return;
      }
      if (next && next->presentation.number == 0) {
        next.reset();
      }
      write(*frame, next ? next->presentation.time : shown.time + shown.duration);
      note_progress(file_source.source(), !next);
      if (!next) {
        warn_about_input(describe(file_source.source().damage));
      }
      frame = std::move(next);
    }
  }

  void count_frames(const SharedIndex& index) {
    const FrameNumber count = index ? index->count() : opening_.info.estimated_frames;
    if (index && setup_.from >= count) {
      reject_start(count - 1);
    }
    if (count > setup_.from) {
      progress_.total = std::min(setup_.to.value_or(count), count - 1) + 1 - setup_.from;
    }
  }

  [[noreturn]] void reject_start(FrameNumber last) const {
    throw Error("{}: there is no frame {}; the last is {}", setup_.input.path.string(), setup_.from,
                last);
  }

  void begin_with(const Frame& first, const SharedIndex& index) {
    if (first.presentation.number != setup_.from) {
      reject_start(first.presentation.number);
    }
    if (setup_.insists_on_colour) {
      with_path_in_errors(setup_.input.path,
                          [&] { check_override(first.format().pixel, setup_.colour); });
    }
    start_ = first.presentation.time;
    warn_about_input(opening_.info.warning);
    if (opening_.has_captions) {
      tell({"the closed captions inside the video are left out, since it is encoded anew"});
    }
    if (tracks_) {
      tracks_->plan({setup_.from, (index ? index->origin : opening_.origin) + start_,
                     length_of_range(index)});
      tell(tracks_->take_notices());
    }
  }

  /// Empty if it has no end.
  std::optional<Duration> length_of_range(const SharedIndex& index) const {
    if (!setup_.to) {
      return std::nullopt;
    }
    if (index) {
      return index->time_of(std::min(*setup_.to, index->count() - 1) + 1) - start_;
    }
    const Ratio rate = opening_.info.frame_rate;
    constexpr FrameNumber beyond_any_file = 1 << 30;
    return time_of(std::min(*setup_.to - setup_.from, beyond_any_file) + 1,
                   {rate.denominator, rate.numerator});
  }

  /// `end` is when the input stops showing it.
  void write(Frame frame, Duration end) {
    frame = overridden(std::move(frame), setup_.colour);
    Presentation& shown = frame.presentation;
    shown.duration = end - shown.time;
    shown.time -= start_;
    if (setup_.rate) {
      write_steadily(std::move(frame), *setup_.rate);
    } else {
      writer_.write(frame);
    }
    tell(processor_.take_new_kernel_warnings());
    tell(writer_.take_notices());
  }

  /// Each tick of the new rate gets the frame that is on screen then.
  void write_steadily(Frame frame, Ratio rate) {
    const AVRational tick{rate.denominator, rate.numerator};
    const Duration period = from_ticks(1, tick);
    Presentation& shown = frame.presentation;
    // Some containers round times to milliseconds.
    const Duration end =
        shown.time + shown.duration - std::min({Duration(1ms), period / 4, shown.duration / 4});
    shown.duration = period;
    for (bool is_new = true; !watch_.stop.stop_requested(); is_new = false) {
      shown.time = from_ticks(writer_.frames(), tick);
      if (shown.time >= end) {
        break;
      }
      if (is_new) {
        writer_.write(frame);
      } else {
        writer_.repeat(shown.time, period);
      }
    }
  }

  void note_progress(const SourceStatus& source, bool is_last) {
    report_.decoder = source.decoder;
    report_.decoders = std::max(report_.decoders, source.parallel.decoders);
    const Clock::time_point now = Clock::now();
    if (progress_.done++ == 0) {
      began_ = now;
    }
    progress_.taken = now - began_;
    if (is_last) {
      progress_.total = progress_.done;
    } else if (progress_.total <= progress_.done) {
      progress_.total.reset();  // the header was wrong
    }
    if (const FrameNumber last = setup_.from + progress_.done - 1; is_last && setup_.to > last) {
      tell({fmt::format("there is no frame {}, so it ends at the last, {}", setup_.to.value_or(0),
                        last)});
    }
    if (watch_.on_progress && (is_last || now >= next_progress_)) {
      next_progress_ = now + 100ms;
      watch_.on_progress(progress_);
    }
  }

  void warn_about_input(const std::string& warning) const {
    if (!warning.empty()) {
      tell({fmt::format("{}: {}", setup_.input.path.filename().string(), warning)});
    }
  }

  void tell(const std::vector<std::string>& notices) const {
    if (watch_.on_notice) {
      std::ranges::for_each(notices, watch_.on_notice);
    }
  }

  const ExportSetup& setup_;
  const ExportWatch& watch_;
  Opening opening_;
  Processor processor_;
  std::shared_ptr<SourceTracks> tracks_;
  FrameWriter writer_;

  Duration start_{};
  ExportReport report_;
  ExportProgress progress_;
  Clock::time_point began_;
  Clock::time_point next_progress_;
};

}  // namespace

double ExportProgress::fraction() const {
  return total ? static_cast<double>(done) / static_cast<double>(*total) : 0;
}

std::optional<Duration> ExportProgress::time_left() const {
  if (!total || done < 2 || taken < 1s) {
    return std::nullopt;
  }
  return taken / (done - 1) * (*total - done);
}

std::string describe(const ExportProgress& progress) {
  if (!progress.total) {
    return fmt::format("{} frames", progress.done);
  }
  std::string text = fmt::format("{} of {} frames", progress.done, *progress.total);
  if (progress.done == *progress.total) {
    text += ", finishing";
  } else if (const std::optional<Duration> left = progress.time_left()) {
    const std::chrono::hh_mm_ss parts(std::chrono::ceil<std::chrono::seconds>(*left));
    const auto minutes = parts.minutes().count();
    text += parts.hours() > 0h ? fmt::format(", {} h {} min left", parts.hours().count(), minutes)
                               : fmt::format(", {}:{:02} left", minutes, parts.seconds().count());
  }
  return text;
}

std::string describe(const ExportReport& report) {
  std::string decoder =
      report.decoder.is_nvdec ? "NVDEC" : "software: " + report.decoder.why_not_nvdec;
  if (report.decoders > 1) {
    decoder += fmt::format(", up to {} at once", report.decoders);
  }
  const double seconds = in_seconds(report.taken);
  return fmt::format(
      "{} frame{} of {}x{} in {:.1f} s, {} a second\nDecoder: {}\nBackend: {}\nEncoder: {}",
      report.frames, report.frames == 1 ? "" : "s", report.size.width, report.size.height, seconds,
      rate_text(static_cast<double>(report.frames) / seconds), decoder, report.backend,
      describe(report.encoder));
}

std::optional<ExportReport> run_export(const ExportSetup& setup, const ExportWatch& watch) {
  const Clock::time_point began = Clock::now();
  const Encoding encoding = encoding_for(setup.output, setup.encoding);
  if (setup.to && *setup.to < setup.from) {
    throw BadRequest("{}: the range ends at frame {}, before it starts at {}",
                     setup.output.string(), *setup.to, setup.from);
  }
  std::optional<ExportReport> report = Exporter(setup, watch, *encoding.type).run();
  if (report) {
    report->taken = Clock::now() - began;
  }
  return report;
}

}  // namespace blitlens
