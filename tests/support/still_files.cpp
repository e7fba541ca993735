#include "tests/support/still_files.hpp"

#include <algorithm>

#include <opencv2/core.hpp>

#include "core/base/error.hpp"
#include "core/media/index/frame_reader.hpp"
#include "tests/support/shell.hpp"

namespace blitlens::test {

Frame frame_of(const Input& input, FrameNumber number) {
  FrameReader reader(input, {});
  if (number > 0) {
    reader.index_now();
  }
  std::optional<Frame> frame = reader.read(number);
  if (!frame) {
    throw Error("{} has no frame {}", input.path.string(), number);
  }
  return *frame;
}

std::string refusal_of(const Input& input) {
  try {
    FrameReader reader(input, {});
    for (FrameNumber number = 0; reader.read(number);) {
      ++number;
    }
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

std::vector<double> values_of(const Frame& frame) {
  const auto& picture = std::get<HostPicture>(frame.picture);
  const PixelFormat& pixel = picture.format.pixel;
  int depth = pixel.sample_bytes() == 1 ? CV_8U : CV_16U;
  if (pixel.is_float) {
    depth = pixel.depth == 16 ? CV_16F : CV_32F;
  }
  std::vector<cv::Mat> planes;
  for (int plane = 0; plane < pixel.plane_count(); ++plane) {
    const PlaneExtent extent = picture.format.extent(plane);
    const cv::Mat stored(static_cast<int>(extent.rows),
                         static_cast<int>(extent.row_bytes) / pixel.sample_bytes(), depth,
                         picture.planes.at(plane).start, picture.planes.at(plane).pitch);
    stored.convertTo(planes.emplace_back(), CV_64F);
  }
  if (pixel.layout == Layout::gbr) {
    std::rotate(planes.begin(), planes.begin() + 2, planes.begin() + 3);
  }
  std::vector<double> values;
  const int width = planes.front().cols;
  for (int at = 0; at < width * planes.front().rows; ++at) {
    for (const cv::Mat& plane : planes) {
      const Size step = plane.size() == planes.front().size() ? Size{1, 1} : pixel.subsampling;
      values.push_back(plane.at<double>(at / width / step.height, at % width / step.width));
    }
  }
  return values;
}

std::vector<double> upright_values_of(const Frame& frame) {
  const std::vector<double> stored = values_of(frame);
  const Size size = frame.format().size;
  const Orientation& orientation = frame.presentation.orientation;
  const int width = orientation.upright(size).width;
  const auto channels = static_cast<std::ptrdiff_t>(stored.size() / size.area());
  std::vector<double> values;
  for (int at = 0; at < size.width * size.height; ++at) {
    const Point from = orientation.stored_point({at % width, at / width}, size);
    const auto first = stored.begin() + (((from.y * size.width) + from.x) * channels);
    values.insert(values.end(), first, first + channels);
  }
  return values;
}

std::filesystem::path write_npy(const std::string& name, const std::string& type,
                                const std::string& shape, const std::string& data,
                                bool is_fortran_order, int version) {
  const std::string header =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}  \n", type,
                  is_fortran_order ? "True" : "False", shape);
  std::string start = "\x93NUMPY";
  start += {static_cast<char>(version), 0, static_cast<char>(header.size())};
  start.append(version == 1 ? 1 : 3, '\0');
  return write_file(name, start + header + data);
}

std::string profile_bytes(const std::string& space) {
  return std::string(16, '.') + space + std::string(120, '-');
}

std::string profile_of(const Frame& frame) {
  const IccProfile& profile = frame.format().colour.icc_profile;
  return profile ? std::string(profile.bytes->begin(), profile.bytes->end()) : "";
}

}  // namespace blitlens::test
