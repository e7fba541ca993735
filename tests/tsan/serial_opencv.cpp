// Makes OpenCV single-threaded. ThreadSanitizer cannot see TBB's synchronisation, and would report
// each of OpenCV's parallel loops as a data race.

#include <opencv2/core/utility.hpp>

namespace {

[[gnu::constructor]] void keep_opencv_on_one_thread() {
  cv::setNumThreads(0);
}

}  // namespace
