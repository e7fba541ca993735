#include "core/diagnose/doctor.hpp"

#include <algorithm>

#include "app/json.hpp"
#include "app/options.hpp"

namespace blitlens::app {
namespace {

Json availability(const std::optional<Refusal>& refusal) {
  if (!refusal) {
    return {{"available", true}};
  }
  return {{"available", false}, {"reason", refusal->reason}, {"fix", refusal->fix}};
}

Json to_json(const Diagnosis& diagnosis) {
  Json system{{"blitlens", BLITLENS_VERSION}};
  for (const Component& component : diagnosis.system) {
    Json& entry = system[component.key] = availability(component.refusal);
    for (const Fact& fact : component.facts) {
      entry[fact.key] = fact.value;
    }
  }
  Json verdicts = Json::array();
  for (const Verdict& verdict : diagnosis.verdicts) {
    Json entry{{"id", verdict.strategy->id}};
    entry.update(availability(verdict.refusal));
    verdicts.push_back(entry);
  }
  return {{"schema", json_schema},
          {"system", system},
          {"strategies", verdicts},
          {"auto", diagnosis.automatic != nullptr ? Json(diagnosis.automatic->id) : Json()}};
}

void print_line(std::string_view label, std::string_view text) {
  fmt::print("  {:<20}{}\n", label, text);
}

void print_refusal(std::string_view label, const Refusal& refusal) {
  print_line(label, "unavailable: " + refusal.reason);
  print_line("", "fix: " + refusal.fix);
}

void print_text(const Diagnosis& diagnosis) {
  for (const Component& component : diagnosis.system) {
    fmt::print("{}\n", component.title);
    if (component.refusal) {
      print_refusal("status", *component.refusal);
    }
    for (auto [label, value] : component.facts) {
      std::ranges::replace(label, '_', ' ');
      print_line(label, value);
    }
  }
  fmt::print("\nStrategies, each tried with a test pattern\n");
  for (const auto& [strategy, refusal] : diagnosis.verdicts) {
    if (refusal) {
      print_refusal(strategy->id, *refusal);
    } else {
      print_line(strategy->id,
                 strategy == diagnosis.automatic ? "works, and auto picks it" : "works");
    }
  }
}

}  // namespace

int doctor(const Options& options) {
  const ui::GlSession session(options.gl);
  const Diagnosis diagnosis = diagnose(session.factory());
  options.json ? print_json(to_json(diagnosis)) : print_text(diagnosis);

  // With --strategy or --decoder, the exit status answers for that one.
  for (const auto& [strategy, refusal] : diagnosis.verdicts) {
    if (strategy == options.settings.strategy && refusal) {
      throw Unavailable(refusal_to_use(*strategy, *refusal));
    }
  }
  if (options.decoder == DecoderChoice::nvdec) {
    Backends backends;
    decoder_options(options.decoder, backends);
  }
  return 0;
}

}  // namespace blitlens::app
