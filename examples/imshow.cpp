// Shows a simulation's floats in the viewer, from a program that has no Qt and no event loop. Stop
// it in a debugger, and you can still zoom into the picture and read its values.

#include <chrono>
#include <cmath>
#include <iostream>

#include <blitlens/imshow.hpp>

namespace {

cv::Mat wave_at(int step) {
  cv::Mat1f wave(360, 640);
  for (int y = 0; y < wave.rows; ++y) {
    for (int x = 0; x < wave.cols; ++x) {
      const double phase = (std::hypot(x - 320, y - 180) - step) / 8;
      wave(y, x) = static_cast<float>((1 + std::sin(phase)) / 2);
    }
  }
  return wave;
}

}  // namespace

int main() try {
  cv::Mat wave = wave_at(0);
  int step = 0;
  do {
    // A GpuMat is shown in the same way, and stays on the GPU: imshow("wave", gpu_mat, stream).
    blitlens::imshow("wave", wave);
    wave = wave_at(++step);
  } while (!blitlens::wait_for_window("wave", std::chrono::milliseconds(10)));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
