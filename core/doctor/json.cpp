#include "core/doctor/json.hpp"

namespace blitlens {
namespace {

Json availability(const std::optional<Refusal>& refusal) {
  if (!refusal) {
    return {{"available", true}};
  }
  return {{"available", false}, {"reason", refusal->reason}, {"fix", refusal->fix}};
}

Json json_of_link(const std::optional<Link>& link) {
  if (!link) {
    return nullptr;
  }
  Json json{{"pinned_upload_gb_s", link->upload_rate},
            {"pinned_download_gb_s", or_null(link->download_rate)},
            {"pcie", nullptr}};
  if (const auto& pcie = link->pcie) {
    json["pcie"] = {{"generation", pcie->generation},
                    {"lanes", pcie->lanes},
                    {"gb_s", pcie->theoretical_rate()}};
  }
  return json;
}

}  // namespace

std::string json_text(const Json& json) {
  // A file name need not be UTF-8, and JSON must be.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json json_of(const ProbeResult& result) {
  Json json{{"id", result.strategy->id}};
  json.update(availability(result.refusal));
  return json;
}

Json json_of(const System& system) {
  Json json{{"blitlens", BLITLENS_VERSION}};
  for (const Component& component : system.components) {
    Json& entry = json[component.key] = availability(component.refusal);
    for (const Fact& fact : component.facts) {
      entry[fact.key] = fact.value;
    }
    for (int index = 0; const std::string& name : component.devices.names) {
      entry["devices"].push_back({{"id", fmt::format("{}:{}", component.key, index)},
                                  {"name", name},
                                  {"in_use", index == component.devices.in_use}});
      ++index;
    }
  }
  json["links"] = {{"cuda", json_of_link(system.links.cuda)},
                   {"opencl", json_of_link(system.links.opencl)},
                   {"gl", json_of_link(system.links.gl)}};
  return json;
}

Json json_of(const Diagnosis& diagnosis) {
  Json probe_results = Json::array();
  for (const ProbeResult& result : diagnosis.probe_results) {
    probe_results.push_back(json_of(result));
  }
  return {{"schema", json_schema},
          {"system", json_of(diagnosis.system)},
          {"strategies", probe_results},
          {"auto", diagnosis.automatic != nullptr ? Json(diagnosis.automatic->id) : Json()}};
}

}  // namespace blitlens
