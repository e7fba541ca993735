#include "core/export/frame_exporter.hpp"

#include <algorithm>
#include <utility>

#include "core/base/path_in_errors.hpp"
#include "core/export/encoder_input.hpp"
#include "core/filters/icc_profile.hpp"
#include "core/media/encode/colour_metadata.hpp"

namespace blitlens {

using namespace std::chrono_literals;

void InputProbe::read_side_data(const AVStream& video, const AVFrame& first) {
  has_captions = av_frame_get_side_data(&first, AV_FRAME_DATA_A53_CC) != nullptr;
  hdr = hdr_metadata_of(video, first);
}

FrameExporter::FrameExporter(const ExportSetup& setup, const ExportHooks& hooks,
                             std::stop_token stop)
    : setup_(setup), hooks_(hooks), stop_(std::move(stop)), processor_(setup.devices) {}

void FrameExporter::open(const InputProbe& probed, FrameNumber first,
                         std::shared_ptr<SourceTracks> tracks) {
  probed_ = probed;
  tracks_ = std::move(tracks);
  const std::optional<Ratio>& steady = setup_.rate;
  const int pictures = pictures_per_frame();
  const Ratio& rate = probed_.info.frame_rate;
  // A tap's name may be a window's title, and so must not be read as a folder or a pattern.
  InputFiles inputs;
  if (setup_.tap && setup_.input.path != "-") {
    inputs.add(setup_.input.path);
  } else {
    inputs = files_of(setup_.input);
  }
  inputs.add(kernel_files_of(setup_.filters));
  inputs.add(setup_.other_inputs);
  writer_ = std::make_unique<FrameWriter>(
      setup_.output, setup_.encoding, &processor_,
      SourceProperties{
          .files = std::move(inputs),
          .tick = steady ? Ratio{steady->denominator, steady->numerator}
                         : Ratio{probed_.tick.numerator, probed_.tick.denominator * pictures},
          .rate = steady.value_or(Ratio{rate.numerator * pictures, rate.denominator}),
          .first_number = steady ? 0 : first * pictures,
          .tracks = tracks_,
          .stream = {setup_.filters, probed_.hdr, probed_.info.codec == "mjpeg", setup_.crop},
          .is_live = probed_.is_live});
}

DecoderOptions FrameExporter::open_backend() {
  processor_.backends().kernel_monitor().set_stop_token(stop_);
  processor_.configure_for_memory(setup_.backend, setup_.filters);
  if (setup_.backend != nullptr && setup_.backend != &processor_.backend()) {
    notify({fmt::format("the {} backend {}, so export uses the {} backend", setup_.backend->name,
                        setup_.backend->why_not_for_export, processor_.backend().name)});
  }
  DecoderOptions options = decoder_options(setup_.decoder, processor_.backends());
  options.pool = make_pinned_pool(processor_);
  return options;
}

Neighbours FrameExporter::neighbours() const {
  return Neighbours::needed_for(needs_previous(setup_.filters), setup_.deinterlace);
}

void FrameExporter::begin_with(const Frame& first, Duration start) {
  if (setup_.insists_on_colour) {
    with_path_in_errors(setup_.input.path,
                        [&] { check_override(first.format().pixel, setup_.colour); });
  }
  start_ = start;
  warn_about_input(probed_.info.warning);
  if (setup_.encoding.tone_map || setup_.encoding.has_display_settings()) {
    warn_about_input(problem_with(first.format().colour.icc_profile));
  }
  if (probed_.has_captions) {
    notify({"the closed captions inside the video are left out, since the video is re-encoded"});
  }
}

void FrameExporter::plan_tracks(const ExportRange& range) {
  if (tracks_) {
    with_path_in_errors(setup_.input.path, [&] { tracks_->plan(range, setup_.keeps_sound); });
    notify(tracks_->take_notices());
  }
}

void FrameExporter::write(Frame frame, Duration end) {
  frame = deinterlaced(overridden(std::move(frame), setup_.colour), setup_.deinterlace);
  Presentation& shown = frame.presentation;
  shown.time = std::max(shown.time, start_);
  shown.duration = (end - shown.time) / pictures_per_frame();
  shown.time -= start_;
  for (int picture = 0; picture < pictures_per_frame(); ++picture) {
    frame.is_second_field = picture == 1;
    if (setup_.rate) {
      write_at_constant_rate(frame, *setup_.rate);
    } else {
      writer_->write(frame);
    }
    shown.time += shown.duration;
  }
  pass_on_notices();
}

/// Writes at a constant frame rate: each output frame is the input frame on screen at its time.
void FrameExporter::write_at_constant_rate(Frame frame, Ratio rate) {
  const AVRational tick{rate.denominator, rate.numerator};
  const Duration period = from_ticks(1, tick);
  Presentation& shown = frame.presentation;
  // Some containers round times to milliseconds.
  const Duration end =
      shown.time + shown.duration - std::min({Duration(1ms), period / 4, shown.duration / 4});
  shown.duration = period;
  for (bool is_new = true; !stop_.stop_requested(); is_new = false) {
    shown.time = from_ticks(writer_->frames(), tick);
    if (shown.time >= end) {
      break;
    }
    if (is_new) {
      writer_->write(frame);
    } else {
      writer_->repeat(shown.time, period);
    }
  }
}

void FrameExporter::note_decoder(const SourceStatus& source) {
  report_.decoder = source.decoder;
  report_.decoders = std::max(report_.decoders, source.parallel.decoders);
}

bool FrameExporter::finish() {
  return !stop_.stop_requested() && writer_->finish(stop_);
}

ExportReport FrameExporter::report() {
  pass_on_notices();
  report_.sound_tracks = tracks_ ? tracks_->sound_tracks() : 0;
  report_.frames = writer_->frames() - writer_->dropped();
  report_.size = writer_->size();
  report_.backend = processor_.backend().name;
  report_.encoder = writer_->encoder();
  return report_;
}

void FrameExporter::pass_on_notices() {
  notify(processor_.take_new_kernel_warnings());
  notify(writer_->take_notices());
  if (tracks_) {
    notify(tracks_->take_notices());
  }
}

void FrameExporter::warn_about_input(const std::string& warning) const {
  const std::filesystem::path& path = setup_.input.path;
  if (!warning.empty()) {
    notify({fmt::format("{}: {}", (probed_.is_live ? path : path.filename()).string(), warning)});
  }
}

void FrameExporter::notify(const std::vector<std::string>& notices) const {
  if (hooks_.on_notice) {
    std::ranges::for_each(notices, hooks_.on_notice);
  }
}

}  // namespace blitlens
