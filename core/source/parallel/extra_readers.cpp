#include "core/source/parallel/extra_readers.hpp"

#include <utility>

#include "core/base/error.hpp"
#include "core/base/interrupt_scope.hpp"
#include "core/source/parallel/frame_list.hpp"

namespace blitlens {

ExtraReaders::ExtraReaders(Input input, DecoderOptions first)
    : input_(std::move(input)), first_(std::move(first)) {}

void ExtraReaders::open(int count) {
  const std::scoped_lock lock(mutex_);
  while (std::ssize(openers_) < count) {
    openers_.emplace_back([this](const std::stop_token& stop) { open_one(stop); });
  }
}

int ExtraReaders::count() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(openers_.size());
}

FrameReader* ExtraReaders::wait_for(int number, const std::stop_token& stop) {
  open(number + 1);
  std::unique_lock lock(mutex_);
  if (!changed_.wait(lock, stop, [&] { return std::ssize(opened_) > number; })) {
    return nullptr;
  }
  const Opened& opened = opened_.at(number);
  if (!opened.reader) {
    throw Error("{}", opened.failure);
  }
  return opened.reader.get();
}

Damage ExtraReaders::damage() const {
  const std::scoped_lock lock(mutex_);
  Damage all;
  for (const Opened& opened : opened_) {
    all.add(opened.reader ? opened.reader->damage() : Damage{});
  }
  return all;
}

void ExtraReaders::open_one(const std::stop_token& stop) {
  const InterruptScope scope(stop);
  Opened opened;
  const std::optional<Refusal> failure = refusal_from([&] {
    auto reader =
        std::make_unique<FrameReader>(input_, extra_decoder_options(first_, frames_held_for_lists));
    reader->read(0, [&] { return stop.stop_requested(); });  // NVDEC opens at the first picture
    opened.reader = std::move(reader);
  });
  opened.failure = failure ? failure->reason : "";
  const std::scoped_lock lock(mutex_);
  opened_.push_back(std::move(opened));
  changed_.notify_all();
}

}  // namespace blitlens
