// The Python class `blitlens.Array`.

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <string>
#include <utility>

#include <fmt/format.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "integrations/python/dlpack.hpp"
#include "integrations/python/element_names.hpp"
#include "integrations/python/gil.hpp"

namespace blitlens::python {
namespace {

using DlpackPair = std::pair<int, int>;

constexpr const char* download_hint =
    "the array is on a CUDA device; use torch.from_dlpack or the like to keep it there, or .cpu() "
    "to download it";

nb::tuple tuple_of(const Extents& extents) {
  return nb::tuple(nb::cast(extents));
}

std::string device_name(const Array& array) {
  const std::optional<int> device = array.device();
  return device ? fmt::format("cuda:{}", *device) : "cpu";
}

DlpackPair dlpack_device(const Array& array) {
  return {array.device() ? dlpack::cuda_device : dlpack::host, array.device().value_or(0)};
}

/// The array, ready for the stream on which the caller's array library now queues work.
Array on_current_stream(const Array& array) {
  const std::optional<int> device = array.device();
  if (!device) {
    return array;
  }
  const nb::object handle =
      nb::module_::import_("blitlens._arrays").attr("current_stream")(*device);
  return array.on(stream_from_handle(nb::cast<std::uintptr_t>(handle)));
}

Array packed_on_host(const Array& array) {
  const Array ready = on_current_stream(array);
  const WithoutGil unlocked;
  return ready.device() || !ready.elements().is_packed() ? ready.download() : ready;
}

/// The number of axes that the keys name, apart from those that an ellipsis stands for.
std::size_t count_indexed_axes(const nb::tuple& keys, std::size_t axes) {
  std::size_t indices = 0;
  std::size_t ellipses = 0;
  for (const nb::handle each : keys) {
    ellipses += each.ptr() == Py_Ellipsis ? 1 : 0;
    indices += each.ptr() != Py_Ellipsis && !each.is_none() ? 1 : 0;
  }
  if (indices > axes || ellipses > 1) {
    throw nb::index_error(fmt::format("too many indices for an array with {} axes", axes).c_str());
  }
  return indices;
}

/// Checks an integer key. A negative one counts from the end.
std::int64_t position_on_axis(nb::handle key, std::int64_t extent) {
  const Py_ssize_t index = PyNumber_AsSsize_t(key.ptr(), PyExc_IndexError);
  if (PyErr_Occurred() != nullptr) {
    throw nb::python_error();
  }
  if (index < -extent || index >= extent) {
    throw nb::index_error(
        fmt::format("index {} is outside an axis of length {}", index, extent).c_str());
  }
  return index < 0 ? index + extent : index;
}

/// NumPy's basic indexing: integers, slices, None and one ellipsis.
Array indexed(const Array& array, nb::handle key) {
  const nb::tuple keys =
      nb::isinstance<nb::tuple>(key) ? nb::borrow<nb::tuple>(key) : nb::make_tuple(key);
  const Elements& whole = array.elements();
  const std::size_t indices = count_indexed_axes(keys, whole.shape.size());

  Elements part{.data = whole.data, .type = whole.type, .device = whole.device};
  std::size_t axis = 0;
  const auto add_axis = [&](std::int64_t extent, std::int64_t stride) {
    part.shape.push_back(extent);
    part.strides.push_back(stride);
  };
  const auto keep_axes = [&](std::size_t count) {
    for (; count > 0; --count, ++axis) {
      add_axis(whole.shape[axis], whole.strides[axis]);
    }
  };
  for (const nb::handle each : keys) {
    if (each.is_none()) {
      add_axis(1, static_cast<std::int64_t>(element_size(whole.type)));
    } else if (each.ptr() == Py_Ellipsis) {
      keep_axes(whole.shape.size() - indices);
    } else if (nb::isinstance<nb::slice>(each)) {
      const auto [start, stop, step, count] =
          nb::borrow<nb::slice>(each).compute(whole.shape[axis]);
      part.data += count > 0 ? start * whole.strides[axis] : 0;
      add_axis(static_cast<std::int64_t>(count), whole.strides[axis] * (count > 1 ? step : 1));
      ++axis;
    } else if (PyIndex_Check(each.ptr()) != 0 && !nb::isinstance<nb::bool_>(each)) {
      part.data += position_on_axis(each, whole.shape[axis]) * whole.strides[axis];
      ++axis;
    } else {
      throw nb::type_error("an Array takes integers, slices, None and ... as indices");
    }
  }
  keep_axes(whole.shape.size() - axis);
  return array.view(std::move(part));
}

Array transposed(const Array& array, const Extents& axes) {
  const Elements& whole = array.elements();
  Extents each_axis(whole.shape.size());
  std::iota(each_axis.begin(), each_axis.end(), 0);
  if (!std::ranges::is_permutation(axes, each_axis)) {
    throw nb::value_error("axes must name each of the array's axes once");
  }
  Elements moved = whole;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    moved.shape[axis] = whole.shape[axes[axis]];
    moved.strides[axis] = whole.strides[axes[axis]];
  }
  return array.view(std::move(moved));
}

/// The array, ready for the stream that a DLPack consumer has named.
Array on_consumers_stream(const Array& array, std::optional<std::intptr_t> stream) {
  if (!array.device()) {
    if (stream.value_or(-1) != -1) {
      throw nb::value_error("an array on the CPU takes no stream");
    }
    return array;
  }
  if (stream == 0 || stream.value_or(1) < -1) {
    throw nb::value_error("DLPack names the default stream 1, and forbids this stream");
  }
  // A consumer that passes -1 orders the work itself, but has no way to learn our stream.
  return stream == -1 ? on_current_stream(array) : array.on(stream_from_handle(stream.value_or(1)));
}

nb::object export_dlpack(const Array& array, std::optional<std::intptr_t> stream,
                         std::optional<DlpackPair> max_version, std::optional<DlpackPair> device,
                         std::optional<bool> copy) {
  const bool is_download = array.device() && device == DlpackPair(dlpack::host, 0);
  if (device && device != dlpack_device(array) && !is_download) {
    throw nb::buffer_error(fmt::format("the array is on {}", device_name(array)).c_str());
  }
  // torch ends the process when it gets a negative stride.
  const bool is_reversed =
      std::ranges::any_of(array.elements().strides, [](std::int64_t stride) { return stride < 0; });
  const bool is_copy = is_download || copy.value_or(is_reversed);
  if (is_download && copy == false) {
    throw nb::buffer_error("a download is a copy, which copy=False forbids");
  }
  Array exported = is_download ? packed_on_host(array) : on_consumers_stream(array, stream);
  if (is_copy && !is_download) {
    const WithoutGil unlocked;
    exported = exported.copy();
  }
  return dlpack::capsule_of(exported, max_version && max_version->first >= 1, is_copy);
}

nb::dict cuda_array_interface(const Array& array) {
  const ElementNames& names = names_of(array.type());
  if (!array.device() || names.kind == 0) {
    throw nb::attribute_error("only a CUDA array of one of NumPy's types has this interface");
  }
  const Elements& elements = array.elements();
  const std::size_t size = element_size(array.type());
  nb::dict interface;
  interface["version"] = 3;
  interface["shape"] = tuple_of(elements.shape);
  interface["strides"] = elements.is_packed() ? nb::none() : nb::object(tuple_of(elements.strides));
  interface["typestr"] = fmt::format("{}{}{}", size == 1 ? '|' : '<', names.kind, size);
  interface["data"] =
      nb::make_tuple(elements.count() > 0 ? reinterpret_cast<std::uintptr_t>(elements.data) : 0,
                     array.is_read_only());
  // torch ignores this entry, so the stream has to be the one that it uses anyway.
  interface["stream"] = reinterpret_cast<std::uintptr_t>(on_current_stream(array).stream());
  return interface;
}

/// Why the buffer protocol cannot describe the array, or null.
const char* why_no_buffer(const Array& array) {
  if (array.device()) {
    return download_hint;
  }
  return names_of(array.type()).buffer_format == nullptr
             ? "NumPy has no bfloat16; use torch.from_dlpack or jax.numpy.from_dlpack"
             : nullptr;
}

int fill_buffer(PyObject* self, Py_buffer* view, int flags) {
  view->obj = nullptr;
  const auto refuse = [](const char* reason) {
    PyErr_SetString(PyExc_BufferError, reason);
    return -1;
  };
  const auto asks_for = [flags](int request) { return (flags & request) == request; };
  if (!nb::inst_ready(self)) {
    return refuse("the array is not initialised");
  }
  const Array& array = *nb::inst_ptr<Array>(self);
  const Elements& elements = array.elements();
  if (const char* reason = why_no_buffer(array)) {
    return refuse(reason);
  }
  if (asks_for(PyBUF_WRITABLE) && array.is_read_only()) {
    return refuse("the array is read-only");
  }
  const bool needs_packed =
      !asks_for(PyBUF_STRIDES) || asks_for(PyBUF_C_CONTIGUOUS) || asks_for(PyBUF_ANY_CONTIGUOUS);
  if ((needs_packed && !elements.is_packed()) || asks_for(PyBUF_F_CONTIGUOUS)) {
    return refuse("the array is not contiguous in the order that was asked for");
  }
  const auto size = static_cast<Py_ssize_t>(element_size(elements.type));
  // NOLINTBEGIN(cppcoreguidelines-pro-type-const-cast): consumers only read these
  *view = {.buf = elements.data,
           .obj = Py_NewRef(self),
           .len = elements.count() * size,
           .itemsize = size,
           .readonly = array.is_read_only() ? 1 : 0,
           .ndim = asks_for(PyBUF_ND) ? static_cast<int>(elements.shape.size()) : 1,
           .format = asks_for(PyBUF_FORMAT)
                         ? const_cast<char*>(names_of(elements.type).buffer_format)
                         : nullptr,
           .shape = asks_for(PyBUF_ND) ? const_cast<Py_ssize_t*>(elements.shape.data()) : nullptr,
           .strides = asks_for(PyBUF_STRIDES) ? const_cast<Py_ssize_t*>(elements.strides.data())
                                              : nullptr};
  // NOLINTEND(cppcoreguidelines-pro-type-const-cast)
  return 0;
}

nb::object as_numpy(nb::pointer_and_handle<Array> self, nb::handle dtype,
                    std::optional<bool> copy) {
  if (const char* reason = why_no_buffer(*self.p)) {
    throw nb::type_error(reason);
  }
  const char* function = copy.value_or(false) ? "array" : "asarray";
  return nb::module_::import_("numpy").attr(function)(nb::memoryview(self.h), dtype);
}

nb::tuple pickled_state(const Array& array) {
  if (array.device()) {
    throw nb::type_error("an Array on a CUDA device cannot be pickled; call .cpu() first");
  }
  const Array packed = packed_on_host(array);
  return nb::make_tuple(
      tuple_of(packed.shape()), names_of(packed.type()).dtype,
      nb::bytes(packed.data(), packed.elements().count() * element_size(packed.type())));
}

void restore_pickled(Array& array, const nb::tuple& state) {
  const auto bytes = nb::cast<nb::bytes>(state[2]);
  Array restored =
      Array::allocate(nb::cast<Extents>(state[0]),
                      element_type_named(nb::cast<std::string_view>(state[1])), {}, {});
  if (restored.elements().count() * element_size(restored.type()) != bytes.size()) {
    throw nb::value_error("the pickled array's bytes do not match its shape");
  }
  std::memcpy(restored.data(), bytes.data(), bytes.size());
  new (&array) Array(std::move(restored));
}

constexpr const char* array_doc =
    R"(An image or a batch of images, on the CPU or on a CUDA device.

Pass it to `torch.from_dlpack`, `cupy.from_dlpack`, `jax.numpy.from_dlpack` or `numpy.asarray`.
They share its memory and keep it alive, and their streams wait for it on the device.
Indexing with integers and slices gives a view.)";

}  // namespace

void bind_array(nb::module_& module) {
  using namespace nb::literals;
  static const std::array<PyType_Slot, 2> slots{
      {{Py_bf_getbuffer, reinterpret_cast<void*>(fill_buffer)}, {0, nullptr}}};

  nb::class_<Array> type(module, "Array", nb::type_slots(slots.data()), nb::is_weak_referenceable(),
                         array_doc);
  type.def_prop_ro(
          "shape", [](const Array& self) { return tuple_of(self.shape()); },
          "The length of each axis.")
      .def_prop_ro(
          "ndim", [](const Array& self) { return self.shape().size(); }, "The number of axes.")
      .def_prop_ro(
          "strides", [](const Array& self) { return tuple_of(self.elements().strides); },
          "The step along each axis, in bytes.")
      .def_prop_ro(
          "dtype", [](const Array& self) { return names_of(self.type()).dtype; },
          "The name of the elements' type, such as 'uint8'.")
      .def_prop_ro("device", &device_name, "'cpu', or a CUDA device such as 'cuda:0'.")
      .def("transpose", &transposed, "axes"_a, "A view with the axes in this order.")
      .def(
          "cpu", [](const Array& self) { return self.device() ? packed_on_host(self) : self; },
          "The array on the CPU. From a CUDA device, this waits for it and downloads it.")
      .def("__getitem__", &indexed, "key"_a.none())
      .def("__len__",
           [](const Array& self) {
             if (self.shape().empty()) {
               throw nb::type_error("an array with no axes has no length");
             }
             return self.shape().front();
           })
      .def("__iter__", [](nb::handle self) { return nb::steal(PySeqIter_New(self.ptr())); })
      .def("__repr__",
           [](const Array& self) {
             return fmt::format("blitlens.Array(shape={}, dtype='{}', device='{}')",
                                nb::repr(tuple_of(self.shape())).c_str(),
                                names_of(self.type()).dtype, device_name(self));
           })
      .def("__dlpack_device__", &dlpack_device)
      .def("__dlpack__", &export_dlpack, nb::kw_only(), "stream"_a = nb::none(),
           "max_version"_a = nb::none(), "dl_device"_a = nb::none(), "copy"_a = nb::none())
      .def_prop_ro("__cuda_array_interface__", &cuda_array_interface)
      .def("__array__", &as_numpy, "dtype"_a = nb::none(), "copy"_a = nb::none())
      .def("__getstate__", &pickled_state)
      .def("__setstate__", &restore_pickled)
      // The rest is for the package's own Python code.
      .def_prop_ro("_ordinal", &Array::device)
      .def_prop_ro("_is_read_only", &Array::is_read_only)
      .def_prop_ro(
          "_stream",
          [](const Array& self) { return reinterpret_cast<std::uintptr_t>(self.stream()); })
      .def("_on", [](const Array& self,
                     std::uintptr_t stream) { return self.on(stream_from_handle(stream)); })
      .def("_empty_like", [](const Array& self) {
        return Array::allocate(self.shape(), self.type(), self.device(), self.stream());
      });
  type.attr("__module__") = "blitlens";
}

}  // namespace blitlens::python
