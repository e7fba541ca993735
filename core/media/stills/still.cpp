#include "core/media/stills/still.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "core/image/wide_integers.hpp"

namespace blitlens {
namespace {

template <class Stored>
cv::Mat as_floats(const cv::Mat& samples, bool& is_rounded) {
  cv::Mat floats(samples.size(), CV_32FC(samples.channels()));
  auto* out = floats.ptr<float>();
  bool differs = false;
  for (const Stored value :
       std::span(samples.ptr<Stored>(), samples.total() * samples.channels())) {
    const auto rounded = static_cast<float>(value);
    differs |= static_cast<double>(rounded) != static_cast<double>(value) && !std::isnan(rounded);
    *out++ = rounded;
  }
  is_rounded |= differs;
  return floats;
}

/// The OpenCV depth that has the type's size, and its meaning too where OpenCV has such a depth.
int storage_depth(SampleType type) {
  const bool is_real = type.kind == SampleType::Kind::real;
  const bool is_signed = type.kind == SampleType::Kind::signed_integer;
  switch (type.bytes) {
    case 1:
      return is_signed ? CV_8S : CV_8U;
    case 2:
      if (is_real) {
        return CV_16F;
      }
      return is_signed ? CV_16S : CV_16U;
    case 4:
      return is_real ? CV_32F : CV_32S;
    default:
      return CV_64F;
  }
}

ElementType wide_integer_type(SampleType type) {
  if (type.kind == SampleType::Kind::signed_integer) {
    return type.bytes == 4 ? ElementType::int32 : ElementType::int64;
  }
  return type.bytes == 4 ? ElementType::uint32 : ElementType::uint64;
}

}  // namespace

double Still::full_scale() const {
  const cv::Mat& first = planes.front();
  const int bits = depth > 0 ? depth : static_cast<int>(8 * first.elemSize1());
  return first.depth() == CV_32F ? 1 : (1 << bits) - 1;
}

bool Still::fits_codes() const {
  return may_be_codes && std::ranges::all_of(planes, [](const cv::Mat& plane) {
           double least = 0;
           double greatest = 0;
           cv::minMaxIdx(plane.reshape(1), &least, &greatest);
           return least >= 0 && greatest <= 65535;
         });
}

void Still::convert_to_codes() {
  for (cv::Mat& plane : planes) {
    plane.convertTo(plane, CV_16U);
  }
  was_integers = may_be_codes = false;
}

void Still::split() {
  for (const cv::Mat& plane : std::exchange(planes, {})) {
    std::vector<cv::Mat> channels;
    if (plane.channels() == 1) {
      channels = {plane};
    } else {
      cv::split(plane, channels);
    }
    planes.insert(planes.end(), channels.begin(), channels.end());
  }
}

void Still::unpremultiply() {
  split();
  const cv::Mat& alpha = planes.at(colour_channels());
  const cv::Mat is_visible = alpha != 0;
  for (cv::Mat& colour : std::span(planes).first(colour_channels())) {
    cv::Mat straight;
    cv::divide(colour, alpha, straight, full_scale());
    if (straight.depth() != CV_32F) {
      straight = cv::min(straight, full_scale());
    }
    straight.copyTo(colour, is_visible);
  }
}

cv::Mat allocate_samples(Size size, int channels, SampleType type) {
  constexpr int most_channels = 128;  // OpenCV 5's limit
  constexpr std::size_t most_bytes = std::size_t{1} << 32U;
  if (channels > most_channels || size.area() * channels * type.bytes > most_bytes) {
    throw Error("a {}x{} picture with {} channels of {} bits is too large", size.width, size.height,
                channels, 8 * type.bytes);
  }
  cv::Mat samples(size.height, size.width, CV_MAKETYPE(storage_depth(type), channels));
  return samples;
}

void add_samples(Still& still, const cv::Mat& samples, SampleType type) {
  using enum SampleType::Kind;
  cv::Mat plane;
  if (type.kind == real && type.bytes == 8) {
    plane = as_floats<double>(samples, still.is_rounded);
  } else if (type.is_wide()) {
    plane = with_wide_integer(wide_integer_type(type), [&](auto zero) {
      return as_floats<decltype(zero)>(samples, still.is_rounded);
    });
    if (still.planes.empty() && cv::norm(plane, cv::NORM_INF) >= largest_exact_integer) {
      still.integers = samples;
      still.integer_type = wide_integer_type(type);
    }
  } else if (type.kind == unsigned_integer || samples.depth() == CV_32F) {
    plane = samples;
  } else {
    samples.convertTo(plane, CV_32F);
  }
  if (type.is_converted() && type.kind != real) {
    still.was_integers = still.may_be_codes = true;
  }
  still.planes.push_back(plane);
}

}  // namespace blitlens
