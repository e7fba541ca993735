#pragma once

#include <memory>
#include <vector>

#include <QObject>

namespace blitlens::test {

using SuiteMaker = std::unique_ptr<QObject> (*)();

inline std::vector<SuiteMaker>& registered_suites() {
  static std::vector<SuiteMaker> makers;
  return makers;
}

/// Adds a suite to those that run by default. Define one after the suite's class:
/// `const Registered<WindowTest> window_test;`
template <class Suite>
struct Registered {
  Registered() noexcept {
    registered_suites().push_back(
        []() -> std::unique_ptr<QObject> { return std::make_unique<Suite>(); });
  }
};

// These run only on some machines, or on request.
std::unique_ptr<QObject> make_kernel_on_cpu_opencl_test();
std::unique_ptr<QObject> make_faulting_kernel_test();

}  // namespace blitlens::test
