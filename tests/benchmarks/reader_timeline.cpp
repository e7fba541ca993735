#include "tests/benchmarks/reader_timeline.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "core/base/error.hpp"
#include "core/source/decoder_choice.hpp"
#include "core/source/parallel/parallel_reader.hpp"

namespace blitlens::benchmark {
namespace {

/// Sums amounts in named rows, for each interval since it was made. Thread-safe.
class Timeline {
 public:
  explicit Timeline(Duration interval) : interval_(interval) {}

  void add(const std::string& name, double amount = 1) {
    const std::scoped_lock lock(mutex_);
    const Duration now = Clock::now() - began_;
    Row& row = rows_.try_emplace(name, Row{.first = now}).first->second;
    row.last = now;
    row.sums.resize((now / interval_) + 1);
    row.sums.back() += amount;
  }

  void print() {
    const std::scoped_lock lock(mutex_);
    fmt::print(stderr, "{:<24}{:>6}{:>6}  each {:.0f} ms\n", "ms", "first", "last",
               in_ms(interval_));
    for (const auto& [name, row] : rows_) {
      std::string sums;
      for (const double sum : row.sums) {
        sums += fmt::format("{:4.0f}", sum);
      }
      fmt::print(stderr, "{:<24}{:6.0f}{:6.0f} {}\n", name, in_ms(row.first), in_ms(row.last),
                 sums);
    }
  }

  int number_a_device() { return devices_++; }

 private:
  struct Row {
    Duration first{};
    Duration last{};
    std::vector<double> sums;
  };

  Duration interval_;
  Clock::time_point began_ = Clock::now();
  std::atomic<int> devices_ = 0;
  std::mutex mutex_;
  std::map<std::string, Row> rows_;
};

/// Passes every call on to a real device, and notes it. Each decoder has a device of its own.
class WatchedDevice final : public NvdecDevice {
 public:
  WatchedDevice(std::shared_ptr<const NvdecDevice> real, Timeline& timeline)
      : real_(std::move(real)),
        timeline_(&timeline),
        row_(fmt::format("frames of decoder {:2}", timeline.number_a_device())) {}

  AVBufferRef* reference() const override {
    timeline_->add("decoders opening");
    return real_->reference();
  }
  void wait() const override {
    real_->wait();
    timeline_->add(row_);
  }
  int engines() const override { return real_->engines(); }
  std::shared_ptr<const NvdecDevice> sibling() const override {
    return std::make_shared<WatchedDevice>(real_->sibling(), *timeline_);
  }
  std::size_t free_bytes() const override { return real_->free_bytes(); }

  std::shared_ptr<std::uint8_t> allocate(std::size_t bytes) const override {
    const auto began = Clock::now();
    std::shared_ptr<std::uint8_t> memory = real_->allocate(bytes);
    timeline_->add("allocating, ms", in_ms(Clock::now() - began));
    timeline_->add("allocations");
    return memory;
  }
  void copy(const CudaPicture& source, const CudaPicture& target) const override {
    const auto began = Clock::now();
    real_->copy(source, target);
    timeline_->add("copying, ms", in_ms(Clock::now() - began));
  }

 private:
  std::shared_ptr<const NvdecDevice> real_;
  Timeline* timeline_;
  std::string row_;
};

}  // namespace

void print_timeline(const std::filesystem::path& file, const Reading& reading) {
  const auto began = Clock::now();
  index_by_scanning(Input(file));
  fmt::print(stderr, "the index alone takes {:.0f} ms\n", in_ms(Clock::now() - began));

  Backends backends;
  DecoderOptions options = decoder_options(DecoderChoice::nvdec, backends);
  Timeline timeline(std::chrono::milliseconds(reading.is_in_order ? 200 : 100));
  options.nvdec = std::make_shared<WatchedDevice>(options.nvdec, timeline);
  ParallelReader reader(Input(file), options);
  const UseFrame count = [&](const Frame& /*frame*/) { timeline.add("frames to the caller"); };
  if (reading.is_in_order) {
    for (const FrameNumber number : reading.numbers) {
      count(reader.read(number).value_or(Frame{}));
    }
  } else {
    reader.read_each(reading.numbers, count);
  }
  timeline.print();
}

}  // namespace blitlens::benchmark
