#include "core/image/crop.hpp"

#include <opencv2/imgproc.hpp>

#include "core/base/error.hpp"
#include "core/image/mat.hpp"
#include "core/image/region.hpp"

namespace blitlens {

void check_crop(const Rect& crop, Size picture) {
  const Rect inside = clipped_or_throw(crop, picture, "the crop");
  if (inside != crop) {
    throw Error("the crop {} reaches outside the {}x{} picture; {} would fit", rect_text(crop),
                picture.width, picture.height, rect_text(inside));
  }
}

bool splits_chroma(const PictureFormat& format, const Rect& area, Orientation turn) {
  if (!format.pixel.has_chroma()) {
    return false;
  }
  // In interlaced 4:2:0, four rows share two chroma rows, one for each field.
  const bool has_fields = format.has_field_chroma();
  const int columns = format.pixel.subsampling.width;
  const int rows = has_fields ? 4 : format.pixel.subsampling.height;
  const bool flips_columns = turn.transpose ? turn.flip_y : turn.flip_x;
  const bool flips_rows = turn.transpose ? turn.flip_x : turn.flip_y;
  return area.x % columns != 0 || area.y % rows != 0 ||
         (flips_columns && area.size.width % columns != 0) ||
         ((flips_rows || has_fields) && area.size.height % rows != 0);
}

HostPicture crop_to_444(const HostPicture& picture, const Rect& area,
                        std::vector<std::uint8_t>& storage) {
  PictureFormat format{picture.format.pixel, area.size, picture.format.colour};
  format.pixel.subsampling = {1, 1};
  storage.resize(format.bytes());
  const HostPicture result = HostPicture::packed(format, storage.data());

  for (int plane = 0; plane < format.pixel.plane_count(); ++plane) {
    const bool is_chroma = plane == 1 || plane == 2;
    const Size block = is_chroma ? picture.format.pixel.subsampling : Size{1, 1};
    const bool has_fields = is_chroma && picture.format.has_field_chroma();
    cv::Mat widened;
    cv::resize(as_mat(picture, plane), widened, {}, block.width, 1, cv::INTER_NEAREST);
    const cv::Mat columns = widened.colRange(area.x, area.x + area.size.width);
    const cv::Mat target = as_mat(result, plane);
    for (int row = 0; row < target.rows; ++row) {
      const int y = area.y + row;
      const int covering = has_fields ? (y / 4 * 2) + (y % 2) : y / block.height;
      // The last row of a field may have no chroma row of its own.
      columns.row(covering < columns.rows ? covering : covering - 2).copyTo(target.row(row));
    }
  }
  return result;
}

}  // namespace blitlens
