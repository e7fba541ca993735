#include "core/compare/worker_plan.hpp"

#include <algorithm>
#include <array>

namespace blitlens {

bool decodes_exactly(std::string_view codec) {
  constexpr auto exact = std::to_array<std::string_view>({"h264", "hevc", "av1", "vp8", "vp9"});
  return std::ranges::find(exact, codec) != exact.end();
}

std::vector<double> WorkerPlan::speeds() const {
  constexpr double software_beside_nvdec = 0.6;
  std::vector<double> all(nvdec, 1.0);
  all.resize(nvdec + software, nvdec > 0 ? software_beside_nvdec : 1.0);
  return all;
}

WorkerPlan plan_workers(const ComparisonRequest& request, const WorkerLimits& limits) {
  // A worker has to save more time than its decoders take to open.
  constexpr double pixels_for_a_worker = 64.0 * 3840 * 2160;
  const double most = request.is_background ? 2 : 16;
  const int worthwhile =
      static_cast<int>(std::min(1 + (limits.pixels / pixels_for_a_worker), most));
  // A software decoder has a thread for each core, but keeps only some of many cores busy.
  constexpr int cores_for_a_worker = 8;
  const int for_cores =
      request.is_background ? 1 : std::clamp(limits.cores / cores_for_a_worker, 1, 4);
  const ComparisonWorkers& wanted = request.workers;
  if (limits.files_on_nvdec == 0) {
    return {0, std::max(wanted.software.value_or(std::min(for_cores, worthwhile)), 1)};
  }

  // A decoder leaves its engine idle while it waits for its partner or hands a frame over, so
  // several engines get about a third more decoders than there are of them.
  const int for_engines = divide_up(limits.nvdec_decoders * 2, 3);
  const bool are_cores_free = limits.files_on_nvdec == 2;
  const int nvdec = std::max(
      wanted.nvdec.value_or(std::min(are_cores_free ? for_engines : for_cores, worthwhile)), 1);
  const bool adds_software = are_cores_free && request.decoder == DecoderChoice::automatic &&
                             !request.is_background && limits.cores >= cores_for_a_worker &&
                             worthwhile > nvdec;
  return {nvdec, wanted.software.value_or(adds_software ? 1 : 0)};
}

}  // namespace blitlens
