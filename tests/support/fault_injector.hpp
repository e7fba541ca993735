#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "core/base/ownership.hpp"

namespace blitlens::test {

/// Where a CUDA or OpenCL call is made.
struct Site {
  std::string file;  ///< such as "cuda/stream.cpp"
  unsigned line = 0;
  std::string call;

  bool is_opencl() const { return call.starts_with("cl"); }
  std::string text() const;
  auto operator<=>(const Site&) const = default;
};

/// Notes the sites that any thread reaches, for as long as it lives.
class CallSiteLog : Immovable {
 public:
  CallSiteLog();
  ~CallSiteLog();

  static std::set<Site> sites();
};

enum class FaultKind : std::uint8_t {
  once,      ///< as when memory runs out
  permanent  ///< as when the context is lost: every later call into that API fails too
};

/// Makes the next call at a site fail, for as long as it lives. One at a time. Each site that is
/// injected is added to the file that BLITLENS_INJECTED_SITES names.
class FaultInjector : Immovable {
 public:
  FaultInjector(const Site& site, FaultKind kind);
  ~FaultInjector();

  static bool has_injected();
};

}  // namespace blitlens::test
