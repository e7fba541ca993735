#include "core/process/backend_choice.hpp"

#include <algorithm>

namespace blitlens {

BackendPreference BackendPreference::of(const FilterChain& chain, std::optional<Memory> memory) {
  const auto user_kernel = std::ranges::find(chain, nullptr, &Filter::kind);
  return {
      user_kernel != chain.end() ? std::optional(user_kernel->kernel()->language) : std::nullopt,
      memory};
}

bool is_candidate(const BackendInfo& backend, const BackendPreference& preference,
                  const std::function<DeviceTraits()>& traits) {
  if (preference.language) {
    return backend.language == preference.language;
  }
  if (preference.memory) {
    return backend.memory == *preference.memory;
  }
  // Skip a device that is really the CPU: it does the same work as the CPU backend, plus copies.
  return !backend.uses_device() || traits().is_gpu;
}

std::optional<Refusal> refusal_to_run(const KernelSource& kernel, const BackendInfo& backend,
                                      std::string_view runner) {
  if (backend.language == kernel.language) {
    return std::nullopt;
  }
  const BackendInfo& needed = backend_for(kernel.language);
  const std::string_view article = needed.name.starts_with('O') ? "an" : "a";
  return Refusal{fmt::format("{} is {} {} kernel, which {} cannot run",
                             kernel.path.filename().string(), article, needed.name, runner),
                 fmt::format("it needs one of the {}-* strategies", needed.id)};
}

Refusal refusal_to_use(std::string_view chosen, const Refusal& refusal) {
  return {fmt::format("{} is unavailable: {}", chosen, refusal.reason), refusal.fix};
}

}  // namespace blitlens
