#include "tests/support/fault_injector.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <utility>

#include "core/base/device_call.hpp"

namespace blitlens::test {
namespace {

struct Plot {
  std::mutex mutex;
  std::set<Site> reached;
  Site target;
  FaultKind kind = FaultKind::once;
  bool has_injected = false;
};

Plot& plot() {
  static Plot instance;
  return instance;
}

Site site_of(const DeviceCall& call) {
  const std::filesystem::path file = call.site.file_name();
  return {file.parent_path().filename() / file.filename(), call.site.line(),
          std::string(call.name)};
}

bool note_site(const DeviceCall& call) {
  const std::scoped_lock lock(plot().mutex);
  plot().reached.insert(site_of(call));
  return false;
}

bool strike(const DeviceCall& call) {
  const std::scoped_lock lock(plot().mutex);
  const Site site = site_of(call);
  if (plot().has_injected) {
    return plot().kind == FaultKind::permanent && site.is_opencl() == plot().target.is_opencl();
  }
  plot().has_injected = site == plot().target;
  if (const char* log = std::getenv("BLITLENS_INJECTED_SITES");
      log != nullptr && plot().has_injected) {
    std::ofstream(log, std::ios::app) << site.text() + '\n';
  }
  return plot().has_injected;
}

}  // namespace

std::string Site::text() const {
  return fmt::format("{}:{} {}", file, line, call);
}

CallSiteLog::CallSiteLog() {
  const std::scoped_lock lock(plot().mutex);
  plot().reached.clear();
  inject_faults(note_site);
}

CallSiteLog::~CallSiteLog() {
  inject_faults(nullptr);
}

std::set<Site> CallSiteLog::sites() {
  const std::scoped_lock lock(plot().mutex);
  return plot().reached;
}

FaultInjector::FaultInjector(const Site& site, FaultKind kind) {
  const std::scoped_lock lock(plot().mutex);
  plot().target = site;
  plot().kind = kind;
  plot().has_injected = false;
  inject_faults(strike);
}

FaultInjector::~FaultInjector() {
  inject_faults(nullptr);
}

bool FaultInjector::has_injected() {
  const std::scoped_lock lock(plot().mutex);
  return plot().has_injected;
}

}  // namespace blitlens::test
