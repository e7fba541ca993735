#include "core/doctor/doctor.hpp"

#include <algorithm>
#include <memory>

#include "core/render/prober.hpp"

namespace blitlens {
namespace {

std::string labelled(std::string_view label, std::string_view text) {
  return fmt::format("  {:<20}{}\n", label, text);
}

std::string labelled(std::string_view label, const Refusal& refusal) {
  return labelled(label, "unavailable: " + refusal.reason) + labelled("", "fix: " + refusal.fix);
}

std::string text_of(const Component& component) {
  std::string text = component.title + '\n';
  if (component.refusal) {
    text += labelled("status", *component.refusal);
  }
  for (auto [label, value] : component.facts) {
    std::ranges::replace(label, '_', ' ');
    text += labelled(label, value);
  }
  for (int index = 0; const std::string& name : component.devices.names) {
    text += labelled(fmt::format("--device {}:{}", component.key, index),
                     name + (index == component.devices.in_use ? ", in use" : ""));
    ++index;
  }
  return text;
}

}  // namespace

Diagnosis diagnose(const gl::ContextFactory& make_context, const DeviceChoice& devices,
                   const std::function<void(const ProbeResult&)>& on_result,
                   const std::stop_token& stop) {
  std::unique_ptr<gl::Context> context;
  const std::optional<Refusal> no_gl = refusal_from([&] { context = make_context(); });

  Backends backends(devices);
  Prober prober(backends);
  Diagnosis diagnosis;
  for (const Strategy& strategy : strategies()) {
    if (stop.stop_requested()) {
      return diagnosis;
    }
    if (no_gl) {
      prober.mark_failed(strategy, *no_gl);
    }
    diagnosis.probe_results.push_back({&strategy, prober.refusal_of(strategy)});
    if (on_result) {
      on_result(diagnosis.probe_results.back());
    }
  }

  const auto planned = make_plan({}, prober);
  if (const auto* plan = std::get_if<Plan>(&planned)) {
    diagnosis.automatic = plan->strategy;
  }
  diagnosis.system = examine_system(backends, no_gl);
  return diagnosis;
}

std::string to_text(const Diagnosis& diagnosis) {
  std::string text = "Blitlens " BLITLENS_VERSION "\n\n";
  for (const Component& component : diagnosis.system.components) {
    text += text_of(component);
  }
  text += "\nStrategies, each tried with a test pattern\n";
  for (const auto& [strategy, refusal] : diagnosis.probe_results) {
    text += refusal
                ? labelled(strategy->id, *refusal)
                : labelled(strategy->id,
                           strategy == diagnosis.automatic ? "works, and auto picks it" : "works");
  }
  return text;
}

}  // namespace blitlens
