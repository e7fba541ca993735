#pragma once

#include <map>
#include <utility>
#include <vector>

#include "core/backends/common/backend.hpp"
#include "core/backends/common/work.hpp"
#include "core/base/error.hpp"
#include "core/filters/analyses/analysis_table.hpp"

namespace blitlens {

/// The part of an Executor that queues the analyses of one frame at a time, and reads their
/// results. It knows them only through their table. An analysis has no memory until its first run.
template <Backend B>
class AnalysisRunner {
 public:
  using Source = typename B::Source;
  using Pixels = typename B::Pixels;
  using Target = typename B::Target;
  using Stream = typename B::Stream;
  using Operands = typename B::Operands;

  struct Image {
    Pixels pixels;
    PictureFormat format;
  };

  explicit AnalysisRunner(B& backend) : backend_(&backend) {}

  /// Forgets the previous frame's results.
  void begin_frame() { queued_.clear(); }

  /// Queues the analyses of the frame's own planes. `reference` is null if the frame has none.
  void run_on_frame(const Source& frame, const Source* reference, const Work& work, Stream& stream,
                    Recorder& recorder) {
    for (const AnalysisInfo& row : analysis_table()) {
      const bool is_pair = row.inputs == AnalysisInputs::frame_and_reference;
      if (!work.analyses.has(row.analysis) || (!is_pair && row.inputs != AnalysisInputs::frame)) {
        continue;
      }
      if (is_pair && reference == nullptr) {
        throw Error("the frame has no reference picture to compute the {} against", row.name);
      }
      const Source& second = is_pair ? *reference : frame;
      const auto operands_for = [&](const AnalysisPlan::Launch& launch) {
        return is_pair ? Operands{frame.plane_view(launch.first_plane),
                                  second.plane_view(launch.second_plane)}
                       : Operands{.planes = &frame};
      };
      const std::size_t bytes = frame.format.bytes() + (is_pair ? second.format.bytes() : 0);
      run(row, {frame.format, frame.format, second.format, work.orientation, work.analysed_range},
          bytes, operands_for, Target(), work, stream, recorder);
    }
  }

  /// Queues the analyses of the filtered image. If one of them reads `unfiltered`, it also copies
  /// `filtered` to the target.
  void run_on_filtered(const PictureFormat& source, const Image& filtered, const Image& unfiltered,
                       const Target& target, const Work& work, Stream& stream, Recorder& recorder) {
    for (const AnalysisInfo& row : analysis_table()) {
      const bool is_pair = row.inputs == AnalysisInputs::filtered_and_unfiltered;
      if (!work.analyses.has(row.analysis) ||
          (!is_pair && row.inputs != AnalysisInputs::filtered)) {
        continue;
      }
      const auto operands_for = [&](const AnalysisPlan::Launch& /*launch*/) {
        return Operands{filtered.pixels, is_pair ? unfiltered.pixels : Pixels{}};
      };
      const std::size_t read = filtered.format.bytes();
      run(row, {source, filtered.format, unfiltered.format, work.orientation, work.analysed_range},
          is_pair ? (2 * read) + unfiltered.format.bytes() : read, operands_for,
          is_pair ? target : Target(), work, stream, recorder);
    }
  }

  /// Valid once the stream has finished the frame.
  AnalysisResults results() const {
    AnalysisResults results;
    for (const auto& [analysis, plan] : queued_) {
      plan.read(reductions_.at(analysis).fetched(), results);
    }
    return results;
  }

 private:
  void run(const AnalysisInfo& row, const AnalysedFrame& frame, std::size_t bytes,
           const auto& operands_for, const Target& target, const Work& work, Stream& stream,
           Recorder& recorder) {
    AnalysisPlan plan = row.plan(frame);
    auto& reduction = reductions_.try_emplace(row.analysis, *backend_).first->second;
    stream.time(Stage::kernel(row.name, B::memory, bytes), recorder, [&] {
      reduction.begin(plan.words, stream);
      for (AnalysisPlan::Launch& launch : plan.launches) {
        launch.call.cores = work.analysis_cores;
        reduction.launch(launch.call, operands_for(launch), target, stream);
      }
    });
    recorder.extra([&] { reduction.fetch(stream, recorder); });
    queued_.emplace_back(row.analysis, std::move(plan));
  }

  B* backend_;
  std::map<Analysis, typename B::Reduction> reductions_;
  std::vector<std::pair<Analysis, AnalysisPlan>> queued_;
};

}  // namespace blitlens
