#include "core/export/encoder_input.hpp"

#include "core/backends/cuda/services.hpp"
#include "core/export/rearrange.hpp"
#include "core/filters/transfer_functions.hpp"
#include "core/image/crop.hpp"
#include "core/image/mat.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

namespace blitlens {
namespace {

/// Converts planes of floats from sRGB to linear light.
void linearise(const HostPicture& picture) {
  for (int plane = 0; plane < std::min(picture.format.pixel.plane_count(), alpha_plane); ++plane) {
    as_mat(picture, plane).forEach<float>([](float& value, const int* /*position*/) {
      value = static_cast<float>(srgb_light(value));
    });
  }
}

}  // namespace

std::shared_ptr<FramePool> make_pinned_pool(Processor& processor) {
  auto pool = std::make_shared<FramePool>();
  if (PinnedAllocatorFactory* pinned = processor.backend().pinned_allocator) {
    pool->use(pinned(processor.backends()));
  }
  return pool;
}

EncoderInput::EncoderInput(Processor& processor, StreamShape shape, Memory memory)
    : processor_(&processor), shape_(std::move(shape)), pool_(make_pinned_pool(processor)) {
  if (memory != Memory::cuda) {
    return;
  }
  device_ = cuda::share_with_ffmpeg(processor.backends());
  device_frames_.reset(ffmpeg::allocated(av_hwframe_ctx_alloc(device_.get())));
  auto& frames = *reinterpret_cast<AVHWFramesContext*>(device_frames_->data);
  frames.format = AV_PIX_FMT_CUDA;
  frames.sw_format = samples_format();
  frames.width = shape_.format.size.width;
  frames.height = shape_.format.size.height;
  ffmpeg::check(av_hwframe_ctx_init(device_frames_.get()), "cannot make frames on the GPU");
}

AVPixelFormat EncoderInput::samples_format() const {
  return av_get_pix_fmt(std::string(shape_.encoded.name).c_str());
}

AVPixelFormat EncoderInput::pixel_format() const {
  return device_frames_ ? AV_PIX_FMT_CUDA : samples_format();
}

ffmpeg::FramePtr EncoderInput::make_frame(const Frame& frame, const DisplaySettings& display) {
  ffmpeg::FramePtr made = allocate(device_frames_ != nullptr);
  const PictureFormat& source = frame.format();
  const Orientation turn = shape_.turn_for(frame);
  // Turning and rescaling samples is done on the host, which would hold NVENC back. But ICtCp
  // would lose its colours outside BT.2020 on the way through RGB.
  const bool is_faster_rendered =
      device_frames_ && shape_.format.colour.matrix != Matrix::ictcp &&
      (turn != Orientation{} || source.pixel.depth != shape_.format.pixel.depth);
  const bool takes_samples = shape_.takes_samples_of(frame) && !is_faster_rendered;

  const bool is_unfiltered = takes_samples && !processor_->is_filtered();
  const bool stays_in_planes =
      (shape_.keeps_yuv && !source.pixel.is_rgb()) || (is_unfiltered && source.pixel.has_chroma());
  if (is_unfiltered && frame.deinterlace == Deinterlace::off) {
    move_samples(cropped(frame.picture, frame), turn, *made);
  } else if (takes_samples && stays_in_planes) {
    const bool is_direct = !shape_.crop && has_frames_layout(source, turn);
    const AnyPicture whole = render(frame, {.size = source.size, .keeps_yuv = true}, source,
                                    is_direct ? made.get() : nullptr);
    if (!is_direct) {
      move_samples(cropped(whole, frame), turn, *made);
    }
  } else {
    convert(frame, display, *made);
  }
  if (shape_.is_linearised) {
    linearise(std::get<HostPicture>(picture_in(*made)));
  }
  set_scan(*made, shape_.scan_of(frame));
  return made;
}

/// Makes the target's samples from the filtered picture's RGB.
void EncoderInput::convert(const Frame& frame, const DisplaySettings& display, AVFrame& target) {
  // A later frame may be HDR in a stream that began as SDR.
  const bool is_displayed =
      shape_.is_displayed ||
      (shape_.format.colour.transfer == Transfer::sdr &&
       processor_->result_format(frame.format()).colour.transfer != Transfer::sdr);
  PictureFormat format = shape_.format;
  format.colour.has_field_chroma = shape_.scan_of(frame) != Scan::progressive;
  const bool is_direct = has_frames_layout(format, {});
  const AnyPicture rendered =
      render(frame,
             {.turn = shape_.turn_for(frame),
              .size = shape_.size,
              .display = is_displayed ? std::optional(display) : std::nullopt,
              .crop = shape_.crop ? std::optional(shape_.area_of(frame)) : std::nullopt},
             format, is_direct ? &target : nullptr);
  if (!is_direct) {
    move_samples(rendered, {}, target);
  }
}

/// Renders in `format`, into the target or, if that is null, into the staging memory.
AnyPicture EncoderInput::render(const Frame& frame, OutputSpec output, const PictureFormat& format,
                                const AVFrame* target) {
  output.target = target != nullptr ? picture_in(*target) : staged(format);
  format_of(output.target) = format;
  processor_->render(frame, output);
  return output.target;
}

/// The samples that the crop leaves of `whole`, which has the frame's format.
AnyPicture EncoderInput::cropped(const AnyPicture& whole, const Frame& frame) {
  if (!shape_.crop) {
    return whole;
  }
  const Rect area = shape_.area_of(frame);
  if (shape_.splits_chroma_of(frame)) {
    return crop_to_444(on_host(whole), area, full_chroma_);
  }
  return std::visit([&](const auto& picture) -> AnyPicture { return picture.region(area); }, whole);
}

/// The picture itself if it is on the host, and otherwise a copy in the staging memory.
HostPicture EncoderInput::on_host(const AnyPicture& picture) {
  if (const auto* host_picture = std::get_if<HostPicture>(&picture)) {
    return *host_picture;
  }
  const HostPicture copy = staged(format_of(picture));
  cuda::copy(processor_->backends(), picture, copy);
  return copy;
}

void EncoderInput::move_samples(const AnyPicture& source, Orientation turn, AVFrame& target) {
  const bool is_on_device = target.format == AV_PIX_FMT_CUDA;
  const auto* host_source = std::get_if<HostPicture>(&source);
  Backends& backends = processor_->backends();
  if (has_frames_layout(format_of(source), turn)) {
    if (host_source != nullptr && !is_on_device) {
      copy_planes(*host_source, std::get<HostPicture>(picture_in(target)));
    } else {
      cuda::copy(backends, source, picture_in(target));
    }
    return;
  }

  const HostPicture before = on_host(source);
  if (is_on_device) {
    const ffmpeg::FramePtr after = allocate(false);
    rearrange(before, turn, shape_, *after);
    cuda::copy(backends, picture_in(*after), picture_in(target));
  } else {
    rearrange(before, turn, shape_, target);
  }
}

/// Whether a picture of this format, once turned, is byte for byte what the encoder takes.
bool EncoderInput::has_frames_layout(const PictureFormat& format, Orientation turn) const {
  const SampleFormat& samples = shape_.encoded.samples;
  const bool is_big_endian =
      (av_pix_fmt_desc_get(samples_format())->flags & AV_PIX_FMT_FLAG_BE) != 0;
  const bool is_grey_with_alpha = samples.model == ColourModel::grey && samples.has_alpha;
  return format.pixel == shape_.format.pixel && format.size == shape_.format.size &&
         turn == Orientation{} && !is_big_endian && !is_grey_with_alpha;
}

ffmpeg::FramePtr EncoderInput::allocate(bool is_on_device) const {
  ffmpeg::FramePtr frame(ffmpeg::allocated(av_frame_alloc()));
  if (is_on_device) {
    ffmpeg::check(av_hwframe_get_buffer(device_frames_.get(), frame.get(), 0),
                  "the GPU has no room for a frame");
    return frame;
  }
  frame->format = samples_format();
  frame->width = shape_.format.size.width;
  frame->height = shape_.format.size.height;
  ffmpeg::check(av_frame_get_buffer(frame.get(), 0), "the picture is too large");
  pool_->relocate(*frame);
  return frame;
}

AnyPicture EncoderInput::picture_in(const AVFrame& frame) const {
  if (frame.format == AV_PIX_FMT_CUDA) {
    return planes_of<CudaAddress>(frame, shape_.format);
  }
  return planes_of<HostAddress>(frame, shape_.format);
}

/// Host memory for one picture, which stays valid until the next call.
HostPicture EncoderInput::staged(const PictureFormat& format) {
  staging_.resize(format.bytes());
  return HostPicture::packed(format, staging_.data());
}

}  // namespace blitlens
