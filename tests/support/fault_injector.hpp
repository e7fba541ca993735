#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "core/base/ownership.hpp"

// The library passes the status of each CUDA and OpenCL call to cuda::check or opencl::check. A
// test program that uses this header defines those two functions itself, and the dynamic linker
// prefers the program's definitions. The tests therefore run the library as it is installed, with
// no test hooks.
namespace blitlens::test {

/// A place in the library's source where a CUDA or OpenCL call is checked.
struct Site {
  std::string file;  ///< relative to core/, such as "backends/cuda/runtime/stream.cpp"
  unsigned line = 0;
  std::string call;

  bool is_opencl() const { return call.starts_with("cl"); }
  std::string text() const;
  auto operator<=>(const Site&) const = default;
};

/// Records the call sites that any thread reaches during this object's lifetime.
class CallSiteLog : Immovable {
 public:
  CallSiteLog();
  ~CallSiteLog();

  static std::set<Site> sites();
};

enum class FaultKind : std::uint8_t {
  once,        ///< the call fails once, as when memory runs out
  every_time,  ///< this call always fails, as if the driver lacked it; other calls work
  permanent    ///< every later call into the same API fails too, as when the context is lost
};

/// Makes the next call at `site` report that it ran out of memory. Only one injector may exist at a
/// time. Each site that has been made to fail is appended to the file that BLITLENS_INJECTED_SITES
/// names.
class FaultInjector : Immovable {
 public:
  FaultInjector(const Site& site, FaultKind kind);
  ~FaultInjector();

  static bool has_injected();
};

}  // namespace blitlens::test
