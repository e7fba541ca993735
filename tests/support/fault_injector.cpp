#include "tests/support/fault_injector.hpp"

#include <atomic>
#include <cstdlib>
#include <fstream>
#include <mutex>

#include "core/backends/opencl/runtime/api.hpp"
#ifdef BLITLENS_HAS_CUDA
#include "core/backends/cuda/runtime/api.hpp"
#endif

namespace blitlens::test {
namespace {

struct Injection {
  enum class Mode : std::uint8_t { off, logging, injecting };

  std::atomic<Mode> mode = Mode::off;
  std::mutex mutex;  // guards the fields below
  std::set<Site> reached;
  Site target;
  FaultKind kind = FaultKind::once;
  bool has_injected = false;
};

/// The shared state. It is never destroyed, since the library makes checked calls until the program
/// ends.
Injection& injection() {
  static auto* const instance = new Injection;
  return *instance;
}

Site site_of(const DeviceCall& call) {
  const std::string_view file = call.site.file_name();
  constexpr std::string_view root = "core/";
  return {std::string(file.substr(file.rfind(root) + root.size())), call.site.line(),
          std::string(call.name)};
}

/// Whether a call that has succeeded is to be reported as failed.
bool is_to_fail(const DeviceCall& call) {
  Injection& state = injection();
  if (state.mode == Injection::Mode::off) {
    return false;
  }
  const std::scoped_lock lock(state.mutex);
  const Site site = site_of(call);
  if (state.mode == Injection::Mode::logging) {
    state.reached.insert(site);
    return false;
  }
  if (state.has_injected) {
    return state.kind == FaultKind::permanent
               ? site.is_opencl() == state.target.is_opencl()
               : state.kind == FaultKind::every_time && site == state.target;
  }
  state.has_injected = site == state.target;
  if (const char* log = std::getenv("BLITLENS_INJECTED_SITES");
      log != nullptr && state.has_injected) {
    std::ofstream(log, std::ios::app) << site.text() + '\n';
  }
  return state.has_injected;
}

}  // namespace

std::string Site::text() const {
  return fmt::format("{}:{} {}", file, line, call);
}

CallSiteLog::CallSiteLog() {
  const std::scoped_lock lock(injection().mutex);
  injection().reached.clear();
  injection().mode = Injection::Mode::logging;
}

CallSiteLog::~CallSiteLog() {
  injection().mode = Injection::Mode::off;
}

std::set<Site> CallSiteLog::sites() {
  const std::scoped_lock lock(injection().mutex);
  return injection().reached;
}

FaultInjector::FaultInjector(const Site& site, FaultKind kind) {
  const std::scoped_lock lock(injection().mutex);
  injection().target = site;
  injection().kind = kind;
  injection().has_injected = false;
  injection().mode = Injection::Mode::injecting;
}

FaultInjector::~FaultInjector() {
  injection().mode = Injection::Mode::off;
}

bool FaultInjector::has_injected() {
  const std::scoped_lock lock(injection().mutex);
  return injection().has_injected;
}

}  // namespace blitlens::test

namespace blitlens {

void opencl::check(cl_int status, const DeviceCall& call) {
  if (status != CL_SUCCESS) {
    throw_error(status, call);
  }
  if (test::is_to_fail(call)) {
    throw_error(CL_OUT_OF_RESOURCES, call);
  }
}

#ifdef BLITLENS_HAS_CUDA
void cuda::check(cudaError_t status, const DeviceCall& call) {
  if (status != cudaSuccess) {
    throw_error(status, call);
  }
  if (test::is_to_fail(call)) {
    throw_error(cudaErrorMemoryAllocation, call);
  }
}
#endif

}  // namespace blitlens
