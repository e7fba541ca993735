#include "core/pipeline/kernel_builds.hpp"

#include <string_view>

#include "core/cuda/services.hpp"
#include "core/opencl/services.hpp"
#include "core/pipeline/planner.hpp"

namespace blitlens {
namespace {

bool is_ready(const std::shared_future<SharedKernelBuild>& build) {
  return build.wait_for(Duration::zero()) == std::future_status::ready;
}

}  // namespace

ops::UserKernel KernelBuilds::wait_for(const Filter& filter, const Strategy& strategy) {
  try {
    accept(filter.kernel(), build_of(filter.kernel(), strategy));
  } catch (const Unavailable&) {
    throw;
  } catch (const Error& errors) {
    const std::string_view lines = errors.what();
    throw Error("{}", lines.substr(0, lines.find('\n')));
  }
  return last_good(filter).value_or(ops::UserKernel{});
}

KernelBuilds::Newest KernelBuilds::newest(const Filter& filter, const Strategy& strategy) {
  using State = KernelReport::State;
  KernelReport report{filter.kernel(), State::compiling};
  try {
    if (const Build& build = build_of(filter.kernel(), strategy); is_ready(build)) {
      accept(filter.kernel(), build);
      report.state = State::running;
    }
  } catch (const Unavailable& unavailable) {
    const auto& [reason, fix] = unavailable.refusal();
    return {std::nullopt, {filter.kernel(), State::unsuited, false, reason + "; " + fix}};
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
                                                  const Strategy& strategy) {
  if (const std::optional<Refusal> refusal = refusal_to_run(*source, strategy)) {
    throw Unavailable(*refusal);
  }
  if (const auto found = builds_.find(source); found != builds_.end()) {
    return found->second;
  }
  // One that is still compiling stays, since letting go of it would wait.
  std::erase_if(builds_,
                [](const auto& old) { return old.first.expired() && is_ready(old.second); });
  const KernelCompiler compile = source->language == KernelLanguage::cuda
                                     ? cuda::kernel_compiler(*backends_)
                                     : opencl::kernel_compiler(*backends_);
  return builds_[source] = std::async(std::launch::async, compile, *source);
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
  // An earlier build may take other parameters.
  const Filter fitted = filter.with_kernel(found->second.source);
  return ops::UserKernel{found->second.build, fitted.kernel_arguments()};
}

}  // namespace blitlens
