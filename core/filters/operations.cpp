#include "core/filters/operations.hpp"

#include <algorithm>
#include <span>

#include <opencv2/imgproc.hpp>

#include "core/image/geometry.hpp"

namespace blitlens::ops {

using kernels::blur_run;
using kernels::blur_unroll;

static_assert(Gaussian::max_size + (2 * (blur_run - 1)) + (blur_unroll - 1) <=
              kernels::blur_weight_count);

Gaussian Gaussian::make(int size, double sigma) {
  Gaussian gaussian{size, sigma};
  gaussian.weights.radius = size / 2;
  gaussian.weights.reads = divide_up(size + blur_run - 1, blur_unroll) * blur_unroll;
  const cv::Mat_<float> taps = cv::getGaussianKernel(size, sigma, CV_32F);
  std::copy_n(taps[0], size, std::span(gaussian.weights.padded).begin() + (blur_run - 1));
  return gaussian;
}

}  // namespace blitlens::ops
