#include "core/process/kernel_builds.hpp"

#include <string_view>

#include "core/process/backend_table.hpp"

namespace blitlens {
namespace {

bool is_ready(const std::shared_future<SharedKernelBuild>& build) {
  return build.wait_for(Duration::zero()) == std::future_status::ready;
}

}  // namespace

KernelReport refused_kernel_report(SharedKernelSource source, const Refusal& refusal) {
  return {std::move(source), KernelReport::State::unsuited, false,
          refusal.reason + "; " + refusal.fix};
}

ops::UserKernel KernelBuilds::build(const Filter& filter) {
  accept(filter.kernel(), build_of(filter.kernel(), std::launch::deferred));
  return last_good(filter).value_or(ops::UserKernel{});
}

ops::UserKernel KernelBuilds::wait_for(const Filter& filter) {
  try {
    return build(filter);
  } catch (const Unavailable&) {
    throw;
  } catch (const Error& errors) {
    const std::string_view lines = errors.what();
    throw Error("{}", lines.substr(0, lines.find('\n')));
  }
}

KernelBuilds::Newest KernelBuilds::newest(const Filter& filter) {
  using State = KernelReport::State;
  KernelReport report{filter.kernel(), State::compiling};
  try {
    if (const Build& build = build_of(filter.kernel(), std::launch::async); is_ready(build)) {
      accept(filter.kernel(), build);
      report.state = State::running;
    }
  } catch (const Unavailable& unavailable) {
    return {std::nullopt, refused_kernel_report(filter.kernel(), unavailable.refusal())};
  } catch (const Error& errors) {
    report.state = State::rejected;
    report.message = errors.what();
  }
  std::optional<ops::UserKernel> kernel = last_good(filter);
  report.runs_earlier_build = kernel && report.state != State::running;
  return {std::move(kernel), std::move(report)};
}

bool KernelBuilds::is_compiling(const SharedKernelSource& source) const {
  const auto found = builds_.find(source);
  return found != builds_.end() && !is_ready(found->second);
}

std::optional<std::string> KernelBuilds::warning(const std::filesystem::path& file) const {
  const auto found = good_.find(file);
  return found != good_.end() ? found->second.build->warning() : std::nullopt;
}

void KernelBuilds::forget() {
  builds_.clear();
  good_.clear();
}

const KernelBuilds::Build& KernelBuilds::build_of(const SharedKernelSource& source,
                                                  std::launch how) {
  if (const auto found = builds_.find(source); found != builds_.end()) {
    return found->second;
  }
  // A build that is still compiling stays, since destroying its future would block.
  std::erase_if(builds_,
                [](const auto& old) { return old.first.expired() && is_ready(old.second); });
  const KernelCompiler compile = backend_for(source->language).kernel_compiler(*backends_);
  return builds_[source] = std::async(how, compile, *source);
}

void KernelBuilds::accept(const SharedKernelSource& source, const Build& build) {
  const SharedKernelBuild& built = build.get();
  good_[source->path] = {source, built};
}

std::optional<ops::UserKernel> KernelBuilds::last_good(const Filter& filter) const {
  const auto found = good_.find(filter.kernel()->path);
  if (found == good_.end()) {
    return std::nullopt;
  }
  // An earlier build may declare different parameters, so match the filter's values to those.
  const Filter fitted = filter.with_kernel(found->second.source);
  return ops::UserKernel{found->second.build, fitted.kernel_arguments(),
                         found->second.source->takes_floats};
}

}  // namespace blitlens
