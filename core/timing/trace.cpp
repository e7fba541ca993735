#include "core/timing/trace.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

namespace blitlens {
namespace {

constexpr std::array track_names{"race",           "decoder thread",  "pipeline thread",
                                 "device: upload", "device: kernels", "device: download",
                                 "device: GL"};

double in_us(Duration duration) {
  return static_cast<double>(duration.count()) / 1000;
}

nlohmann::json name_event(std::string_view what, int process, int track, std::string_view name) {
  return {
      {"ph", "M"}, {"name", what}, {"pid", process}, {"tid", track}, {"args", {{"name", name}}}};
}

/// The index of the first row that is free at `time`, to within 1 us, or `rows.size()` if none is.
std::size_t free_row(const std::vector<Clock::time_point>& rows, Clock::time_point time) {
  const auto is_free = [&](Clock::time_point from) {
    return from <= time + std::chrono::microseconds(1);
  };
  return std::ranges::find_if(rows, is_free) - rows.begin();
}

}  // namespace

void Trace::add(std::string_view strategy, const FrameTimings& timings) {
  auto& tracks = slices_[strategy];
  for (const auto& [stage, cpu, gpu, cpu_start, gpu_start] : timings.stages) {
    if (cpu) {
      const Track thread = stage.kind == StageKind::decode ? Track::decoder : Track::pipeline;
      tracks[thread].push_back({stage, cpu_start, *cpu, timings.frame});
    }
    if (gpu && gpu_start) {
      tracks[device_track(stage)].push_back({stage, *gpu_start, *gpu, timings.frame});
    }
  }
}

void Trace::add_phase(std::string_view strategy, std::string_view name, Clock::time_point start,
                      Clock::time_point end) {
  slices_[strategy][Track::phases].push_back({{name}, start, end - start});
}

Trace::Track Trace::device_track(const Stage& stage) {
  if (stage.to == Memory::gl && stage.from != Memory::cuda) {
    return Track::gl;
  }
  if (!stage.crosses_host()) {
    return Track::kernels;
  }
  return is_on_host(stage.from) ? Track::upload : Track::download;
}

std::string Trace::to_json() const {
  nlohmann::json events = nlohmann::json::array();
  for (int process = 0; const auto& [strategy, tracks] : slices_) {
    process += 100;  // leaves room for track ids, which must be unique across processes
    events.push_back(name_event("process_name", process, process, strategy));
    for (auto [track, slices] : tracks) {
      const int id = process + static_cast<int>(track);
      events.push_back(name_event("thread_name", process, id, track_names.at(id - process)));
      std::ranges::sort(slices, {}, &Slice::start);
      std::vector<Clock::time_point> rows{origin_};  // the time at which each row becomes free
      for (const auto& [stage, start, length, frame] : slices) {
        // Perfetto drops overlapping slices. Slices from parallel decoders therefore go into extra
        // rows, and slices that overlap through GPU clock error are shifted later.
        const std::size_t row = track == Track::decoder ? free_row(rows, start) : 0;
        const int row_id = row == 0 ? id : process + static_cast<int>(track_names.size() + row);
        if (row == rows.size()) {
          rows.push_back(origin_);
          events.push_back(name_event("thread_name", process, row_id, "further decoder"));
        }
        const Clock::time_point shown_start = std::max(start, rows[row]);
        rows[row] = shown_start + length + Duration(1);
        nlohmann::json event{{"ph", "X"},      {"name", stage.name},
                             {"pid", process}, {"ts", in_us(shown_start - origin_)},
                             {"tid", row_id},  {"dur", in_us(length)}};
        if (track != Track::phases) {
          event["cat"] = name(stage.kind);
          event["args"] = {{"frame", frame}, {"bytes", stage.bytes}};
        }
        events.push_back(std::move(event));
      }
    }
  }
  return nlohmann::json{{"traceEvents", std::move(events)}}.dump() + '\n';
}

}  // namespace blitlens
