#include "core/api/reader_mark.hpp"

#include <memory>
#include <utility>

namespace blitlens::api {
namespace {

/// The deleter of a marked Owner. std::get_deleter finds it by its type.
struct ReaderMark {
  void operator()(const void* /*memory*/) { held.reset(); }

  Owner held;
  Colour colour;
};

}  // namespace

Owner with_reader_mark(Owner owner, const Colour& colour) {
  const void* memory = owner.get();
  return {memory, ReaderMark{std::move(owner), colour}};
}

const Colour* reader_mark_of(const Owner& owner) {
  const auto* mark = std::get_deleter<ReaderMark>(owner);
  return mark != nullptr ? &mark->colour : nullptr;
}

const Colour* reader_mark_of(const cv::Mat& image) {
  const Owner* owner = owner_of(image);
  return owner != nullptr ? reader_mark_of(*owner) : nullptr;
}

const Colour* reader_mark_of(const cuda::View& image) {
  return reader_mark_of(image.gpu_mat().owner());
}

}  // namespace blitlens::api
