#include "core/timing/journey.hpp"

namespace blitlens {
namespace {

Realm realm_of(Memory memory) {
  if (is_on_host(memory)) {
    return Realm::host;
  }
  return memory == Memory::gl ? Realm::gl : Realm::device;
}

Stop stop_in(Memory memory) {
  return {realm_of(memory), memory == Memory::gl ? "buffer" : name(memory)};
}

}  // namespace

std::vector<Stop> journey_of(std::span<const StageSummary> stages) {
  const bool is_from_nvdec = !stages.empty() && stages.front().stage.from == Memory::cuda;
  std::vector<Stop> stops{is_from_nvdec ? Stop{Realm::device, "NVDEC"}
                                        : Stop{Realm::host, "decoder"}};
  if (!stages.empty() && stages.front().stage.name == from_cache_stage) {
    stops.front().name = "cache";
  }
  for (const StageSummary& summary : stages) {
    const Stage& stage = summary.stage;
    if (stage.is_aside) {
      continue;
    }
    const bool is_there = stops.back().realm == realm_of(stage.from);
    if (stage.kind == StageKind::copy) {
      if (!is_there) {
        stops.push_back(stop_in(stage.from));  // which the kernels wrote from afar
      }
      stops.push_back(stop_in(stage.to));
      stops.back().copy = summary;
    } else if (stage.kind == StageKind::kernel) {
      if (!is_there || stops.size() == 1) {
        stops.push_back(stop_in(stage.from));
      }
      stops.back().name = kernels_stop;
    }
  }
  if (stops.back().realm != Realm::gl) {
    stops.push_back({Realm::gl});
  }
  stops.back().name = "texture";
  return stops;
}

}  // namespace blitlens
