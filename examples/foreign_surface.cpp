// Blurs a box in an NV12 surface that a framework owns, as a DeepStream or GStreamer element would.

#include <iostream>

#include <blitlens/filters.hpp>
#include <cuda_runtime_api.h>

namespace gpu = blitlens::cuda;

int main() try {
  // What the framework hands you: a stream, a pointer, a pitch, and the row where UV starts.
  const cv::Size picture(1920, 1080);
  const cv::Size padded(1920, 1632);
  constexpr int uv_row = 1088;
  cudaStream_t stream = nullptr;
  void* data = nullptr;
  std::size_t pitch = 0;
  if (cudaStreamCreate(&stream) != cudaSuccess ||
      cudaMallocPitch(&data, &pitch, padded.width, padded.height) != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(cudaGetLastError()));
  }
  cudaMemset2D(data, pitch, 128, pitch, padded.height);
  cudaMemset2D(data, 2 * pitch, 0, pitch, picture.height / 2);  // black and white lines
  cudaMemset2D(static_cast<char*>(data) + pitch, 2 * pitch, 255, pitch, picture.height / 2);

  blitlens::Filters blur({"gaussian:size=31,sigma=5"});  // construct once, and reuse

  // For each frame.
  const gpu::Planes surface = gpu::Planes::split(gpu::View(data, padded, CV_8UC1, pitch), picture,
                                                 uv_row, {.range = blitlens::Range::full});
  const cv::Rect box(800, 880, 320, 200);
  blur.run(surface(box), stream);

  cv::Mat1b luma;
  gpu::copy(surface.y(), luma, stream).wait();
  double darkest = 0;
  double brightest = 0;
  cv::minMaxLoc(luma.colRange(0, box.x), &darkest, &brightest);
  std::cout << "Outside the box: " << darkest << " to " << brightest << '\n';
  cv::minMaxLoc(luma(box), &darkest, &brightest);
  std::cout << "Inside: " << darkest << " to " << brightest << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
