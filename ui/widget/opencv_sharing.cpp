#include "ui/widget/opencv_sharing.hpp"

#include <QCoreApplication>

#include "blitlens/gl_interop.hpp"
#include "ui/widget/upload_context.hpp"

namespace blitlens::ui {
namespace {

/// Owns the GL-sharing OpenCL context that OpenCV uses. It must be destroyed while GL still exists.
struct OpenCvSharing : Immovable {
  OpenCvSharing() {
    const UploadContext::Scope current(*gl);
    opencl = opencl::share_with_gl();
  }

  ~OpenCvSharing() {
    const UploadContext::Scope current(*gl);
    opencl.getQueue().finish();
    opencl.release();
  }

  std::shared_ptr<UploadContext> gl = UploadContext::shared();
  cv::ocl::OpenCLExecutionContext opencl;
};

std::unique_ptr<OpenCvSharing>& opencv_sharing() {
  static std::unique_ptr<OpenCvSharing> sharing;
  return sharing;
}

}  // namespace

void share_opencv_with_gl() {
  std::unique_ptr<OpenCvSharing>& sharing = opencv_sharing();
  if (!sharing) {
    sharing = std::make_unique<OpenCvSharing>();
    qAddPostRoutine([] { opencv_sharing().reset(); });
  }
  sharing->opencl.bind();
}

}  // namespace blitlens::ui
