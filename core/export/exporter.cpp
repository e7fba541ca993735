#include "core/export/exporter.hpp"

#include <algorithm>
#include <utility>

#include "core/base/path_in_errors.hpp"
#include "core/export/encoder_input.hpp"
#include "core/filters/icc_profile.hpp"
#include "core/media/decode/linear_decoder.hpp"
#include "core/media/encode/colour_metadata.hpp"
#include "core/media/encode/source_tracks.hpp"
#include "core/source/blocking_source.hpp"
#include "core/timing/units.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// What the exporter learns from a file's header and first frames, and Frames do not carry.
struct InputProbe {
  MediaInfo info;
  AVRational tick{};
  Duration origin{};      ///< the media time of the first frame that decodes
  bool is_plain = false;  ///< an image sequence or raw frames
  bool has_captions = false;
  bool has_more_frames = false;
  HdrMetadata hdr;
};

InputProbe probe_input(const ExportSetup& setup) {
  LinearDecoder decoder(setup.input, {});
  const Demuxer& demuxer = decoder.demuxer();
  InputProbe probed{demuxer.info(), demuxer.track()->stream->time_base};
  probed.is_plain = demuxer.plain_frames().has_value();
  if (probed.is_plain) {
    probed.tick = {setup.input.rate.denominator, setup.input.rate.numerator};
  }
  const std::optional<Decoded> first = decoder.next();
  if (!first) {
    throw Error("no frame of its {} stream can be decoded", probed.info.codec);
  }
  probed.origin = first->media_time.value_or(Duration{});
  probed.has_captions = av_frame_get_side_data(first->frame.get(), AV_FRAME_DATA_A53_CC) != nullptr;
  probed.hdr = hdr_metadata_of(*demuxer.track()->stream, *first->frame);
  probed.has_more_frames = setup.to != 0 && decoder.next();
  return probed;
}

class Exporter : Immovable {
 public:
  Exporter(const ExportSetup& setup, const ExportHooks& hooks, const FileType& type)
      : setup_(setup),
        hooks_(hooks),
        probed_(with_path_in_errors(setup.input.path, [&] { return probe_input(setup); })),
        processor_(setup.devices),
        tracks_(tracks_for(type)),
        writer_(setup.output, setup.encoding, &processor_, source_properties()) {
    processor_.backends().kernel_monitor().set_stop_token(hooks.stop);
    processor_.configure_for_memory(setup.backend, setup.filters);
    if (setup.backend != nullptr && setup.backend != &processor_.backend()) {
      notify({fmt::format(
          "the {} backend is only a baseline for the race, so export uses the {} backend",
          setup.backend->name, processor_.backend().name)});
    }
  }

  std::optional<ExportReport> run() {
    try {
      write_frames();
    } catch (const Error&) {
      // A stop request ends a user's kernel, which makes its frame fail.
      if (!hooks_.stop.stop_requested()) {
        throw;
      }
    }
    if (hooks_.stop.stop_requested() || !writer_.finish(hooks_.stop)) {
      return std::nullopt;
    }
    notify(writer_.take_notices());
    if (tracks_) {
      notify(tracks_->take_notices());
    }
    report_.frames = writer_.frames();
    report_.size = writer_.size();
    report_.backend = processor_.backend().name;
    report_.encoder = writer_.encoder();
    return report_;
  }

 private:
  /// The input's other tracks and metadata. Null for images and raw frames, which have none.
  std::shared_ptr<SourceTracks> tracks_for(const FileType& type) const {
    if (probed_.is_plain) {
      return nullptr;
    }
    return with_path_in_errors(setup_.input.path, [&] {
      return std::make_shared<SourceTracks>(probed_.info, type, hooks_.stop);
    });
  }

  int pictures_per_frame() const { return setup_.deinterlace == Deinterlace::field ? 2 : 1; }

  SourceProperties source_properties() const {
    const std::optional<Ratio>& steady = setup_.rate;
    const int pictures = pictures_per_frame();
    const Ratio& rate = probed_.info.frame_rate;
    InputFiles inputs = files_of(setup_.input);
    inputs.add(kernel_files_of(setup_.filters));
    inputs.add(setup_.other_inputs);
    return {.files = std::move(inputs),
            .tick = steady ? Ratio{steady->denominator, steady->numerator}
                           : Ratio{probed_.tick.num, probed_.tick.den * pictures},
            .rate = steady.value_or(Ratio{rate.numerator * pictures, rate.denominator}),
            .first_number = steady ? 0 : setup_.from * pictures,
            .tracks = tracks_,
            .stream = {setup_.filters, probed_.hdr, probed_.info.codec == "mjpeg"}};
  }

  void write_frames() {
    DecoderOptions options = decoder_options(setup_.decoder, processor_.backends());
    options.pool = make_pinned_pool(processor_);
    const SharedIndex index = index_by_scanning(setup_.input, hooks_.stop);
    count_frames(index);
    // The playback order wraps, so frame 0 marks the end even if the frame count is unknown.
    BlockingSource file_source(setup_.input, options,
                               {.frame = setup_.from,
                                .order = {.wants_max_throughput = true,
                                          .neighbours = Neighbours::needed_for(
                                              needs_previous(setup_.filters), setup_.deinterlace)},
                                .cache_bytes = default_cache_bytes,
                                .index = index,
                                .fills_cache = false});

    std::optional<Frame> frame = file_source.take(hooks_.stop);
    if (frame) {
      begin_with(*frame, index);
    }
    while (frame) {
      // Only the next frame's time tells for certain how long this one lasts.
      const Presentation& shown = frame->presentation;
      const bool has_next = probed_.has_more_frames && shown.number != setup_.to;
      std::optional<Frame> next = has_next ? file_source.take(hooks_.stop) : std::nullopt;
      if (hooks_.stop.stop_requested()) {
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
    const FrameNumber count = index ? index->count() : probed_.info.estimated_frames;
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
    warn_about_input(probed_.info.warning);
    if (setup_.encoding.tone_map || setup_.encoding.has_display_settings()) {
      warn_about_input(problem_with(first.format().colour.icc_profile));
    }
    if (probed_.has_captions) {
      notify({"the closed captions inside the video are left out, since the video is re-encoded"});
    }
    if (tracks_) {
      tracks_->plan(
          {setup_.from, (index ? index->origin : probed_.origin) + start_, length_of_range(index)});
      notify(tracks_->take_notices());
    }
  }

  /// The duration of the exported range, estimated if there is no index. Empty if no last frame was
  /// given.
  std::optional<Duration> length_of_range(const SharedIndex& index) const {
    if (!setup_.to) {
      return std::nullopt;
    }
    if (index) {
      return index->time_of(std::min(*setup_.to, index->count() - 1) + 1) - start_;
    }
    const Ratio rate = probed_.info.frame_rate;
    constexpr FrameNumber beyond_any_file = 1 << 30;
    return time_of(std::min(*setup_.to - setup_.from, beyond_any_file) + 1,
                   {rate.denominator, rate.numerator});
  }

  /// Writes one input frame. `end` is the time in the input at which the frame stops being shown.
  void write(Frame frame, Duration end) {
    frame = deinterlaced(overridden(std::move(frame), setup_.colour), setup_.deinterlace);
    Presentation& shown = frame.presentation;
    shown.duration = (end - shown.time) / pictures_per_frame();
    shown.time -= start_;
    for (int picture = 0; picture < pictures_per_frame(); ++picture) {
      frame.is_second_field = picture == 1;
      if (setup_.rate) {
        write_at_constant_rate(frame, *setup_.rate);
      } else {
        writer_.write(frame);
      }
      shown.time += shown.duration;
    }
    notify(processor_.take_new_kernel_warnings());
    notify(writer_.take_notices());
  }

  /// Writes at a constant frame rate: each output frame is the input frame on screen at its time.
  void write_at_constant_rate(Frame frame, Ratio rate) {
    const AVRational tick{rate.denominator, rate.numerator};
    const Duration period = from_ticks(1, tick);
    Presentation& shown = frame.presentation;
    // Some containers round times to milliseconds.
    const Duration end =
        shown.time + shown.duration - std::min({Duration(1ms), period / 4, shown.duration / 4});
    shown.duration = period;
    for (bool is_new = true; !hooks_.stop.stop_requested(); is_new = false) {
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
    if (const FrameNumber last = setup_.from + progress_.done - 1; is_last && setup_.to > last) {
      notify({fmt::format("there is no frame {}, so it ends at the last, {}", setup_.to.value_or(0),
                          last)});
    }
    if (hooks_.on_progress && (is_last || now >= next_progress_)) {
      next_progress_ = now + 100ms;
      hooks_.on_progress(progress_);
    }
  }

  void warn_about_input(const std::string& warning) const {
    if (!warning.empty()) {
      notify({fmt::format("{}: {}", setup_.input.path.filename().string(), warning)});
    }
  }

  void notify(const std::vector<std::string>& notices) const {
    if (hooks_.on_notice) {
      std::ranges::for_each(notices, hooks_.on_notice);
    }
  }

  const ExportSetup& setup_;
  const ExportHooks& hooks_;
  InputProbe probed_;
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

std::optional<ExportReport> run_export(const ExportSetup& setup, const ExportHooks& hooks) {
  const Clock::time_point began = Clock::now();
  const Encoding encoding = encoding_for(setup.output, setup.encoding);
  if (setup.to && *setup.to < setup.from) {
    throw BadRequest("{}: the range ends at frame {}, before it starts at {}",
                     setup.output.string(), *setup.to, setup.from);
  }
  std::optional<ExportReport> report = Exporter(setup, hooks, *encoding.type).run();
  if (report) {
    report->taken = Clock::now() - began;
  }
  return report;
}

}  // namespace blitlens
