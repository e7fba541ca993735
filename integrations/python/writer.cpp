// The compiled part of `blitlens.VideoWriter`, which makes one call at a time.

#include <memory>
#include <stdexcept>
#include <tuple>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "blitlens/video.hpp"
#include "integrations/python/gil.hpp"
#include "integrations/python/images.hpp"

namespace blitlens::python {
namespace {

class ArrayWriter {
 public:
  ArrayWriter(const std::filesystem::path& file, const WriterOptions& options)
      : writer_(std::make_unique<VideoWriter>(file, options)) {}
  ArrayWriter(const ArrayWriter&) = delete;
  ArrayWriter& operator=(const ArrayWriter&) = delete;
  ~ArrayWriter() { discard(); }

  void write(const Array& array, bool is_bgr) {
    if (!device_) {
      device_ = array.device();
    } else if (array.device() && array.device() != device_) {
      throw std::invalid_argument("the image is on another GPU than the earlier ones");
    }
    const OnDevice scope(device_);
    const Array image = as_image(array);
    const ChannelOrder order = is_bgr ? ChannelOrder::bgr : ChannelOrder::rgb;
    if (image.device()) {
      writer().write(view_of(image), image.stream(), order);
    } else {
      writer().write(mat_of(image), order);
    }
  }

  void finish() {
    const OnDevice scope(device_);
    writer().finish();
  }

  /// Frees the encoder, and removes the file unless it is finished.
  void discard() {
    if (getpid() != process_) {  // the file and the encoder's thread are the parent's
      std::ignore = writer_.release();
    }
    writer_.reset();
  }

  VideoWriter& writer() {
    if (!writer_) {
      throw std::invalid_argument("the writer is closed");
    }
    return *writer_;
  }

 private:
  std::unique_ptr<VideoWriter> writer_;
  std::optional<int> device_;
  pid_t process_ = getpid();
};

}  // namespace

void bind_writer(nb::module_& module) {
  using namespace nb::literals;
  const nb::call_guard<WithoutGil> unlocked;
  nb::class_<ArrayWriter>(module, "Writer")
      .def(
          "__init__",
          [](ArrayWriter* self, const std::filesystem::path& file, double fps,
             const std::string& codec, const std::string& pixel_format,
             std::optional<std::int64_t> bitrate, std::optional<int> qp, std::optional<int> gop,
             bool overwrite) {
            new (self) ArrayWriter(file, {.codec = codec,
                                          .bitrate = bitrate,
                                          .qp = qp,
                                          .gop = gop,
                                          .overwrite = overwrite,
                                          .fps = fps,
                                          .pixel_format = pixel_format});
          },
          "file"_a, "fps"_a, "codec"_a, "pixel_format"_a, "bitrate"_a.none(), "qp"_a.none(),
          "gop"_a.none(), "overwrite"_a, unlocked)
      .def("write", &ArrayWriter::write, unlocked)
      .def("finish", &ArrayWriter::finish, unlocked)
      .def("discard", &ArrayWriter::discard, unlocked)
      .def("encoder", [](ArrayWriter& self) { return self.writer().encoder(); })
      .def("take_notices", [](ArrayWriter& self) { return self.writer().take_notices(); });
}

}  // namespace blitlens::python
