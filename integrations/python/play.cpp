#include "blitlens/play.hpp"

#include <exception>
#include <stdexcept>
#include <string>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

#include "integrations/python/bindings.hpp"
#include "integrations/python/gil.hpp"
#include "integrations/python/shown_image.hpp"

namespace blitlens::python {
namespace {

/// A device frame moves into pooled memory, since another library may still read an Array on the
/// device after dropping it.
Array array_for_function(const PlayInput& input, cudaStream_t stream) {
  Array frame = Array::of(input.pixels, input.owner, stream);
  if (!frame.device()) {
    return frame;
  }
  const WithoutGil unlocked;
  Array pooled = frame.copy();
  cuda::Fence(stream).wait();
  return pooled;
}

/// `caller` is a `_Caller` of blitlens/_play.py. In place of an ordinary exception, its `process`
/// returns the text for the window.
PlayResult call_python_function(nb::handle caller, const PlayInput& input) {
  const nb::gil_scoped_acquire locked;
  cudaStream_t stream = stream_from_handle(nb::cast<std::uintptr_t>(caller.attr("stream")()));
  const nb::object returned =
      caller.attr("process")(array_for_function(input, stream), input.info.number);
  if (nb::isinstance<nb::str>(returned)) {
    throw std::runtime_error(nb::cast<std::string>(returned));
  }
  const auto& shown = nb::cast<const ShownImage&>(returned);
  return {shown.image, owner_of(returned), shown.device ? shown.stream : stream};
}

void play_through_python(const std::filesystem::path& file, nb::handle caller,
                         std::optional<int> device, bool paused, bool every_frame) {
  std::exception_ptr interruption;
  const PlayOptions options{device, paused, every_frame, [&] {
                              const nb::gil_scoped_acquire locked;
                              if (PyErr_CheckSignals() != 0) {
                                interruption = std::make_exception_ptr(nb::python_error());
                              }
                              return interruption != nullptr;
                            }};
  const PlayFunction process = [&](const PlayInput& input) -> std::optional<PlayResult> {
    try {
      return call_python_function(caller, input);
    } catch (const nb::python_error&) {  // KeyboardInterrupt or SystemExit
      interruption = std::current_exception();
      return std::nullopt;
    }
  };
  {
    const WithoutGil unlocked;
    play(file, process, options);
  }
  if (interruption) {
    std::rethrow_exception(interruption);
  }
}

}  // namespace

void bind_play(nb::module_& module) {
  module.def("play", &play_through_python, nb::arg("path"), nb::arg("caller"),
             nb::arg("device").none(), nb::arg("paused"), nb::arg("every_frame"));
}

}  // namespace blitlens::python
