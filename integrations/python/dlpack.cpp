#include "integrations/python/dlpack.hpp"

#include <memory>
#include <tuple>

#include <fmt/format.h>

#include "integrations/python/element_names.hpp"
#include "integrations/python/gil.hpp"

namespace blitlens::python::dlpack {
namespace {

/// DLManagedTensor, of DLPack before 1.0.
struct LegacyTensor {
  static constexpr const char* capsule_name = "dltensor";
  static constexpr const char* used_name = "used_dltensor";

  nb::dlpack::dltensor tensor;
  void* context = nullptr;
  void (*deleter)(LegacyTensor*) = nullptr;
};

/// DLManagedTensorVersioned.
struct VersionedTensor {
  static constexpr const char* capsule_name = "dltensor_versioned";
  static constexpr const char* used_name = "used_dltensor_versioned";
  static constexpr std::uint64_t read_only = 1;
  static constexpr std::uint64_t copied = 2;

  std::uint32_t major = 1;
  std::uint32_t minor = 0;
  void* context = nullptr;
  void (*deleter)(VersionedTensor*) = nullptr;
  std::uint64_t flags = 0;
  nb::dlpack::dltensor tensor;
};

ElementType element_type_of(nb::dlpack::dtype dtype) {
  for (const ElementNames& names : element_names) {
    if (names.dlpack_code == dtype.code && element_size(names.type) * 8 == dtype.bits &&
        dtype.lanes == 1) {
      return names.type;
    }
  }
  throw nb::type_error(fmt::format("an image holds booleans, integers or real numbers of 8 to 64 "
                                   "bits, and not DLPack's type {} of {} bits",
                                   dtype.code, dtype.bits * dtype.lanes)
                           .c_str());
}

std::optional<int> ordinal_of(nb::dlpack::device device) {
  if (device.device_type == host || device.device_type == cuda_host) {
    return std::nullopt;
  }
  if (device.device_type == cuda_device || device.device_type == cuda_managed) {
    return device.device_id;
  }
  throw nb::type_error("the array is neither on the CPU nor on a CUDA device");
}

Elements elements_of(const nb::dlpack::dltensor& tensor) {
  Elements elements = Elements::packed(
      static_cast<std::byte*>(tensor.data) + tensor.byte_offset, element_type_of(tensor.dtype),
      Extents(tensor.shape, tensor.shape + tensor.ndim), ordinal_of(tensor.device));
  for (int axis = 0; tensor.strides != nullptr && axis < tensor.ndim; ++axis) {
    // The product is unsigned, which also restores a negative stride that its producer divided as
    // an unsigned number.
    elements.strides[axis] = static_cast<std::int64_t>(
        static_cast<std::uint64_t>(tensor.strides[axis]) * element_size(elements.type));
  }
  return elements;
}

template <class Managed>
Managed* contents_of(PyObject* capsule) {
  if (PyCapsule_IsValid(capsule, Managed::capsule_name) == 0) {
    return nullptr;
  }
  return static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::capsule_name));
}

template <class Managed>
Opened take(nb::handle capsule, Managed* managed, bool is_read_only) {
  Elements elements = elements_of(managed->tensor);  // if this throws, the capsule still owns it
  PyCapsule_SetName(capsule.ptr(), Managed::used_name);
  const auto release = [managed] {
    if (managed->deleter != nullptr) {
      managed->deleter(managed);
    }
  };
  return {std::move(elements), owner_with_gil(release), is_read_only};
}

template <class Managed>
nb::object make_capsule(const Array& array, const Managed& header) {
  struct Exported {
    Managed managed;
    Array array;
    Extents shape;
    Extents strides;
  };
  const Elements& elements = array.elements();
  const auto size = static_cast<std::int64_t>(element_size(elements.type));
  std::unique_ptr<Exported> exported(new Exported{header, array, elements.shape, elements.strides});
  for (std::int64_t& stride : exported->strides) {
    stride /= size;
  }
  Managed& managed = exported->managed;
  managed.context = exported.get();
  managed.deleter = [](Managed* self) { delete static_cast<Exported*>(self->context); };
  managed.tensor = {
      .data = elements.data,
      .device = {elements.device ? cuda_device : host, elements.device.value_or(0)},
      .ndim = static_cast<std::int32_t>(elements.shape.size()),
      .dtype = {names_of(elements.type).dlpack_code, static_cast<std::uint8_t>(size * 8), 1},
      .shape = exported->shape.data(),
      .strides = exported->strides.data()};

  PyObject* capsule = PyCapsule_New(&managed, Managed::capsule_name, [](PyObject* self) {
    if (auto* unused = contents_of<Managed>(self)) {
      const nb::error_scope keep_error;
      unused->deleter(unused);
    }
  });
  if (capsule == nullptr) {
    throw nb::python_error();
  }
  std::ignore = exported.release();
  return nb::steal(capsule);
}

}  // namespace

Opened open(nb::handle capsule) {
  if (auto* managed = contents_of<VersionedTensor>(capsule.ptr())) {
    if (managed->major != 1) {
      throw nb::buffer_error(
          fmt::format("the array is in DLPack {}, and only 1 is known", managed->major).c_str());
    }
    // Writing to a copy would not change the producer's array.
    return take(capsule, managed,
                (managed->flags & (VersionedTensor::read_only | VersionedTensor::copied)) != 0);
  }
  if (auto* managed = contents_of<LegacyTensor>(capsule.ptr())) {
    return take(capsule, managed, false);
  }
  throw nb::type_error("__dlpack__ did not return an unused DLPack capsule");
}

nb::object capsule_of(const Array& array, bool is_versioned, bool is_copy) {
  if (is_versioned) {
    const std::uint64_t flags = (array.is_read_only() ? VersionedTensor::read_only : 0) |
                                (is_copy ? VersionedTensor::copied : 0);
    return make_capsule(array, VersionedTensor{.flags = flags});
  }
  if (array.is_read_only()) {
    throw nb::buffer_error("the array is read-only, which DLPack before 1.0 cannot say");
  }
  return make_capsule(array, LegacyTensor{});
}

}  // namespace blitlens::python::dlpack
