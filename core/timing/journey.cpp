#include "core/timing/journey.hpp"

#include <algorithm>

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

Stop first_stop(std::span<const StageSummary> stages) {
  const auto is_at_work = [](const StageSummary& row) { return row.stage.kind != StageKind::wait; };
  const auto first = std::ranges::find_if(stages, is_at_work);
  const Stage stage = first != stages.end() ? first->stage : Stage{.kind = StageKind::decode};
  if (stage.kind != StageKind::decode) {
    return stop_in(stage.from);
  }
  const bool is_nvdec = stage.from == Memory::cuda;
  const std::string_view decoder = is_nvdec ? "NVDEC" : "decoder";
  return {realm_of(stage.from), stage.name == from_cache_stage ? "cache" : decoder};
}

}  // namespace

std::vector<Stop> journey_of(std::span<const StageSummary> stages) {
  std::vector<Stop> stops{first_stop(stages)};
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
