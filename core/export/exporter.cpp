#include "core/export/exporter.hpp"

#include <algorithm>
#include <utility>

#include "core/base/path_in_errors.hpp"
#include "core/export/encoder_input.hpp"
#include "core/export/frame_span.hpp"
#include "core/filters/icc_profile.hpp"
#include "core/media/decode/linear_decoder.hpp"
#include "core/media/encode/colour_metadata.hpp"
#include "core/media/encode/source_tracks.hpp"
#include "core/source/blocking_source.hpp"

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

InputProbe probe_input(const ExportSetup& setup, const FrameSpan& span) {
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
  probed.has_more_frames = span.last != 0 && decoder.next();
  return probed;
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

class Exporter : Immovable {
 public:
  /// `index` is null unless the span has needed one.
  Exporter(const ExportSetup& setup, const ExportHooks& hooks, const FileType& type,
           const FrameSpan& span, SharedIndex index)
      : setup_(setup),
        hooks_(hooks),
        span_(span),
        index_(std::move(index)),
        probed_(with_path_in_errors(setup.input.path, [&] { return probe_input(setup, span); })),
        processor_(setup.devices),
        tracks_(tracks_for(type)),
        writer_(setup.output, setup.encoding, &processor_, source_properties()) {
    processor_.backends().kernel_monitor().set_stop_token(hooks.stop);
    processor_.configure_for_memory(setup.backend, setup.filters);
    if (setup.backend != nullptr && setup.backend != &processor_.backend()) {
      notify({fmt::format("the {} backend {}, so export uses the {} backend", setup.backend->name,
                          setup.backend->why_not_for_export, processor_.backend().name)});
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
      report_.sound_tracks = tracks_->sound_tracks();
    }
    report_.frames = writer_.frames() - writer_.dropped();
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
            .first_number = steady ? 0 : span_.first * pictures,
            .tracks = tracks_,
            .stream = {setup_.filters, probed_.hdr, probed_.info.codec == "mjpeg", setup_.crop}};
  }

  void write_frames() {
    DecoderOptions options = decoder_options(setup_.decoder, processor_.backends());
    options.pool = make_pinned_pool(processor_);
    if (!index_) {
      index_ = index_by_scanning(setup_.input, hooks_.stop);
    }
    count_frames();
    // The playback order wraps, so frame 0 marks the end even if the frame count is unknown.
    BlockingSource file_source(setup_.input, options,
                               {.frame = span_.first,
                                .order = {.wants_max_throughput = true,
                                          .neighbours = Neighbours::needed_for(
                                              needs_previous(setup_.filters), setup_.deinterlace)},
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
      write(*frame, next ? next->presentation.time : shown.time + shown.duration);
      note_progress(file_source.source(), !next);
      if (!next) {
        warn_about_input(describe(file_source.source().damage));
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
    if (setup_.insists_on_colour) {
      with_path_in_errors(setup_.input.path,
                          [&] { check_override(first.format().pixel, setup_.colour); });
    }
    start_ = span_.start.value_or(first.presentation.time);
    warn_about_input(probed_.info.warning);
    if (setup_.encoding.tone_map || setup_.encoding.has_display_settings()) {
      warn_about_input(problem_with(first.format().colour.icc_profile));
    }
    if (probed_.has_captions) {
      notify({"the closed captions inside the video are left out, since the video is re-encoded"});
    }
    if (const auto* end = setup_.to ? std::get_if<Duration>(&*setup_.to) : nullptr;
        end != nullptr && *end > index_->length() + 1ms) {
      notify({fmt::format("the video ends at {}, before {}", time_text(index_->length()),
                          time_text(*end))});
    }
    if (tracks_) {
      tracks_->plan({.first_frame = span_.first,
                     .start = (index_ ? index_->origin : probed_.origin) + start_,
                     .length = length_of_range(),
                     .is_length_exact = index_ != nullptr,
                     .starts_inside_frame = span_.start.has_value()},
                    setup_.keeps_sound);
      notify(tracks_->take_notices());
    }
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

  /// Writes one input frame. `end` is the time in the input at which the frame stops being shown.
  void write(Frame frame, Duration end) {
    frame = deinterlaced(overridden(std::move(frame), setup_.colour), setup_.deinterlace);
    Presentation& shown = frame.presentation;
    shown.time = std::max(shown.time, start_);
    shown.duration = (std::min(end, span_.end.value_or(end)) - shown.time) / pictures_per_frame();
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
    if (const FrameNumber last = span_.first + progress_.done - 1; is_last && span_.last > last) {
      notify({fmt::format("there is no frame {}, so it ends at the last, {}",
                          span_.last.value_or(0), last)});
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
  FrameSpan span_;
  SharedIndex index_;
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

std::optional<ExportReport> run_export(const ExportSetup& setup, const ExportHooks& hooks) {
  const Clock::time_point began = Clock::now();
  const Encoding encoding = encoding_for(setup.output, setup.encoding);
  SharedIndex index;
  if (is_time(setup.from) || is_time(setup.to)) {
    index = index_of(setup.input, hooks.stop);
    if (!index) {
      return std::nullopt;
    }
  }
  const FrameSpan span = span_to_export(setup, index.get());
  std::optional<ExportReport> report = Exporter(setup, hooks, *encoding.type, span, index).run();
  if (report) {
    report->taken = Clock::now() - began;
  }
  return report;
}

}  // namespace blitlens
