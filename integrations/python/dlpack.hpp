#pragma once

#include <cstdint>

#include <nanobind/ndarray.h>

#include "integrations/python/array.hpp"
#include "integrations/python/bindings.hpp"

// nanobind's own arrays ignore streams, so capsules are made and opened here.
namespace blitlens::python::dlpack {

enum DeviceType : std::uint8_t { host = 1, cuda_device = 2, cuda_host = 3, cuda_managed = 13 };

struct Opened {
  Elements elements;
  Owner owner;  ///< calls the producer's deleter
  bool is_read_only = false;
};

/// Takes the tensor out of a capsule of either kind.
Opened open(nb::handle capsule);

/// Makes a capsule that keeps the array alive. Its deleter does not need the GIL.
nb::object capsule_of(const Array& array, bool is_versioned, bool is_copy);

}  // namespace blitlens::python::dlpack
