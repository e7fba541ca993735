#include "core/api/frame_output.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "core/api/cuda_calls.hpp"
#include "core/api/filter_run.hpp"
#include "core/api/misuse.hpp"
#include "core/api/pictures.hpp"
#include "core/api/reader_mark.hpp"
#include "core/filters/display_transform.hpp"

namespace blitlens::api {
namespace {

/// A VideoFrame's four channels are RGBA.
constexpr ChannelOrder frames_order = ChannelOrder::rgb;

bool is_420(const PixelFormat& pixel) {
  return (pixel.layout == Layout::planar || pixel.layout == Layout::semi_planar) &&
         pixel.subsampling == Size{2, 2};
}

bool is_shown_unchanged(const PictureFormat& source) {
  return display_table(working_format_for(source), {}) == nullptr;
}

template <class View>
AnyPicture rgb_picture_of(const View& image, const OutputFormat& format) {
  auto picture = picture_of(Surface<View>(image, ChannelOrder::rgb), frames_order);
  picture.format.colour = format.colour;
  return picture;
}

/// The smallest OpenCV type that holds a picture's own values.
int unchanged_type(const PictureFormat& source) {
  const int colour_channels = source.pixel.has_alpha() ? 4 : 3;
  return CV_MAKETYPE(cv_depth(working_format_for(source).pixel),
                     source.pixel.layout == Layout::grey ? 1 : colour_channels);
}

/// Makes NV12 or P010 planes. Each comes from `allocate(size, type)`.
auto planes_for(Size size, const OutputFormat& format, const auto& allocate) {
  const Size pairs = PictureFormat{nv12, size}.chroma_size();
  return YuvPlanes(allocate(cv_size(size), format.type),
                   allocate(cv_size(pairs), CV_MAKETYPE(format.type, 2)), tags_of(format.colour))
      .with_depth(format.depth);
}

/// Repacks 4:2:0 samples as NV12 or P010: interleaves U and V, and shifts samples of more than 8
/// bits into the high bits.
void interleave(const HostPicture& source, const YuvPlanes<cv::Mat>& target) {
  const PixelFormat& pixel = source.format.pixel;
  const double to_high_bits = 1 << ((8 * pixel.sample_bytes()) - pixel.depth - pixel.shift);
  as_mat(source, 0).convertTo(target.y(), -1, to_high_bits);
  if (pixel.layout == Layout::planar) {
    cv::merge(std::vector{as_mat(source, 1), as_mat(source, 2)}, target.uv());
  }
  (pixel.layout == Layout::planar ? target.uv() : as_mat(source, 1))
      .convertTo(target.uv(), -1, to_high_bits);
}

}  // namespace

bool asks_for_source_values(int type) {
  return type == ReaderOptions::unchanged || CV_MAT_DEPTH(type) != CV_8U;
}

OutputFormat image_output_for(const PictureFormat& source, int type) {
  if (asks_for_source_values(type)) {
    return {.type = type == ReaderOptions::unchanged ? unchanged_type(source) : type,
            .colour = working_format_for(source).colour};
  }
  return {.type = type,
          .colour = {.range = Range::full},
          .is_converted_to_srgb = !is_shown_unchanged(source)};
}

OutputFormat planes_output_for(const PictureFormat& source, int type) {
  const PixelFormat& pixel = source.pixel;
  OutputFormat format{.colour = source.colour};
  if (is_420(pixel) || asks_for_source_values(type)) {
    format.depth = std::min(pixel.depth, 16);
  }
  format.type = format.depth > 8 ? CV_16UC1 : CV_8UC1;
  if (is_420(pixel)) {
    return format;
  }
  Colour& colour = format.colour;
  colour.siting = Siting::left;
  if (pixel.is_rgb()) {
    colour.matrix = assumed_matrix(source.size);
    colour.range = Range::limited;
  } else if (colour.matrix == Matrix::ictcp) {
    colour.matrix = Matrix::bt2020;
  }
  // Planes cannot carry an ICC profile, and integers are too coarse for linear light.
  if (colour.icc_profile || colour.transfer == Transfer::linear) {
    colour = {colour.matrix, colour.range};
    format.is_converted_to_srgb = true;
  }
  return format;
}

void check_frame_target(const Tensor& target, Size size, bool is_on_device) {
  check_same_size(size, size_of(target.size()));
  using enum ElementType;
  const ElementType type = target.type;
  if ((type != uint8 && type != uint16 && type != float16 && type != float32) ||
      (target.channels != 1 && target.channels != 3 && target.channels != 4)) {
    reject("a frame is written as uint8, uint16, float16 or float32, with 1, 3 or 4 channels");
  }
  if (target.cuda_device.has_value() != is_on_device) {
    reject("this reader writes frames to {} memory", is_on_device ? "device" : "host");
  }
  if (target.data == nullptr) {
    reject("the address for a frame is null");
  }
}

cv::Mat HostOutput::image(const Frame& frame, const OutputFormat& format, cudaStream_t /*unused*/) {
  const auto memory = std::make_shared<cv::Mat>(cv_size(frame.format().size), format.type);
  cv::Mat target = wrap(memory->data, memory->size(), format.type, memory->step,
                        with_reader_mark(memory, format.colour));
  enqueue(converter_, frame.picture, picture_of(target, frames_order), nullptr);
  return target;
}

YuvPlanes<cv::Mat> HostOutput::planes(const Frame& frame, const OutputFormat& format,
                                      cudaStream_t /*unused*/) {
  YuvPlanes target = planes_for(frame.format().size, format,
                                [](cv::Size size, int type) { return cv::Mat(size, type); });
  if (is_420(frame.format().pixel)) {
    interleave(std::get<HostPicture>(frame.picture), target);
  } else {
    enqueue(converter_, frame.picture, picture_of(target, frames_order), nullptr);
  }
  return target;
}

void HostOutput::write(const Frame& frame, const OutputFormat& format, const Tensor& target,
                       cudaStream_t /*unused*/) {
  const auto convert = [&](const cv::Mat& image) {
    enqueue(converter_, frame.picture, rgb_picture_of(image, format), nullptr);
  };
  if (target.is_image()) {
    convert(cv::Mat(target.size(), format.type, target.data, target.row_stride));
    return;
  }
  scratch_.create(target.size(), format.type);
  convert(scratch_);
  const auto copy_rows = [&](const cv::Range& rows) {
    Tensor band = target;
    band.data = static_cast<char*>(target.data) + (rows.start * target.row_stride);
    band.height = rows.size();
    copy_tensor(Tensor::of(scratch_.rowRange(rows)), band);
  };
  cv::parallel_for_(cv::Range(0, target.height), copy_rows, divide_up(target.height, 128));
}

DeviceOutput::DeviceOutput() : converter_(make_callers_processor()) {
  converter_->configure(backend_for(Memory::cuda), FilterChain());
}

cuda::View DeviceOutput::image(const Frame& frame, const OutputFormat& format,
                               cudaStream_t stream) {
  cuda::View target = allocate(cv_size(frame.format().size), format.type, &format.colour);
  if (is_on_host(frame.memory())) {
    cuda::copy(on_host_.image(frame, format), target, stream).wait();
  } else {
    enqueue(*converter_, frame.picture, picture_of(target, frames_order), stream);
    hold_until_read(frame, stream);
  }
  return target;
}

cuda::Planes DeviceOutput::planes(const Frame& frame, const OutputFormat& format,
                                  cudaStream_t stream) {
  cuda::Planes target = planes_for(frame.format().size, format, [this](cv::Size size, int type) {
    return allocate(size, type);
  });
  if (is_on_host(frame.memory())) {
    const YuvPlanes<cv::Mat> source = on_host_.planes(frame, format);
    cuda::copy(source.y(), target.y(), stream).wait();
    cuda::copy(source.uv(), target.uv(), stream).wait();
    return target;
  }
  const CudaPicture picture = picture_of(target, frames_order);
  if (is_420(frame.format().pixel)) {
    cuda_copy_planes(std::get<CudaPicture>(frame.picture), picture, stream);
  } else {
    enqueue(*converter_, frame.picture, picture, stream);
  }
  hold_until_read(frame, stream);
  return target;
}

void DeviceOutput::write(const Frame& frame, const OutputFormat& format, const Tensor& target,
                         cudaStream_t stream) {
  if (target.is_image()) {
    const auto pitch = static_cast<std::size_t>(target.row_stride);
    convert(frame, format, {target.data, target.size(), format.type, pitch}, stream);
    return;
  }
  if (scratch_read_) {
    scratch_read_->hold(stream);
  }
  const cuda::View& scratch = scratch_for(target.size(), format.type);
  convert(frame, format, scratch, stream);
  copy_tensor(Tensor::of(scratch), target, {}, stream);
  scratch_read_.emplace(stream);
}

const cuda::View& DeviceOutput::scratch_for(cv::Size size, int type) {
  if (scratch_ && scratch_->size() == size && scratch_->type() == type) {
    return *scratch_;
  }
  return scratch_.emplace(cuda::View::allocate(size, type));
}

void DeviceOutput::convert(const Frame& frame, const OutputFormat& format, const cuda::View& target,
                           cudaStream_t stream) {
  if (is_on_host(frame.memory())) {
    to_upload_.create(target.size(), format.type);
    on_host_.write(frame, format, Tensor::of(to_upload_));
    cuda::copy(to_upload_, target, stream).wait();
  } else {
    enqueue(*converter_, frame.picture, rgb_picture_of(target, format), stream);
    hold_until_read(frame, stream);
  }
}

cuda::View DeviceOutput::allocate(cv::Size size, int type, const Colour* mark) {
  const std::size_t pitch = cuda_pitch(size, type);
  const std::size_t bytes = pitch * size.height;
  const std::shared_ptr<void> block = pool_.take(bytes, 0, [&] { return allocate_on_cuda(bytes); });
  return {block.get(), size, type, pitch, mark != nullptr ? with_reader_mark(block, *mark) : block};
}

/// Keeps NVDEC's surface until the stream has read it.
void DeviceOutput::hold_until_read(const Frame& frame, cudaStream_t stream) {
  reading_surface_ = PendingCopy([frame, wait = cuda_waiter(stream)] { wait(); });
}

}  // namespace blitlens::api
