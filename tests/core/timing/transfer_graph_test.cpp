#include "core/timing/transfer_graph.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace blitlens {
namespace {

using enum Memory;

/// The transfer graph as text, such as "host:decoder -upload-> device:kernels ... GL:texture".
std::string graph_text(Memory decoded_into, const std::vector<Stage>& stages) {
  std::vector<StageSummary> rows{{{"decode", StageKind::decode, decoded_into, decoded_into}}};
  for (const Stage& stage : stages) {
    rows.push_back({stage});
    rows.push_back({Stage::wait("between")});
  }
  std::string text;
  for (const auto& [domain, name, copy] : transfer_graph_of(rows)) {
    if (!text.empty()) {
      text += copy ? fmt::format(" -{}-> ", copy->stage.name) : " ... ";
    }
    text +=
        fmt::format("{}:{}", std::array{"host", "device", "GL"}.at(static_cast<int>(domain)), name);
  }
  return text;
}

Stage work_in(Memory memory) {
  return Stage::kernel("convert", memory, 1);
}

TEST(TransferGraph, OfADirectStrategyHasNoCopy) {
  EXPECT_EQ(graph_text(cuda, {work_in(cuda), work_in(cuda)}),
            "device:NVDEC ... device:kernels ... GL:texture");
}

TEST(TransferGraph, HasAnEdgeForEveryCopy) {
  EXPECT_EQ(
      graph_text(host, {Stage::copy("stage", host, pinned, 1), Stage::copy("up", pinned, cuda, 1),
                        work_in(cuda), Stage::copy("down", cuda, pinned, 1),
                        Stage::copy("in", pinned, gl, 1)}),
      "host:decoder -stage-> host:pinned -up-> device:kernels -down-> host:pinned -in-> "
      "GL:texture");
}

TEST(TransferGraph, ShowsSharedBuffersAsReachedWithoutACopy) {
  EXPECT_EQ(graph_text(cuda, {Stage::copy("over", cuda, gl, 1), work_in(opencl),
                              Stage::copy("in", gl, gl, 1)}),
            "device:NVDEC -over-> GL:buffer ... device:kernels ... GL:buffer -in-> GL:texture");
}

TEST(TransferGraph, OfTheCpuStaysOnTheHostUntilTheTexture) {
  EXPECT_EQ(graph_text(host, {work_in(host), Stage::copy("in", pinned, gl, 1)}),
            "host:decoder ... host:kernels -in-> GL:texture");
}

}  // namespace
}  // namespace blitlens
