#include "blitlens/view.hpp"

#include <limits>
#include <utility>

#include "core/api/misuse.hpp"
#include "core/api/reader_mark.hpp"

namespace blitlens {
namespace {

/// Releases the Owner of a wrapped Mat when OpenCV drops the last reference. It allocates nothing.
class OwnerReleaser final : public cv::MatAllocator {
 public:
  cv::UMatData* allocate(int /*dims*/, const int* /*sizes*/, int /*type*/, void* /*data*/,
                         std::size_t* /*step*/, cv::AccessFlag /*access*/,
                         cv::UMatUsageFlags /*usage*/) const override {
    return nullptr;
  }
  bool allocate(cv::UMatData* /*data*/, cv::AccessFlag /*access*/,
                cv::UMatUsageFlags /*usage*/) const override {
    return false;
  }
  void deallocate(cv::UMatData* data) const override {
    delete static_cast<Owner*>(data->userdata);
    delete data;
  }
};

const OwnerReleaser* owner_releaser() {
  static const auto* const releaser = new OwnerReleaser;  // never freed: a Mat may outlive statics
  return releaser;
}

void check_pitch(cv::Size size, int type, std::size_t pitch) {
  if (const std::size_t row = api::checked_row_bytes(size, type); pitch < row) {
    api::reject("a pitch of {} bytes is shorter than a row of {}, which takes {}{}", pitch,
                api::describe(size, type), row, api::nv12_hint(type));
  }
  if (pitch > std::numeric_limits<int>::max()) {
    api::reject("a pitch of {} bytes exceeds the limit of 2 GiB", pitch);
  }
  if (const std::size_t sample = CV_ELEM_SIZE1(type); pitch % sample != 0) {
    api::reject("a pitch of {} bytes does not hold whole samples of {}", pitch,
                cv::typeToString(type));
  }
}

}  // namespace

void api::check_region(cv::Rect region, cv::Size within) {
  if (region.empty() || region.x < 0 || region.y < 0 || region.width > within.width - region.x ||
      region.height > within.height - region.y) {
    reject("a region of {}x{} at {},{} does not lie within {}x{}", region.width, region.height,
           region.x, region.y, within.width, within.height);
  }
}

void api::check_two_dimensions(int dimensions) {
  if (dimensions > 2) {
    reject("an image has two dimensions, and this has {}", dimensions);
  }
}

std::size_t api::checked_row_bytes(cv::Size size, int type) {
  if (type != CV_MAT_TYPE(type)) {
    reject("{} is not one of OpenCV's types", type);
  }
  if (size.empty()) {
    reject("an image of {} is empty", describe(size, type));
  }
  return static_cast<std::size_t>(size.width) * CV_ELEM_SIZE(type);
}

cv::Mat wrap(void* start, cv::Size size, int type, std::size_t pitch, Owner owner) {
  check_pitch(size, type, pitch);
  if (start == nullptr) {
    api::reject("a null pointer cannot be wrapped");
  }
  cv::Mat mat(size, type, start, pitch);
  mat.u = new cv::UMatData(owner_releaser());
  mat.u->data = mat.u->origdata = mat.data;
  mat.u->size = mat.dataend - mat.datastart;
  mat.u->userdata = new Owner(std::move(owner));
  mat.addref();
  return mat;
}

const Owner* api::owner_of(const cv::Mat& image) {
  const bool is_wrapped = image.u != nullptr && image.u->currAllocator == owner_releaser();
  return is_wrapped ? static_cast<const Owner*>(image.u->userdata) : nullptr;
}

Pitched::Pitched(cv::Size size, int type, std::size_t pitch, std::size_t offset)
    : size_(size), type_(type), pitch_(pitch), offset_(offset) {
  check_pitch(size, type, pitch);
}

std::size_t Pitched::row_bytes() const {
  return api::checked_row_bytes(size_, type_);
}

void Pitched::check_within(std::size_t bytes) const {
  const std::size_t needed = (pitch_ * (size_.height - 1)) + row_bytes();
  if (const std::size_t left = bytes - std::min(offset_, bytes); needed > left) {
    api::reject(
        "a view of {} with a pitch of {} is larger than its allocation: it spans {} bytes, and "
        "there are {} from its start{}",
        api::describe(size_, type_), pitch_, needed, left, api::nv12_hint(type_));
  }
}

void Pitched::crop(cv::Rect region) {
  api::check_region(region, size_);
  offset_ += (region.y * pitch_) + (static_cast<std::size_t>(region.x) * CV_ELEM_SIZE(type_));
  size_ = region.size();
}

void Pitched::regroup(int channels) {
  const int samples = size_.width * CV_MAT_CN(type_);
  if (channels < 1 || channels > CV_CN_MAX || samples % channels != 0) {
    api::reject("a row of {} samples cannot be pixels of {}", samples, channels);
  }
  size_.width = samples / channels;
  type_ = CV_MAKETYPE(CV_MAT_DEPTH(type_), channels);
}

PendingCopy::PendingCopy(PendingCopy&& other) noexcept : wait_(std::exchange(other.wait_, {})) {}

PendingCopy& PendingCopy::operator=(PendingCopy&& other) noexcept {
  PendingCopy replaced(std::move(other));
  std::swap(wait_, replaced.wait_);
  return *this;
}

PendingCopy::~PendingCopy() {
  try {
    wait();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a later call reports it
  }
}

void PendingCopy::wait() {
  const std::function<void()> pending = std::exchange(wait_, {});
  if (pending) {
    pending();
  }
}

}  // namespace blitlens
