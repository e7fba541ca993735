#pragma once

#include <functional>
#include <utility>

#include "blitlens/view.hpp"
#include "integrations/python/bindings.hpp"

namespace blitlens::python {

/// Releases the GIL for its lifetime. Unlike nanobind's guard, it does not abort the process when a
/// daemon thread's call ends while the interpreter is exiting.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
};

/// Returns an Owner that calls `release` with the GIL held, on whichever thread drops it last. Once
/// the interpreter is exiting, `release` is skipped.
Owner owner_with_gil(std::function<void()> release);

/// Returns an Owner that keeps a Python object alive, and that any thread may drop.
Owner owner_of(nb::handle object);

}  // namespace blitlens::python
