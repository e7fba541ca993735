#include "core/api/play/function_runner.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "blitlens/cuda_streams.hpp"
#include "core/api/cuda_calls.hpp"
#include "core/api/pictures.hpp"

namespace blitlens::api {
namespace {

constexpr std::size_t most_results_kept = 6;

/// `decoded`'s timings and coding, with another picture and without its neighbours.
Frame with_picture_of(const Frame& other, Frame decoded) {
  decoded.picture = other.picture;
  decoded.owner = other.owner;
  decoded.pinned_for.reset();
  decoded.previous = decoded.next = nullptr;
  decoded.neighbours = {};
  return decoded;
}

Frame result_of_function(const Frame& returned, const Frame& input) {
  Frame result = with_picture_of(returned, input);
  result.annotations = returned.annotations;
  result.function_time = returned.function_time;
  const auto reference = std::make_shared<Frame>(input);
  // The frame was decoded only once, and `result` already carries its decoding times.
  reference->decode_time = reference->repack_time = reference->cache_copy_time = std::nullopt;
  result.reference = reference;
  result.presentation.orientation = returned.presentation.orientation;
  // A scaled copy of an anamorphic frame is anamorphic too, but another picture is not.
  const Size from = input.format().size;
  const Size to = returned.format().size;
  const bool has_same_shape =
      std::int64_t{from.width} * to.height == std::int64_t{to.width} * from.height;
  if (!has_same_shape || returned.presentation.pixel_aspect != Ratio{1, 1}) {
    result.presentation.pixel_aspect = returned.presentation.pixel_aspect;
  }
  return result;
}

}  // namespace

std::optional<Frame> FunctionRunner::run(const Frame& decoded, const std::stop_token& stop) {
  std::deque<const Frame*> in_order;
  for (const Frame* frame = &decoded; frame != nullptr; frame = frame->previous.get()) {
    in_order.push_front(frame);
  }
  if (decoded.next) {
    in_order.push_back(decoded.next.get());
  }
  std::vector<Frame> results;
  for (const Frame* frame : in_order) {
    std::optional<Frame> result = result_for(*frame, stop);
    if (!result) {
      return std::nullopt;
    }
    results.push_back(std::move(*result));
  }
  return with_neighbours(results, decoded.presentation.number, decoded.neighbours);
}

std::optional<Frame> FunctionRunner::result_for(const Frame& decoded, const std::stop_token& stop) {
  const auto known =
      std::ranges::find(latest_, decoded.presentation.number,
                        [](const Frame& frame) { return frame.presentation.number; });
  if (known != latest_.end() && link_->failure().empty()) {
    return *known;
  }
  std::optional<cuda::DeviceScope> scope;
  if (const auto* on_cuda = std::get_if<CudaPicture>(&decoded.picture)) {
    scope.emplace(cuda::device_of(on_cuda->planes.front().start.pointer));
  }
  const Frame input = upright_rgb(decoded);
  const std::optional<Frame> returned = link_->call(input, stop);
  if (!returned) {
    return stop.stop_requested() ? std::nullopt : std::optional(input);
  }
  latest_.push_back(result_of_function(*returned, input));
  if (latest_.size() > most_results_kept) {
    latest_.pop_front();
  }
  return latest_.back();
}

/// The result is in the same memory as the decoded frame.
Frame FunctionRunner::upright_rgb(const Frame& decoded) {
  const FrameInfo info = info_of(decoded.presentation);
  const bool is_transposed = decoded.presentation.orientation.transpose;
  const Size stored = decoded.format().size;
  const cv::Size size = is_transposed ? cv::Size(stored.height, stored.width) : cv_size(stored);
  const OutputFormat format = image_output_for(decoded.format(), CV_8UC3);
  const auto as_stored = [&](const Tensor& upright) {
    return (info.is_mirrored ? upright.mirrored() : upright).rotated(-info.rotation);
  };
  const auto frame_of = [&]<class View>(const View& image) {
    const AnyPicture picture =
        picture_of(Surface<View>(image, ChannelOrder::rgb), ChannelOrder::rgb);
    Frame frame = with_picture_of({picture, std::make_shared<View>(image)}, decoded);
    frame.presentation.orientation = {};
    if (Ratio& aspect = frame.presentation.pixel_aspect; is_transposed) {
      std::swap(aspect.numerator, aspect.denominator);
    }
    return frame;
  };

  if (is_on_host(decoded.memory())) {
    const cv::Mat image(size, CV_8UC3);
    on_host_.write(decoded, format, as_stored(Tensor::of(image)));
    return frame_of(image);
  }
  if (!on_device_) {
    on_device_.emplace();
  }
  const std::size_t pitch = cuda_pitch(size, CV_8UC3);
  const std::size_t bytes = pitch * static_cast<std::size_t>(size.height);
  const std::shared_ptr<void> block =
      blocks_.take(bytes, 0, [&] { return allocate_on_cuda(bytes); });
  const cuda::View view(block.get(), size, CV_8UC3, pitch, block);
  cudaStream_t stream = cuda::pooled_stream();
  on_device_->write(decoded, format, as_stored(Tensor::of(view)), stream);
  cuda::Fence(stream).wait();
  return frame_of(view);
}

}  // namespace blitlens::api
