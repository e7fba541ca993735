#include <opencv2/core/ocl.hpp>

#include "blitlens/opencl.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/backends/opencl/runtime/queue.hpp"
#include "core/backends/opencv/umat_view.hpp"
#include "core/base/error.hpp"

namespace blitlens::opencl {
namespace {

cl::Memory retained(cl_mem handle, cl_mem_object_type wanted, std::string_view wrong_type_message) {
  if (handle == nullptr) {
    api::reject("the cl_mem is null");
  }
  cl::Memory memory(handle, true);
  if (memory.getInfo<CL_MEM_TYPE>() != wanted) {
    api::reject("{}", wrong_type_message);
  }
  return memory;
}

void require_opencv_on_opencl() {
  if (!cv::ocl::useOpenCL()) {
    throw Error(
        "OpenCV has no OpenCL device on this thread. It uses a GPU, or the device that "
        "OPENCV_OPENCL_DEVICE names");
  }
}

}  // namespace

/// Holds either a UMat or a plain buffer.
struct View::Storage {
  cv::UMat umat;
  cl::Memory buffer;
  std::size_t bytes = 0;  ///< from the buffer's start to the end of the original view
};

View::View(cl_mem buffer, cv::Size size, int type, std::size_t pitch, std::size_t offset)
    : Pitched(size, type, pitch, offset) {
  const cl::Memory memory =
      retained(buffer, CL_MEM_OBJECT_BUFFER, "the cl_mem is an image, which needs an ImageView");
  check_within(memory.getInfo<CL_MEM_SIZE>());
  storage_ = std::make_shared<Storage>(cv::UMat(), memory,
                                       offset + (pitch * (size.height - 1)) + row_bytes());
}

View::View(const cv::UMat& mat)
    : Pitched({mat.cols, mat.rows}, mat.type(), mat.step[0], mat.offset),
      storage_(std::make_shared<Storage>(mat)) {
  if (mat.u->handle == nullptr) {
    api::reject("the UMat is in host memory, since OpenCV had no OpenCL device when it was made");
  }
}

cl_mem View::buffer() const {
  const cv::UMat& umat = storage_->umat;
  if (umat.empty()) {
    return storage_->buffer();
  }
  if (umat.u->refcount > 0) {
    api::reject("the UMat is mapped to the host for as long as the Mat from its getMat lives");
  }
  return static_cast<cl_mem>(umat.handle(cv::ACCESS_RW));
}

cv::UMat View::umat() const {
  cv::UMat mat = storage_->umat;
  if (mat.empty()) {
    require_opencv_on_opencl();
    if (api::context_of(buffer())() != cv::ocl::Context::getDefault().ptr()) {
      api::reject("the buffer is not of the OpenCL context that OpenCV uses on this thread");
    }
    mat = opencv::adopt_buffer(buffer(), storage_->bytes);
  }
  return opencv::region_of(mat, offset(), pitch(), size(), type());
}

View View::operator()(cv::Rect region) const {
  View part = *this;
  part.crop(region);
  return part;
}

View View::reshape(int channels) const {
  View reshaped = *this;
  reshaped.regroup(channels);
  return reshaped;
}

ImageView::ImageView(cl_mem image) {
  const auto memory = std::make_shared<cl::Memory>(retained(
      image, CL_MEM_OBJECT_IMAGE2D, "the cl_mem is not a 2D image. A buffer needs a View"));
  const cl::Image2D plane(image, true);
  image_ = {memory, image};
  size_ = {static_cast<int>(plane.getImageInfo<CL_IMAGE_WIDTH>()),
           static_cast<int>(plane.getImageInfo<CL_IMAGE_HEIGHT>())};
  pixel_bytes_ = plane.getImageInfo<CL_IMAGE_ELEMENT_SIZE>();
}

View View::allocate(cv::Size size, int type, cl_command_queue queue) {
  const std::size_t pitch = api::checked_row_bytes(size, type);
  const DeviceMemory memory(Device(api::checked_queue(queue)), pitch * size.height);
  return {memory.buffer()(), size, type, pitch};
}

std::shared_ptr<_cl_command_queue> create_queue(int device) {
  if (device < 0) {
    api::reject("OpenCL devices are numbered from 0, so there is no device {}", device);
  }
  struct DeviceAndQueue {
    Device device;
    Queue queue{device};
  };
  const Device opened{std::optional(device)};
  // A context that shares with GL could be used only on the calling thread.
  const auto owner = std::make_shared<DeviceAndQueue>(
      DeviceAndQueue{opened.shares_gl() ? opened.in_new_context() : opened});
  return {owner, owner->queue.get()()};
}

cl_command_queue opencv_queue() {
  require_opencv_on_opencl();
  return static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr());
}

}  // namespace blitlens::opencl
