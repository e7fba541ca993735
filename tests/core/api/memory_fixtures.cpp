#include "tests/core/api/memory_fixtures.hpp"

#include <GL/gl.h>

#include "core/backends/opencl/runtime/device.hpp"

namespace blitlens::test {

cv::Mat pixels_of(const RenderedTexture& texture) {
  cv::Mat pixels(texture.size, CV_8UC4);
  glBindTexture(GL_TEXTURE_2D, texture.name);
  glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data);
  glBindTexture(GL_TEXTURE_2D, 0);
  return pixels;
}

void OnOpenCl::SetUp() {
  skip_if_refused(strategy_id, refusal_from([] {
                    static const auto opencv = [] {
                      const auto own = cv::ocl::Context::fromDevice(
                          cv::ocl::Device::fromHandle(opencl::Device(std::optional(0)).get()()));
                      return cv::ocl::OpenCLExecutionContext::create(own, own.device(0));
                    }();
                    opencv.bind();
                  }));
}

cl::Context OnOpenCl::context() {
  return cl::CommandQueue(queue(), true).getInfo<CL_QUEUE_CONTEXT>();
}

cl::Buffer OnOpenCl::buffer_of(std::size_t bytes) {
  return {context(), CL_MEM_READ_WRITE, bytes};
}

opencl::View OnOpenCl::put(const cv::Mat& pixels) {
  constexpr std::size_t offset = 36;
  constexpr std::size_t padding = 60;
  const std::size_t pitch = (pixels.cols * pixels.elemSize()) + padding;
  View view(buffer_of(offset + (pitch * pixels.rows) - padding)(), pixels.size(), pixels.type(),
            pitch, offset);
  opencl::copy(pixels, view, queue()).wait();
  return view;
}

cv::Mat OnOpenCl::fetch(const View& view) {
  cv::Mat pixels;
  opencl::copy(view, pixels, queue()).wait();
  return pixels;
}

}  // namespace blitlens::test
