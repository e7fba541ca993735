#include "tests/support/saboteur.hpp"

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
  Harm harm = Harm::once;
  bool has_struck = false;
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
  if (plot().has_struck) {
    return plot().harm == Harm::for_good && site.is_opencl() == plot().target.is_opencl();
  }
  plot().has_struck = site == plot().target;
  if (const char* log = std::getenv("BLITLENS_STRUCK_SITES"); log != nullptr && plot().has_struck) {
    std::ofstream(log, std::ios::app) << site.text() + '\n';
  }
  return plot().has_struck;
}

}  // namespace

std::string Site::text() const {
  return fmt::format("{}:{} {}", file, line, call);
}

Census::Census() {
  const std::scoped_lock lock(plot().mutex);
  plot().reached.clear();
  inject_faults(note_site);
}

Census::~Census() {
  inject_faults(nullptr);
}

std::set<Site> Census::sites() {
  const std::scoped_lock lock(plot().mutex);
  return plot().reached;
}

Saboteur::Saboteur(const Site& site, Harm harm) {
  const std::scoped_lock lock(plot().mutex);
  plot().target = site;
  plot().harm = harm;
  plot().has_struck = false;
  inject_faults(strike);
}

Saboteur::~Saboteur() {
  inject_faults(nullptr);
}

bool Saboteur::has_struck() {
  const std::scoped_lock lock(plot().mutex);
  return plot().has_struck;
}

}  // namespace blitlens::test
