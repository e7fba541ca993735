// Runs your own OpenCL kernel on a cv::Mat, and on a region of a cv::UMat.

#define CL_HPP_TARGET_OPENCL_VERSION 200
#define CL_HPP_ENABLE_EXCEPTIONS

#include <iostream>

#include <CL/opencl.hpp>
#include <blitlens/opencl.hpp>

namespace ocl = blitlens::opencl;

int main() try {
  const cl::CommandQueue queue(ocl::opencv_queue(), true);
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const cl::Program program(context, R"(
    kernel void invert(global uchar* buffer, ulong offset, ulong pitch) {
      buffer[offset + get_global_id(1) * pitch + get_global_id(0)] ^= 255;
    })");
  program.build();  // the constructor would ask for OpenCL C 2.0, which not every device has
  cl::Kernel kernel(program, "invert");
  const auto invert = [&](const ocl::View& view) {
    kernel.setArg(0, cl::Buffer(view.buffer(), true));
    kernel.setArg(1, cl_ulong{view.offset()});
    kernel.setArg(2, cl_ulong{view.pitch()});
    queue.enqueueNDRangeKernel(kernel, {}, cl::NDRange(view.row_bytes(), view.size().height));
  };

  // A Mat has to be copied to the device. From pinned memory, the copy runs at full bus speed.
  cv::Mat mat = ocl::pinned_mat({1920, 1080}, CV_8UC1, queue());
  mat.setTo(200);
  const cl::Buffer buffer(context, CL_MEM_READ_WRITE, mat.total());
  const ocl::View on_device(buffer(), mat.size(), mat.type(), mat.step);
  const blitlens::PendingCopy upload = ocl::copy(mat, on_device, queue());
  invert(on_device);
  ocl::copy(on_device, mat, queue()).wait();
  std::cout << "Mat: " << cv::mean(mat)[0] << '\n';

  // A UMat is on the device already.
  const cv::UMat umat(1080, 1920, CV_8UC1, cv::Scalar(200));
  const cv::Rect box(100, 50, 640, 480);
  invert(umat(box));
  std::cout << "UMat: " << cv::mean(umat(box))[0] << " inside, "
            << cv::mean(umat.rowRange(0, box.y))[0] << " outside\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
