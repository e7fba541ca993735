#include "core/export/rearrange.hpp"

#include <array>
#include <cmath>
#include <optional>
#include <span>

#include <opencv2/core.hpp>

#include "core/image/mat.hpp"

namespace blitlens {
namespace {

constexpr int alpha_component = 3;

/// One component's samples: a channel of a plane.
struct Component {
  cv::Mat plane;
  int channel = 0;
};

/// Component 0, 1, 2 or 3 of R, G, B, A or Y, U, V, A. Empty if the picture has no such samples.
std::optional<Component> component_in(const HostPicture& picture, int index, ColourModel wanted) {
  const PixelFormat& pixel = picture.format.pixel;
  const bool is_alpha = index == alpha_component;
  const bool is_chroma = wanted == ColourModel::yuv && index > 0 && !is_alpha;
  if ((is_alpha && !pixel.has_alpha()) || (is_chroma && !pixel.has_chroma())) {
    return std::nullopt;
  }
  if (pixel.is_packed()) {
    return Component{as_mat(picture, 0), pixel.is_blue_first() && !is_alpha ? 2 - index : index};
  }
  if (pixel.layout == Layout::semi_planar && index > 0) {
    return Component{as_mat(picture, 1), index - 1};
  }
  if (pixel.layout == Layout::gbr && !is_alpha) {
    return Component{as_mat(picture, (index + 2) % 3)};
  }
  return Component{as_mat(picture, pixel.layout == Layout::grey ? 0 : index)};
}

void copy_component(const Component& source, Component target) {
  if (source.plane.channels() == 1 && target.plane.channels() == 1) {
    source.plane.copyTo(target.plane);
  } else {
    const std::array from_to{source.channel, target.channel};
    cv::mixChannels(&source.plane, 1, &target.plane, 1, from_to.data(), 1);
  }
}

cv::Mat samples_alone(const Component& component) {
  if (component.plane.channels() == 1) {
    return component.plane;
  }
  cv::Mat samples;
  cv::extractChannel(component.plane, samples, component.channel);
  return samples;
}

cv::Mat turned(cv::Mat samples, Orientation turn) {
  if (turn.transpose) {
    samples = cv::Mat(samples.t());
  }
  if (!turn.flip_x && !turn.flip_y) {
    return samples;
  }
  cv::Mat flipped;
  cv::flip(samples, flipped, turn.flip_x && turn.flip_y ? -1 : static_cast<int>(turn.flip_x));
  return flipped;
}

double highest_code(const PixelFormat& pixel) {
  return pixel.is_float ? 1 : (1 << pixel.depth) - 1;
}

double neutral_code(const PixelFormat& pixel) {
  return 1 << (pixel.depth - 1);
}

/// Limited range scales by a power of two, and full range so that the highest codes match.
cv::Mat rescaled(const cv::Mat& samples, const PixelFormat& from, const PixelFormat& to,
                 Range range, bool is_chroma) {
  cv::Mat codes;
  const double gain = range == Range::limited ? std::ldexp(1, to.depth - from.depth)
                                              : highest_code(to) / highest_code(from);
  samples.convertTo(codes, cv_depth(to), std::ldexp(gain, -from.shift),
                    is_chroma ? neutral_code(to) - (gain * neutral_code(from)) : 0);
  cv::min(codes, highest_code(to), codes);
  if (to.shift > 0) {
    codes.convertTo(codes, -1, 1 << to.shift);
  }
  return codes;
}

/// The picture with 32-bit floats in place of half floats, whose channels OpenCV 4 cannot separate
/// and no encoder takes. `storage` holds the new planes.
HostPicture without_halves(const HostPicture& picture, std::array<cv::Mat, max_planes>& storage) {
  HostPicture widened = picture;
  if (PixelFormat& pixel = widened.format.pixel; pixel.is_float && pixel.depth == 16) {
    pixel.depth = 32;
    for (int i = 0; i < pixel.plane_count(); ++i) {
      as_mat(picture, i).convertTo(storage.at(i), CV_32F);
      widened.planes.at(i) = {storage.at(i).data, storage.at(i).step};
    }
  }
  return widened;
}

void swap_bytes(const cv::Mat& plane) {
  cv::Mat_<std::uint16_t> words = plane.reshape(1);
  for (int y = 0; y < words.rows; ++y) {
    for (std::uint16_t& word : std::span(words[y], words.cols)) {
      word = static_cast<std::uint16_t>((word << 8U) | (word >> 8U));
    }
  }
}

}  // namespace

void rearrange(const HostPicture& picture, Orientation turn, const StreamShape& shape,
               AVFrame& target) {
  const AVPixFmtDescriptor& layout =
      *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(target.format));
  std::array<cv::Mat, max_planes> widened;
  const HostPicture source = without_halves(picture, widened);
  const PixelFormat& from = source.format.pixel;
  const PixelFormat& to = shape.format.pixel;
  const SampleFormat& samples = shape.encoded.samples;
  const PictureFormat unpadded{to, turn.upright(source.format.size)};

  std::array<cv::Mat, max_planes> planes;
  std::array<cv::Mat, max_planes> filled;
  const int count = layout.nb_components;
  for (int i = 0; i < count; ++i) {
    const AVComponentDescriptor& place = std::span(layout.comp)[i];
    const int index = samples.has_alpha && i == count - 1 ? alpha_component : i;
    const bool is_chroma = samples.model == ColourModel::yuv && (index == 1 || index == 2);
    cv::Mat& plane = planes.at(place.plane);
    plane = {cv_size(shape.format.plane_size(place.plane)),
             CV_MAKETYPE(cv_depth(to), place.step / to.sample_bytes()),
             std::span(target.data)[place.plane],
             static_cast<std::size_t>(std::span(target.linesize)[place.plane])};
    filled.at(place.plane) = plane(cv::Rect({}, cv_size(unpadded.plane_size(place.plane))));
    const Component written{filled.at(place.plane), place.offset / to.sample_bytes()};

    std::optional<Component> read = component_in(source, index, samples.model);
    if (!read) {
      const double code = std::ldexp(is_chroma ? neutral_code(to) : highest_code(to), to.shift);
      copy_component({cv::Mat(written.plane.size(), cv_depth(to), cv::Scalar(code))}, written);
      continue;
    }
    if (from.depth != to.depth || from.shift != to.shift) {
      const Range range = index == alpha_component ? Range::full : shape.format.colour.range;
      read = {rescaled(samples_alone(*read), from, to, range, is_chroma)};
    }
    if (turn != Orientation{}) {
      read = {turned(samples_alone(*read), turn)};
    }
    copy_component(*read, written);
  }

  for (std::size_t i = 0; i < planes.size() && !planes.at(i).empty(); ++i) {
    const cv::Mat& whole = planes.at(i);
    if (const cv::Mat& part = filled.at(i); part.size() != whole.size()) {
      cv::copyMakeBorder(part, whole, 0, whole.rows - part.rows, 0, whole.cols - part.cols,
                         cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    }
    if ((layout.flags & AV_PIX_FMT_FLAG_BE) != 0) {
      swap_bytes(whole);
    }
  }
}

}  // namespace blitlens
