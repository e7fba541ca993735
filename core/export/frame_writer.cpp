#include "core/export/frame_writer.hpp"

#include <algorithm>
#include <functional>
#include <system_error>
#include <utility>

#include "core/backends/cuda/services.hpp"
#include "core/export/encoder_input.hpp"
#include "core/export/frame_slots.hpp"
#include "core/export/reductions.hpp"
#include "core/image/mat.hpp"
#include "core/image/value_range.hpp"
#include "core/media/encode/encoder_thread.hpp"
#include "core/media/encode/muxer.hpp"
#include "core/media/encode/source_tracks.hpp"
#include "core/media/io/numbered_name.hpp"

namespace blitlens {
namespace {

/// A processor that works in the memory, and on the device, where the frame is.
std::unique_ptr<Processor> processor_for(const Frame& frame) {
  DeviceChoice devices;
  if (const auto* picture = std::get_if<CudaPicture>(&frame.picture)) {
    devices.cuda = cuda::device_of(picture->planes[0].start);
  }
  auto processor = std::make_unique<Processor>(devices);
  processor->configure_for_memory(&backend_for(frame.memory()), {});
  return processor;
}

StreamTiming stream_timing_for(const SourceProperties& source, Duration period) {
  const AVRational tick{source.tick.numerator, source.tick.denominator};
  AVRational rate{25, 1};
  if (source.rate) {
    rate = {source.rate->numerator, source.rate->denominator};
  } else if (const std::int64_t ticks = to_ticks(period, tick); ticks > 0) {
    av_reduce(&rate.num, &rate.den, tick.den, ticks * tick.num, tick.den);
  }
  return {tick, rate};
}

}  // namespace

/// The conversion, encoder and encoding thread for a run of frames that have one StreamShape.
class FrameWriter::EncodeSession {
 public:
  EncodeSession(Processor& processor, const StreamShape& shape, Memory memory,
                const Encoding& encoding, StreamTiming source_timing,
                std::function<void(AVPacket&)> deliver, std::function<void()> on_idle)
      : slots(encoding, source_timing),
        input(processor, shape, memory),
        encoder(input.frames(), encoding, slots.timing()),
        thread(encoder, std::move(deliver), std::move(on_idle)) {}

  FrameSlots slots;
  EncoderInput input;
  Encoder encoder;
  ffmpeg::FramePtr last;
  EncoderThread thread;
};

std::string describe(const EncoderReport& report) {
  if (report.is_nvenc) {
    return report.name + ", on NVENC";
  }
  return report.why_not_nvenc.empty()
             ? report.name
             : fmt::format("{}, in software: {}", report.name, report.why_not_nvenc);
}

FrameWriter::FrameWriter(const std::filesystem::path& path, const EncodingOptions& options)
    : FrameWriter(path, options, nullptr, {}) {}

FrameWriter::FrameWriter(std::filesystem::path path, const EncodingOptions& options,
                         Processor* processor, SourceProperties source)
    : path_(std::move(path)),
      encoding_(encoding_for(path_, options)),
      source_(std::move(source)),
      processor_(processor),
      display_(options.display) {
  encoding_.is_recording = source_.is_live;
  files_ = std::make_unique<PendingFiles>(
      name_of(0), ReplacePolicy{options.overwrite, std::move(source_.files)});
}

FrameWriter::~FrameWriter() = default;

/// Runs `work`. If that throws, discards unfinished output other than a recording, and names the
/// file in the error.
void FrameWriter::guarded(const auto& work) {
  if (!files_) {
    throw Error("{}: the writer has finished or failed", path_.string());
  }
  try {
    try {
      work();
    } catch (...) {
      if (encoding_.is_recording) {
        keep_recording();
      }
      session_.reset();
      muxer_.reset();
      files_.reset();
      throw;
    }
  } catch (const BadFile&) {
    throw;
  } catch (const Unavailable& unavailable) {
    throw Unavailable(
        {fmt::format("{}: {}", path_.string(), unavailable.what()), unavailable.refusal().fix});
  } catch (const Error& error) {
    throw Error("{}: {}", path_.string(), error.what());
  }
}

void FrameWriter::write(const Frame& frame) {
  require_later(frame.presentation.time);
  guarded([&] {
    prepare_for(frame);
    session_->last = session_->input.make_frame(frame, display_);
    send(frame.presentation.time, frame.presentation.duration);
  });
}

void FrameWriter::repeat(Duration time, Duration duration) {
  require_later(time);
  guarded([&] {
    if (!session_) {
      throw Error("there is no frame to repeat");
    }
    send(time, duration);
  });
}

bool FrameWriter::finish(const std::stop_token& stop) {
  bool is_complete = false;
  guarded([&] {
    if (!session_) {
      throw Error("no frame has been written");
    }
    if (encoding_.is_recording) {
      finish_recording();
    } else if (session_->thread.finish(stop) && muxer_) {
      muxer_->finish();
    }
    is_complete = encoding_.is_recording || !stop.stop_requested();
    if (is_complete && muxer_ && source_.tracks) {
      // The user may have moved a recording meanwhile.
      if (std::error_code moved; !is_published_ || exists(path_, moved)) {
        source_.tracks->check_finished(is_published_ ? path_ : muxed_file_);
      }
    }
    session_.reset();
    muxer_.reset();
    if (is_complete) {
      files_->commit();
    }
    files_.reset();
  });
  if (std::error_code absent;
      is_complete && name_of(frames_) != name_of(0) && exists(name_of(frames_), absent)) {
    notice(fmt::format("{} was there before, and is not part of this export",
                       name_of(frames_).filename().string()));
  }
  return is_complete;
}

void FrameWriter::finish_recording() {
  // Once this returns or throws, the encoder's thread has ended.
  std::exchange(session_, nullptr)->thread.finish({});
  if (muxer_) {
    muxer_->save();
    publish_if_playable();
    muxer_->finish();
    publish_if_playable();
  }
}

/// After a failure, ends a recording as well as is still possible.
void FrameWriter::keep_recording() {
  const bool is_finished = session_ && !refusal_from([this] { finish_recording(); });
  if (muxer_ && !is_finished && !muxer_->is_finished()) {
    muxer_->abandon();
  }
}

/// Gives a recording its name. A file that had the name is lost only now.
void FrameWriter::publish_if_playable() {
  if (muxer_->saved().frames > 0 && !is_published_) {
    files_->publish();
    is_published_ = true;
  }
  saved_ = muxer_->saved();
}

/// Runs on the encoder's thread.
void FrameWriter::deliver(AVPacket& packet) {
  if (muxer_) {
    muxer_->write(packet);
    publish_if_playable();
    return;
  }
  files_->add(name_of(images_++),
              {reinterpret_cast<const char*>(packet.data), static_cast<std::size_t>(packet.size)});
  if (encoding_.is_recording) {
    files_->publish();
    saved_.frames = images_;
  }
}

std::vector<std::string> FrameWriter::take_notices() {
  const auto first = static_cast<std::ptrdiff_t>(std::exchange(notices_taken_, notices_.size()));
  return {notices_.begin() + first, notices_.end()};
}

void FrameWriter::require_later(Duration time) const {
  if (time < Duration{}) {
    throw BadRequest("{}: a frame's time cannot be negative, as {} s is", path_.string(),
                     in_seconds(time));
  }
  if (frames_ > 0 && time <= last_time_) {
    throw BadRequest("{}: times have to increase, but {} s follows {} s", path_.string(),
                     in_seconds(time), in_seconds(last_time_));
  }
}

void FrameWriter::prepare_for(const Frame& frame) {
  if (processor_ == nullptr) {
    own_processor_ = processor_for(frame);
    processor_ = own_processor_.get();
  }
  const Size size = frame.presentation.orientation.upright(frame.format().size);
  const FilteredFrame filtered{frame, processor_->is_filtered(),
                               processor_->result_format(frame.format())};
  // Unlike the frames of a video, each image may have its own size and format.
  if (!session_ || is_images()) {
    const StreamShape shape = shape_for(filtered, source_.stream, encoding_);
    if (!session_ || shape != shape_) {
      begin_stream(shape, frame.presentation.duration);
    }
    first_size_ = size;
  } else if (size != first_size_ && !encoding_.options.size) {
    notice(fmt::format("frames of {}x{} are scaled to the first one's {}x{}", size.width,
                       size.height, first_size_.width, first_size_.height));
  }
  note_reductions(filtered);
  if (encoding_.options.range_fit != RangeFit::off && !display_.range) {
    fit_range(frame);
  }
}

void FrameWriter::note_reductions(const FilteredFrame& filtered) {
  for (std::string& text : reductions_of(filtered, source_.stream, shape_, encoding_)) {
    notice(std::move(text));
  }
  if (has_lost_alpha_) {
    return;
  }
  if (std::string text = alpha_loss_of(filtered.frame, shape_, encoding_); !text.empty()) {
    has_lost_alpha_ = true;
    notice(std::move(text));
  }
}

/// Takes the display range from the filtered frame. A range for each frame would flicker, and give
/// one value different greys.
void FrameWriter::fit_range(const Frame& frame) {
  const WorkingFormat working = processor_->result_format(frame.format());
  const PictureFormat format = working.at(frame.format().size);
  const cv::Mat pixels(cv_size(format.size), cv_type(format));
  processor_->render(frame, {{}, format.size, as_picture(pixels, format)});
  display_.range = fitted_range(encoding_.options.range_fit, pixels, working);
  if (const std::optional<ValueRange>& range = display_.range) {
    notice(fmt::format("the display range is {:.7g}:{:.7g}, as found in frame {}", range->low,
                       range->high, frame.presentation.number));
  }
}

void FrameWriter::begin_stream(const StreamShape& shape, Duration period) {
  if (session_) {
    session_->thread.finish({});
  }
  open_session(shape, period);
  shape_ = shape;
  size_ = shape.orientation.upright(shape.format.size);
  if (shape.size != shape.format.size) {
    const Size unpadded = shape.orientation.upright(shape.size);
    notice(fmt::format("{}x{} is padded to {}x{} by repeating the edge, as {} requires",
                       unpadded.width, unpadded.height, size_.width, size_.height,
                       encoding_.codec->title));
  }
  if (const Ratio aspect = shape.pixel_aspect;
      encoding_.options.size && aspect.numerator != aspect.denominator) {
    notice(fmt::format("pixels are tagged {}:{}, which keeps the picture's shape", aspect.numerator,
                       aspect.denominator));
  }
  if (!is_images()) {
    muxed_file_ = files_->add(path_);
    muxer_ =
        std::make_unique<Muxer>(muxed_file_, encoding_, session_->encoder, source_.tracks.get());
  }
}

void FrameWriter::open_session(const StreamShape& shape, Duration period) {
  const Codec& codec = *encoding_.codec;
  std::function<void()> on_idle;
  if (encoding_.is_recording && !is_images()) {
    on_idle = [this] {
      muxer_->save();
      publish_if_playable();
    };
  }
  const auto open = [&](const StreamShape& taken, Memory memory) {
    session_ = std::make_unique<EncodeSession>(
        *processor_, taken, memory, encoding_, stream_timing_for(source_, period),
        std::bind_front(&FrameWriter::deliver, this), on_idle);
  };

  const std::optional<StreamShape> for_nvenc = shape_for_nvenc(shape);
  std::optional<Refusal> refusal;
  if (codec.nvenc.empty()) {
    refusal = Refusal{};
  } else if (encoding_.choice == EncoderChoice::software) {
    refusal = Refusal{"it was chosen"};
  } else if (processor_->backend().memory != Memory::cuda) {
    refusal = Refusal{"NVENC needs the frames in CUDA memory"};
  } else if (!for_nvenc) {
    refusal = Refusal{fmt::format("NVENC takes no {}", shape.encoded.name)};
  } else if (const auto failure = refusal_from([&] { open(*for_nvenc, Memory::cuda); })) {
    refusal = Refusal{"NVENC's " + failure->reason};
  } else {
    report_ = {std::string(codec.nvenc), true};
    return;
  }
  if (encoding_.choice == EncoderChoice::nvenc) {
    throw Unavailable(
        {refusal->reason, fmt::format("use the codec {}, which does not need NVENC", codec.name)});
  }

  // libx264 works in NV12, which NVDEC's frames are in too.
  const bool takes_nv12 = codec.software == "libx264" && shape.encoded.samples.depth == 8;
  open(takes_nv12 ? for_nvenc.value_or(shape) : shape, Memory::host);
  report_ = {std::string(codec.software), false, refusal->reason};
}

void FrameWriter::send(Duration time, Duration duration) {
  if (is_images() && frames_ > 0 && !has_number_mark(path_)) {
    throw BadRequest("{}: for several frames, the name needs %d for the number, as in frame%04d.{}",
                     path_.string(), encoding_.type->extension);
  }
  if (const std::optional<FrameSlots::Slot> slot = session_->slots.place(time, duration)) {
    if (slot->added_delay > Duration{} && source_.tracks) {
      source_.tracks->pause_at(from_ticks(slot->time, session_->slots.timing().tick),
                               slot->added_delay);
    }
    session_->thread.send(ffmpeg::FramePtr(ffmpeg::allocated(av_frame_clone(session_->last.get()))),
                          slot->time, slot->duration);
  } else {
    ++dropped_;
  }
  if (!session_->slots.notice().empty()) {
    notice(session_->slots.notice());
  }
  last_time_ = time;
  ++frames_;
}

/// Queues a notice for the user, unless the same text has been queued before.
void FrameWriter::notice(std::string text) {
  if (std::ranges::count(notices_, text) == 0) {
    notices_.push_back(std::move(text));
  }
}

std::filesystem::path FrameWriter::name_of(std::int64_t frame) const {
  return is_images() ? numbered_name(path_, source_.first_number + frame) : path_;
}

}  // namespace blitlens
