// ThreadSanitizer cannot see how TBB hands work over, and would call each of OpenCV's loops a race.

#include <opencv2/core/utility.hpp>

namespace {

[[gnu::constructor]] void keep_opencv_on_one_thread() {
  cv::setNumThreads(0);
}

}  // namespace
