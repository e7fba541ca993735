#include "integrations/python/gil.hpp"

#include <unistd.h>

namespace blitlens::python {
namespace {

bool is_interpreter_exiting() {
#if PY_VERSION_HEX >= 0x030d0000
  return Py_IsFinalizing() != 0;
#else
  return _Py_IsFinalizing() != 0;
#endif
}

/// Runs a call that takes the GIL. Before Python 3.14, an exiting interpreter ends such a thread by
/// unwinding its stack, which would terminate the process in a destructor. The thread sleeps until
/// the process ends instead, as it does in later versions.
template <class Call>
void sleep_if_ended(const Call& take_gil) noexcept {
  try {
    take_gil();
  } catch (...) {
    while (true) {
      pause();
    }
  }
}

}  // namespace

WithoutGil::~WithoutGil() {
  sleep_if_ended([this] { PyEval_RestoreThread(state_); });
}

Owner owner_with_gil(std::function<void()> release) {
  return {nullptr, [release = std::move(release)](const void*) {
            if (is_interpreter_exiting()) {
              return;
            }
            sleep_if_ended([&] {
              const PyGILState_STATE state = PyGILState_Ensure();
              release();
              PyGILState_Release(state);
            });
          }};
}

Owner owner_of(nb::handle object) {
  object.inc_ref();
  return owner_with_gil([object] { object.dec_ref(); });
}

}  // namespace blitlens::python
