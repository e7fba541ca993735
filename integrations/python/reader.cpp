// The compiled half of blitlens.VideoReader. blitlens/_reader.py is the other half.

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "integrations/python/array_reader.hpp"
#include "integrations/python/bindings.hpp"
#include "integrations/python/call_thread.hpp"
#include "integrations/python/element_names.hpp"
#include "integrations/python/gil.hpp"

namespace blitlens::python {
namespace {

/// The process that imported the module. Any other has been forked from it.
pid_t importing_process() {
  static const pid_t process = getpid();
  return process;
}

double as_python_seconds(std::chrono::duration<double> time) {
  return time.count();
}

/// An ArrayReader that any Python thread may call. The first call opens the file. Once it has been
/// closed or interrupted, and in a forked child, it is of no further use.
class SharedReader {
 public:
  SharedReader(std::filesystem::path file, ReaderOptions options, const FrameForm& form)
      : file_(std::move(file)), options_(std::move(options)), form_(form) {
    options_.stop = running_->thread.stop_token();
    if (process_ != importing_process()) {
      // OpenCV's threads do not exist in a forked child, and some of its builds wait for them.
      cv::setNumThreads(0);
    }
  }
  SharedReader(const SharedReader&) = delete;
  SharedReader& operator=(const SharedReader&) = delete;

  /// A forked child leaves its copy alone: the threads, the files' offsets and the CUDA objects are
  /// the parent's.
  ~SharedReader() {
    if (is_inherited()) {
      std::ignore = running_.release();
    }
  }

  bool is_usable() const { return !is_inherited() && !options_.stop.stop_requested(); }
  /// As it was after the latest call.
  const std::string& damage() const { return damage_; }

  void close() {
    if (!is_inherited()) {
      running_->thread.close();
    }
  }

  /// Returns `use(ArrayReader&)`.
  template <class Use>
  auto call(const Use& use) {
    std::optional<std::invoke_result_t<Use, ArrayReader&>> result;
    std::string damage;
    running_->thread.run([&] {
      std::optional<ArrayReader>& opened = running_->reader;
      ArrayReader& reader = opened ? *opened : opened.emplace(file_, options_, form_);
      result.emplace(use(reader));
      damage = reader.with_video([](const auto& video) { return video.damage(); });
    });
    damage_ = std::move(damage);
    return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access)
  }

  /// Returns `use(VideoReader&)`.
  auto ask(const auto& use) {
    return call([&](ArrayReader& reader) { return reader.with_video(use); });
  }

 private:
  struct Running {
    std::optional<ArrayReader> reader;  // only `thread` touches it
    CallThread thread{[this] { reader.reset(); }};
  };

  bool is_inherited() const { return getpid() != process_; }

  std::filesystem::path file_;
  ReaderOptions options_;
  FrameForm form_;
  pid_t process_ = getpid();
  std::string damage_;  // guarded by the GIL
  std::unique_ptr<Running> running_ = std::make_unique<Running>();
};

void construct_shared_reader(SharedReader* self, std::filesystem::path file,
                             std::optional<int> device, const std::optional<std::string>& dtype,
                             int channels, bool has_channels_first, DecoderChoice decoder,
                             std::optional<int> stream, bool sequence, std::pair<int, int> raw_size,
                             std::string raw_format, double rate) {
  const ReaderOptions options{.type = ReaderOptions::unchanged,
                              .stream = stream,
                              .sequence = sequence,
                              .raw_size = {raw_size.first, raw_size.second},
                              .raw_format = std::move(raw_format),
                              .rate = rate,
                              .decoder = decoder};
  const auto type = dtype ? std::optional(element_type_named(*dtype)) : std::nullopt;
  new (self) SharedReader(std::move(file), options, {device, type, channels, has_channels_first});
}

void bind_reader_facts(nb::class_<SharedReader>& reader) {
  const auto fact = [&](const char* name, auto of_video) {
    reader.def(name, [of_video](SharedReader& self) { return self.ask(of_video); });
  };
  fact("open", [](const auto& video) {
    return std::tuple(video.frame_rate(), video.is_live(), video.warning());
  });
  fact("first_frame", [](const auto& video) {
    const cv::Size size = video.upright_size();
    return std::tuple(size.width, size.height, video.bit_depth());
  });
  fact("count", [](const auto& video) { return video.frame_count(); });
  fact("duration", [](const auto& video) { return as_python_seconds(video.duration()); });
  fact("times", [](const auto& video) {
    std::vector<double> seconds;
    for (const std::chrono::nanoseconds time : video.frame_times()) {
      seconds.push_back(as_python_seconds(time));
    }
    return seconds;
  });
  fact("why_not_nvdec", [](const auto& video) { return video.why_not_nvdec(); });
  fact("decoders_used", [](const auto& video) { return video.decoders_used(); });
  fact("parallel_failure", [](const auto& video) { return video.parallel_failure(); });
}

}  // namespace

void bind_reader(nb::module_& module) {
  using namespace nb::literals;
  using Numbers = std::vector<std::int64_t>;
  importing_process();

  module.def("count_cuda_devices", &cuda::count_devices, nb::call_guard<WithoutGil>());
  module.def("current_cuda_device", &cuda::current_device, nb::call_guard<WithoutGil>());

  nb::enum_<DecoderChoice>(module, "Decoder")
      .value("auto", DecoderChoice::automatic)
      .value("nvdec", DecoderChoice::nvdec)
      .value("software", DecoderChoice::software);

  nb::class_<SharedReader> reader(module, "Reader");
  reader
      .def("__init__", &construct_shared_reader, "file"_a, "device"_a.none(), "dtype"_a.none(),
           "channels"_a, "has_channels_first"_a, "decoder"_a, "stream"_a.none(), "sequence"_a,
           "raw_size"_a, "raw_format"_a, "rate"_a)
      .def_prop_ro("is_usable", &SharedReader::is_usable)
      .def_prop_ro("damage", &SharedReader::damage)
      .def("close", &SharedReader::close)
      .def("frame_at",
           [](SharedReader& self, double seconds) {
             const std::chrono::duration<double> time(seconds);
             return self.ask([&](const auto& video) { return video.frame_at(time); });
           })
      .def(
          "read",
          [](SharedReader& self, std::optional<std::int64_t> number) {
            return self.call([&](ArrayReader& frames) { return frames.read(number); });
          },
          "number"_a.none())
      .def("read_batch",
           [](SharedReader& self, const Numbers& numbers) {
             return self.call([&](ArrayReader& frames) { return frames.read_batch(numbers); });
           })
      .def("read_list", [](SharedReader& self, const Numbers& numbers) {
        return self.call([&](ArrayReader& frames) { return frames.read_list(numbers); });
      });
  bind_reader_facts(reader);
}

}  // namespace blitlens::python
