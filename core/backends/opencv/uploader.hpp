#pragma once

#include "core/backends/opencv/backend.hpp"

namespace blitlens::opencv {

/// Uploads each plane with Mat::copyTo(UMat). A frame in OpenCL memory is wrapped, and not copied.
class UMatUploader {
 public:
  explicit UMatUploader(Backend& backend) : backend_(&backend) {}

  UMatPicture upload(const Frame& frame, Recorder& recorder);

 private:
  Backend* backend_;
  UMatPicture picture_;
};

}  // namespace blitlens::opencv
