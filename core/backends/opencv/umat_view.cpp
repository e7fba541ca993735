#include "core/backends/opencv/umat_view.hpp"

#include <opencv2/core/ocl.hpp>

namespace blitlens::opencv {

cv::UMat adopt_buffer(cl_mem buffer, std::size_t bytes) {
  cv::UMat mat;
  // convertFromBuffer ignores the pitch and takes no offset, so only one byte is described to it.
  cv::ocl::convertFromBuffer(buffer, 1, 1, 1, CV_8U, mat);
  mat.u->size = bytes;  // if larger, filters would read padding as neighbouring pixels
  return mat;
}

cv::UMat region_of(cv::UMat mat, std::size_t offset, std::size_t pitch, cv::Size size, int type) {
  mat.flags = cv::UMat::MAGIC_VAL | type;
  mat.rows = size.height;
  mat.cols = size.width;
  // OpenCV 5 stores the size separately from rows and cols.
  mat.size[0] = mat.rows;
  mat.size[1] = mat.cols;
  mat.step[0] = pitch;
  mat.step[1] = mat.elemSize1() * mat.channels();
  mat.offset = offset;
  mat.updateContinuityFlag();
  if (mat.step[1] * mat.cols * mat.rows < mat.u->size) {
    mat.flags |= cv::UMat::SUBMATRIX_FLAG;
  }
  return mat;
}

}  // namespace blitlens::opencv
