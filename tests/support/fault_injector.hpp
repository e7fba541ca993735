#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "core/base/ownership.hpp"

// The library passes the status of each CUDA and OpenCL call to cuda::check or opencl::check. A
// test program that uses this header defines those two functions itself, and the dynamic linker
// prefers its definitions. So the library that is tested is the one that is installed, with no hook
// in it.
namespace blitlens::test {

/// A place in the library's source where a CUDA or OpenCL call is checked.
struct Site {
  std::string file;  ///< from core/, such as "backends/cuda/runtime/stream.cpp"
  unsigned line = 0;
  std::string call;

  bool is_opencl() const { return call.starts_with("cl"); }
  std::string text() const;
  auto operator<=>(const Site&) const = default;
};

/// Records the sites that any thread reaches, for as long as it lives.
class CallSiteLog : Immovable {
 public:
  CallSiteLog();
  ~CallSiteLog();

  static std::set<Site> sites();
};

enum class FaultKind : std::uint8_t {
  once,        ///< as when memory runs out
  every_time,  ///< as when the driver cannot do that call; all others work
  permanent    ///< as when the context is lost: every later call into that API fails too
};

/// Makes the next call at a site report that it ran out of memory. Only one may exist at a time.
/// Each site that has been made to fail is appended to the file that BLITLENS_INJECTED_SITES names.
class FaultInjector : Immovable {
 public:
  FaultInjector(const Site& site, FaultKind kind);
  ~FaultInjector();

  static bool has_injected();
};

}  // namespace blitlens::test
