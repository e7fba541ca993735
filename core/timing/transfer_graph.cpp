#include "core/timing/transfer_graph.hpp"

#include <algorithm>

namespace blitlens {
namespace {

MemoryDomain domain_of(Memory memory) {
  if (is_on_host(memory)) {
    return MemoryDomain::host;
  }
  return memory == Memory::gl ? MemoryDomain::gl : MemoryDomain::device;
}

TransferNode node_in(Memory memory) {
  return {domain_of(memory), memory == Memory::gl ? "buffer" : name(memory)};
}

TransferNode first_node(std::span<const StageSummary> stages) {
  const auto is_not_wait = [](const StageSummary& row) {
    return row.stage.kind != StageKind::wait && !row.stage.is_extra;
  };
  const auto first = std::ranges::find_if(stages, is_not_wait);
  const Stage stage = first != stages.end() ? first->stage : Stage{.kind = StageKind::decode};
  if (stage.kind != StageKind::decode) {
    return node_in(stage.from);
  }
  const bool is_nvdec = stage.from == Memory::cuda;
  if (stage.name == function_stage) {
    return {domain_of(stage.from), function_stage};
  }
  const std::string_view decoder = is_nvdec ? "NVDEC" : "decoder";
  return {domain_of(stage.from), stage.name == from_cache_stage ? "cache" : decoder};
}

}  // namespace

std::vector<TransferNode> transfer_graph_of(std::span<const StageSummary> stages) {
  std::vector<TransferNode> nodes{first_node(stages)};
  for (const StageSummary& summary : stages) {
    const Stage& stage = summary.stage;
    if (stage.is_extra) {
      continue;
    }
    const bool is_in_source_domain = nodes.back().domain == domain_of(stage.from);
    if (stage.kind == StageKind::copy) {
      if (!is_in_source_domain) {
        // The kernels wrote directly into this other domain.
        nodes.push_back(node_in(stage.from));
      }
      nodes.push_back(node_in(stage.to));
      nodes.back().copy = summary;
    } else if (stage.kind == StageKind::kernel) {
      if (!is_in_source_domain || nodes.size() == 1) {
        nodes.push_back(node_in(stage.from));
      }
      nodes.back().name = kernels_node;
    }
  }
  if (nodes.back().domain != MemoryDomain::gl) {
    nodes.push_back({MemoryDomain::gl});
  }
  nodes.back().name = "texture";
  return nodes;
}

}  // namespace blitlens
