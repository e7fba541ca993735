#include "core/export/recording.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "core/export/frame_exporter.hpp"
#include "core/media/decode/sound_decoder.hpp"
#include "core/media/encode/live_tracks.hpp"
#include "core/media/io/http_resource.hpp"
#include "core/source/blocking_source.hpp"
#include "core/source/live/live_tap.hpp"
#include "core/source/live/stream_producer.hpp"

namespace blitlens {
namespace {

using namespace std::chrono_literals;

/// Some containers round times to milliseconds.
constexpr Duration time_rounding = 500us;

/// Decodes the stream's first packet once more, for the side data that Frames do not carry.
void probe_first_packet(const SourcePacket& packet, InputProbe& probed) {
  const ffmpeg::CodecPtr decoder = open_track_decoder(*packet.stream().codecpar);
  const ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  if (decoder && avcodec_send_packet(decoder.get(), packet.packet.get()) >= 0) {
    avcodec_send_packet(decoder.get(), nullptr);
    avcodec_receive_frame(decoder.get(), frame.get());
  }
  probed.read_side_data(packet.stream(), *frame);
}

/// Positions count from the first frame that arrives. Other times are on the source's scale.
class Recording : Immovable {
 public:
  Recording(const ExportSetup& setup, const ExportHooks& hooks, const FileType& type,
            std::optional<InputKind> kind)
      : setup_(setup),
        hooks_(hooks),
        type_(type),
        kind_(kind),
        packets_(std::make_shared<LivePackets>(type.holds_audio())),
        output_(setup, hooks, {}) {
    // A bad name must fail before the source is touched, since a pipe can be read only once.
    const auto* first = std::get_if<FrameNumber>(&setup.from);
    output_.open({.is_live = true}, first != nullptr ? *first : 0, nullptr);
    if (setup.to && setup.to->index() == setup.from.index() &&
        (*setup.to < setup.from || (first == nullptr && *setup.to == setup.from))) {
      throw BadRequest("{}: the range ends at {}, {} it starts at {}", setup.output.string(),
                       position_text(*setup.to), *setup.to == setup.from ? "where" : "before",
                       position_text(setup.from));
    }
  }

  std::optional<ExportReport> run() {
    const DecoderOptions options = output_.open_backend();
    if (kind_ == InputKind::growing_file) {
      output_.warn_about_input("it is still being written, and is recorded until it stops growing");
    }
    BlockingSource source(open_producer(), options, output_.neighbours());
    const std::stop_callback on_stop(hooks_.stop, [&source] { source.finish(); });
    noting_failure([&] { write_frames(source); });
    if (output_.writer().frames() > 0) {
      noting_failure([&] { output_.finish(); });  // the source still delivers the last sound
    }
    if (output_.writer().saved().frames > 0) {
      return report_on(source.source());
    }
    if (hooks_.stop.stop_requested()) {
      return std::nullopt;
    }
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    throw Error("{}: the stream ended before {}", setup_.input.path.string(),
                position_text(setup_.from));
  }

 private:
  std::shared_ptr<FrameProducer> open_producer() const {
    StreamOptions options{
        .on_packet = [packets = packets_](const LivePacket& packet) { packets->add(packet); },
        .stall_timeout = setup_.stall_timeout};
    if (setup_.tap) {
      return setup_.tap->open(std::move(options));
    }
    options.stall_timeout = stall_timeout_for(setup_.input, options.stall_timeout);
    return std::make_shared<StreamProducer>(setup_.input, std::move(options));
  }

  /// Runs `work`, and keeps the first failure for the report.
  void noting_failure(const auto& work) {
    try {
      work();
    } catch (const std::exception& error) {
      if (!failure_) {
        failure_ = std::current_exception();
        failure_text_ = error.what();
        has_stalled_ = dynamic_cast<const SourceStalled*>(&error) != nullptr;
      }
    }
  }

  /// Empty at the end of the source, and if it has failed.
  std::optional<Frame> take(BlockingSource& source) {
    std::optional<Frame> frame;
    noting_failure([&] { frame = source.take({}); });
    return frame;
  }

  void write_frames(BlockingSource& source) {
    std::optional<Frame> frame = take(source);
    while (frame) {
      const Presentation shown = frame->presentation;
      origin_ = origin_.value_or(shown.time);
      const Duration own_end = shown.time + likely_duration(shown);
      // Only the next frame's time tells for certain how long this one lasts. The last one does not
      // wait for that, since no other may come.
      std::optional<Frame> next = start_ && is_last(shown, own_end) ? std::nullopt : take(source);
      Duration end = next ? next->presentation.time : own_end;
      interval_ = end - shown.time;
      if (!start_ && is_skipped(shown, end)) {
        packets_->take_before(shown.time - 1s);
        frame = std::move(next);
        continue;
      }
      if (!start_) {
        begin_with(*frame, source.source());
      }
      is_complete_ = is_last(shown, end);
      end = std::min(end, std::max(end_.value_or(end), own_end));
      output_.write(*frame, end);
      note_progress(source, end - start_.value_or(end));
      frame = is_complete_ ? std::nullopt : std::move(next);
    }
  }

  /// A stream may state no duration, or a nominal one that is far too long.
  Duration likely_duration(const Presentation& shown) const {
    if (shown.duration > Duration{}) {
      return interval_ && 2 * *interval_ <= shown.duration ? *interval_ : shown.duration;
    }
    return std::min<Duration>(interval_.value_or(40ms), 1s);
  }

  bool is_skipped(const Presentation& shown, Duration end) const {
    const auto* time = std::get_if<Duration>(&setup_.from);
    return time != nullptr
               ? *time > Duration{} && end - origin_.value_or(end) <= *time + time_rounding
               : shown.number < std::get<FrameNumber>(setup_.from);
  }

  const FrameNumber* last_number() const {
    return setup_.to ? std::get_if<FrameNumber>(&*setup_.to) : nullptr;
  }

  bool is_last(const Presentation& shown, Duration end) const {
    return (end_ && end >= *end_ - time_rounding) ||
           (last_number() != nullptr && shown.number >= *last_number());
  }

  void begin_with(const Frame& first, const SourceStatus& source) {
    const Presentation& shown = first.presentation;
    // Every common frame period is a multiple of this tick, and MP4 holds a gap of hours in it.
    InputProbe probed{.info = *source.info, .tick = {1, 120'000}, .is_live = true};
    std::shared_ptr<SourceTracks> tracks;
    if (const std::optional<SourcePacket> video = packets_->first_video()) {
      probe_first_packet(*video, probed);
      tracks = std::make_shared<LiveTracks>(packets_, *video, probed.info, setup_.output, type_,
                                            setup_.keeps_sound);
    } else {
      probed.info.frame_rate = setup_.input.rate;  // another program's pictures have no rate
    }
    const Ratio rate = probed.info.frame_rate;
    output_.open(probed, shown.number, std::move(tracks));
    output_.begin_with(first, shown.time);

    start_ = shown.time;
    std::optional<Duration> length = setup_.duration;
    if (const FrameNumber* last = last_number()) {
      constexpr FrameNumber beyond_any_recording = 1 << 30;
      const FrameNumber count =
          std::clamp<FrameNumber>(*last - shown.number, 0, beyond_any_recording);
      length = time_of(count + 1, {rate.denominator, rate.numerator});
    } else if (setup_.to) {
      length = std::max<Duration>(
          origin_.value_or(shown.time) + std::get<Duration>(*setup_.to) - shown.time, 1ms);
    }
    if (length && last_number() == nullptr) {
      end_ = shown.time + *length;
    }
    progress_.length = length;
    // A stream that was joined on its way has sound from before the first picture, which is cut.
    const bool is_joined = !kind_ || is_real_time(*kind_);
    output_.plan_tracks({.first_frame = shown.number,
                         .start = shown.time,
                         .length = length,
                         .is_length_exact = end_.has_value(),
                         .starts_inside_frame = is_joined});
  }

  void note_progress(const BlockingSource& source, Duration recorded) {
    ++progress_.done;
    progress_.recorded = recorded;
    const Clock::time_point now = Clock::now();
    if (now < next_progress_) {
      return;
    }
    next_progress_ = now + 100ms;
    if (!is_behind_ && source.source().live.value_or(LiveStatus{}).dropped > 0) {
      is_behind_ = true;
      output_.notify({"frames are being lost, since they come faster than they can be encoded"});
    }
    if (hooks_.on_progress) {
      hooks_.on_progress(progress_);
    }
  }

  ExportReport report_on(const SourceStatus& source) {
    output_.note_decoder(source);
    ExportReport report = output_.report();
    const SavedPart& saved = output_.writer().saved();
    // Images have no times, so theirs is their share of what was given to the encoder.
    const Duration given = progress_.recorded.value_or(Duration{});
    report.recorded = saved.length > Duration{}
                          ? saved.length
                          : given / std::max(report.frames, saved.frames) * saved.frames;
    report.frames = saved.frames;
    if (const std::int64_t lost = source.live.value_or(LiveStatus{}).dropped; lost > 0) {
      output_.notify({fmt::format("{} frames of the source were lost", lost)});
    }
    if (packets_->has_overflowed()) {
      output_.notify({"some sound is lost, since it came too long before its video"});
    }
    output_.warn_about_input(describe(source.damage));
    if (failure_) {
      report.failure = failure_text_;
      report.has_stalled = has_stalled_;
    } else if (!is_complete_ && !hooks_.stop.stop_requested()) {
      note_early_end(report);
    }
    return report;
  }

  /// A server that dies looks just like one that ends its stream.
  void note_early_end(ExportReport& report) const {
    const bool is_local = kind_ == InputKind::pipe || kind_ == InputKind::growing_file;
    std::string text = is_local ? "the video ends" : "the sender has closed the stream";
    text += " at " + time_text(progress_.recorded.value_or(Duration{}));
    if (progress_.length) {
      text += ", before " + (last_number() != nullptr ? position_text(*last_number())
                                                      : time_text(*progress_.length));
    }
    if (progress_.length && kind_ && is_real_time(*kind_)) {
      report.failure = fmt::format("{}: {}", setup_.input.path.string(), text);
    } else if (progress_.length || !is_local) {
      output_.warn_about_input(text);
    }
  }

  const ExportSetup& setup_;
  const ExportHooks& hooks_;
  const FileType& type_;
  std::optional<InputKind> kind_;
  std::shared_ptr<LivePackets> packets_;
  FrameExporter output_;

  std::optional<Duration> origin_;    // the time of the first frame that has arrived
  std::optional<Duration> start_;     // the time of the first that is recorded
  std::optional<Duration> end_;       // set if the recording ends at a time
  std::optional<Duration> interval_;  // between the latest two frames
  bool is_complete_ = false;          // the end that was asked for has been reached
  bool is_behind_ = false;
  std::exception_ptr failure_;
  std::string failure_text_;
  bool has_stalled_ = false;
  ExportProgress progress_;
  Clock::time_point next_progress_;
};

}  // namespace

std::optional<ExportReport> run_recording(const ExportSetup& setup, const ExportHooks& hooks,
                                          const FileType& type, std::optional<InputKind> kind) {
  return Recording(setup, hooks, type, kind).run();
}

}  // namespace blitlens
