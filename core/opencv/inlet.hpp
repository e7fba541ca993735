#pragma once

#include "core/opencv/backend.hpp"

namespace blitlens::opencv {

/// Mat::copyTo(UMat), for each plane.
class UMatInlet {
 public:
  explicit UMatInlet(Backend& backend) : backend_(&backend) {}

  const UMatPicture& admit(const Frame& frame, Recorder& recorder);

 private:
  Backend* backend_;
  UMatPicture picture_;
};

}  // namespace blitlens::opencv
