#include "core/api/post_builder.hpp"

#include <string_view>
#include <utility>

#include "core/api/annotations.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/misuse.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/api/pictures.hpp"
#include "core/api/tensor.hpp"
#include "core/backends/opencl/runtime/plane_copy.hpp"

namespace blitlens::api {
namespace {

PictureFormat showable_format(const PictureFormat& format) {
  errors_as_invalid_argument([&] { return remote::checked_format(remote::header_of(format, {})); });
  return format;
}

/// The format in which a tensor is sent, given the OpenCV depth and channel count that it is
/// converted to.
PictureFormat format_for_tensor(const Tensor& tensor, int depth, int channels, ChannelOrder order) {
  return showable_format(
      {pixel_format_of(CV_MAKETYPE(depth, channels), order).value_or(PixelFormat{}),
       size_of(tensor.size()),
       {.range = Range::full}});
}

/// The type in which a tensor's values are sent.
ElementType sent_type_of(ElementType type) {
  if (image_depth(type) == CV_32F) {
    return ElementType::float32;
  }
  return type == ElementType::boolean ? ElementType::uint8 : type;
}

/// Wide integers keep their type, since a float would lose the digits of a large id.
ElementType sent_class_type(const std::optional<Tensor>& classes) {
  return classes && is_wide_integer(classes->type) ? classes->type : ElementType::float32;
}

bool holds_fractions(ElementType type) {
  using enum ElementType;
  return type == float16 || type == bfloat16 || type == float32 || type == float64;
}

/// A tensor of the same height and width at `start`, with no padding.
Tensor packed_like(const Tensor& source, void* start, ElementType type, int channels) {
  const auto element = static_cast<std::ptrdiff_t>(element_size(type));
  return {start,
          type,
          source.height,
          source.width,
          channels,
          element * channels * source.width,
          element * channels,
          element,
          source.cuda_device};
}

/// `described` is the number of boxes or points in the annotations.
void check_item_counts(std::string_view items, const std::optional<Tensor>& table, int columns,
                       std::size_t described, const std::optional<Tensor>& classes) {
  std::size_t count = described;
  if (table) {
    if (table->height < 0 || table->width != columns || table->channels != 1) {
      reject("{} are N x {} values, and not {} x {} x {}", items, columns, table->height,
             table->width, table->channels);
    }
    count = static_cast<std::size_t>(table->height);
    if (described != 0 && described != count) {
      reject("there are {} {} and {} labels", count, items, described);
    }
  }
  if (classes && (classes->channels != 1 ||
                  std::cmp_not_equal(std::int64_t{classes->height} * classes->width, count))) {
    reject("there are {} {} and {} classes", count, items,
           std::int64_t{classes->height} * classes->width * classes->channels);
  }
}

/// Integers that travel as floats have no full scale of their own.
DisplayHints default_hints_for(const Tensor& pixels) {
  if (holds_fractions(pixels.type) || image_depth(pixels.type) != CV_32F) {
    return {};
  }
  return pixels.channels == 1 ? DisplayHints{.colormap = Colormap::labels}
                              : DisplayHints{.range = ValueRange{0, 255}};
}

}  // namespace

void PostBuilder::add(const AnyPicture& picture, const ShowOptions& options) {
  remote::Part pixels = part_for(picture);
  add_image(showable_format(format_of(picture)), options).pixels = std::move(pixels);
}

void PostBuilder::add(const TensorImage& image) {
  const Tensor& pixels = image.pixels;
  if (pixels.channels != 1 && pixels.channels != 3 && pixels.channels != 4) {
    reject("an image has 1, 3 or 4 channels, and not {}", pixels.channels);
  }
  remote::PostedImage& posted =
      add_image(format_for_tensor(pixels, image_depth(pixels.type), pixels.channels, image.order),
                image.options);
  FrameAnnotations& annotations = posted.annotations;
  if (annotations.display == DisplayHints{}) {
    annotations.display = default_hints_for(pixels);
  }
  posted.pixels = part_for(pixels, sent_type_of(pixels.type),
                           {.scale = pixels.type == ElementType::boolean ? 255.0F : 1},
                           annotations.display.colormap == Colormap::labels);
  posted.picture_integers = integers_of(pixels);

  check_item_counts("boxes", image.boxes, 4, annotations.boxes.size(), image.box_classes);
  check_item_counts("points", image.points, 2, annotations.points.size(), image.point_classes);
  posted.box_corners = table_for(image.boxes);
  posted.point_positions = table_for(image.points);
  posted.box_class_type = sent_class_type(image.box_classes);
  posted.point_class_type = sent_class_type(image.point_classes);
  posted.box_classes = table_for(image.box_classes, posted.box_class_type);
  posted.point_classes = table_for(image.point_classes, posted.point_class_type);
  add_masks(image, posted);
}

remote::PostedImage& PostBuilder::add_image(const PictureFormat& format,
                                            const ShowOptions& options) {
  checked_display({.range = options.display.range});
  remote::PostedImage& image =
      post_.images.emplace_back(remote::PostedImage{format, presentation_of(options.info)});
  image.annotations = annotations_of(options.annotations);
  image.annotations.display = options.display;
  if (const std::optional<Frame> mask = std::exchange(image.annotations.mask, std::nullopt)) {
    image.mask_format = showable_format(mask->format());
    image.mask = part_for(mask->picture);
    image.mask.write = [write = std::move(image.mask.write), owner = mask->owner](auto* start) {
      write(start);
    };
  }
  return image;
}

void PostBuilder::add_masks(const TensorImage& image, remote::PostedImage& posted) {
  if (image.mask && image.instance_masks) {
    reject("an image has either a mask or instance masks");
  }
  if (const std::optional<Tensor>& mask = image.mask) {
    if (mask->channels != 1) {
      reject("a mask has one channel, and not {}", mask->channels);
    }
    const MaskKind kind = image.options.annotations.mask_kind.value_or(
        holds_fractions(mask->type) ? MaskKind::soft : MaskKind::labels);
    const bool needs_full_scale = kind == MaskKind::soft && mask->type == ElementType::boolean;
    posted.annotations.mask_kind = kind;
    posted.mask_format = format_for_tensor(*mask, image_depth(mask->type), 1, ChannelOrder::rgb);
    posted.mask = part_for(*mask, sent_type_of(mask->type),
                           {.scale = needs_full_scale ? 255.0F : 1}, kind != MaskKind::soft);
    posted.mask_integers = integers_of(*mask);
  } else if (const std::optional<Tensor>& masks = image.instance_masks;
             masks && masks->channels != 0) {
    posted.annotations.mask_kind = MaskKind::instances;
    posted.mask_format = format_for_tensor(*masks, CV_16U, 1, ChannelOrder::rgb);
    posted.mask = {posted.mask_format.bytes(), use_device(masks->cuda_device),
                   [source = *masks, stream = stream_](std::uint8_t* start) {
                     merge_masks(source, packed_like(source, start, ElementType::uint16, 1),
                                 stream);
                   }};
  }
}

remote::Part PostBuilder::part_for(const AnyPicture& picture) {
  const std::size_t bytes = format_of(picture).bytes();
  if (const auto* on_host = std::get_if<HostPicture>(&picture)) {
    // One core, because OpenCV's thread pool may be busy with the caller's work, and does not exist
    // in a forked child.
    return {bytes, false, [source = *on_host](std::uint8_t* start) {
              copy_planes(source, HostPicture::packed(source.format, start), Cores::one);
            }};
  }
  if (const auto* on_cuda = std::get_if<CudaPicture>(&picture)) {
    return {bytes, use_device(current_cuda_device()),
            [source = *on_cuda, stream = stream_](std::uint8_t* start) {
              cuda_copy_planes(source, CudaPicture::packed(source.format, {start}), stream);
            }};
  }
  queue_ = opencl_queue_;
  return {bytes, true,
          [source = std::get<OpenClPicture>(picture),
           queue = checked_queue(opencl_queue_)](std::uint8_t* start) {
            opencl::Queue commands(queue);
            opencl::copy_picture(source, HostPicture::packed(source.format, start), commands);
          }};
}

remote::Part PostBuilder::part_for(const Tensor& tensor, ElementType type,
                                   const TensorConversion& conversion, bool holds_labels) {
  if (tensor.data == nullptr) {
    reject("a tensor's address is null");
  }
  const std::size_t bytes = element_size(type) * static_cast<std::size_t>(tensor.channels) *
                            static_cast<std::size_t>(tensor.width) *
                            static_cast<std::size_t>(tensor.height);
  const auto large_integers =
      holds_labels ? kernels::LargeIntegers::distinct : kernels::LargeIntegers::nearest;
  return {bytes, use_device(tensor.cuda_device),
          [tensor, type, conversion, large_integers, stream = stream_](std::uint8_t* start) {
            convert_tensor(tensor, packed_like(tensor, start, type, tensor.channels), conversion,
                           large_integers, stream);
          }};
}

remote::PostedIntegers PostBuilder::integers_of(const Tensor& tensor) {
  if (tensor.channels != 1 || !is_wide_integer(tensor.type)) {
    return {};
  }
  return {tensor.type, part_for(tensor, tensor.type, {})};
}

remote::Part PostBuilder::table_for(const std::optional<Tensor>& table, ElementType type) {
  const bool has_values = table && table->height > 0 && table->width > 0;
  return has_values ? part_for(*table, type, {}) : remote::Part{};
}

bool PostBuilder::use_device(std::optional<int> device) {
  if (!device) {
    return false;
  }
  if (opencl_queue_ != nullptr) {
    reject("an OpenCL image cannot have a mask in CUDA memory");
  }
  if (!std::holds_alternative<remote::CudaQueue>(queue_)) {
    const CudaContext context = current_cuda_context();  // gives the thread one, if it has none
    queue_ = remote::CudaQueue{current_cuda_device(), context.id, stream_};
  }
  if (const int current = std::get<remote::CudaQueue>(queue_).device; *device != current) {
    reject("a tensor is on cuda:{}, and the current device is cuda:{}", *device, current);
  }
  return true;
}

}  // namespace blitlens::api
