#include "core/process/processor.hpp"

#include <algorithm>
#include <utility>

#include "core/filters/analyses/analysis_table.hpp"
#include "core/process/backend_choice.hpp"
#include "core/process/path_trial.hpp"

namespace blitlens {
namespace {

std::string title_of(const BackendInfo& backend) {
  return fmt::format("the {} backend", backend.name);
}

bool can_read(const TransferPath& path, const Frame& frame) {
  return is_on_host(frame.memory()) || path.reads(frame.memory());
}

/// A copy on the host that the next download does not overwrite.
std::shared_ptr<const Frame> lasting_download(const Frame& frame, Backends& backends,
                                              Recorder& recorder) {
  std::shared_ptr<const Frame> copy;
  recorder.extra(
      [&] { copy = std::make_shared<Frame>(pageable_copy(on_host(frame, backends, recorder))); });
  return copy;
}

}  // namespace

void Processor::move_to(const DeviceChoice& devices) {
  memory_path_.reset();
  executor_.reset();
  passes_.clear();
  last_.reset();
  kernel_builds_.forget();
  backends_.move_to(devices);
}

void Processor::configure(const BackendInfo& backend, std::vector<Pass> passes) {
  if (&backend != backend_) {
    memory_path_.reset();
    executor_.reset();
  }
  // The history survives a parameter change. It is invalid if the backend changes, or if the old
  // passes had no temporal filter to write it.
  if (&backend != backend_ || std::ranges::none_of(passes_, &Pass::needs_previous)) {
    last_.reset();
  }
  backend_ = &backend;
  passes_ = std::move(passes);
}

void Processor::configure(const BackendInfo& backend, const FilterChain& chain) {
  configure(
      backend, passes_for(chain, ConversionFusion::fused, [&](const Filter& filter) {
        if (const auto refusal = refusal_to_run(*filter.kernel(), backend, title_of(backend))) {
          throw Unavailable(*refusal);
        }
        return kernel_builds_.wait_for(filter);
      }));
}

void Processor::configure_for_memory(const BackendInfo* backend, const FilterChain& chain) {
  if (backend != nullptr && !backend->why_not_for_export.empty()) {
    backend = backend->substitute;
  }
  if (backend == nullptr) {
    configure(best_backend(chain), chain);
    return;
  }
  if (const std::optional<Refusal> refusal = refusal_from([&] { try_backend(*backend); })) {
    throw Unavailable(refusal_to_use(title_of(*backend), *refusal));
  }
  configure(*backend, chain);
}

void Processor::try_backend(const BackendInfo& backend) {
  Image result(trial_size);
  const OutputSpec output{{}, trial_size, HostPicture{{.size = trial_size}, {result.view().plane}}};
  try_test_patterns(*backend.open_memory_path(backends_, output), backends_,
                    [&] { return result; });
}

/// If no backend can run the user's kernel, this gives the best of the others, whose `configure`
/// then says what the kernel needs.
const BackendInfo& Processor::best_backend(const FilterChain& chain) {
  for (const BackendPreference& preference : {BackendPreference::of(chain), BackendPreference()}) {
    for (const BackendInfo* backend : backend_table()) {
      if (backend->why_not_for_export.empty() &&
          is_candidate(*backend, preference, [&] { return device_traits(*backend, backends_); }) &&
          !refusal_from([&] { try_backend(*backend); })) {
        return *backend;
      }
    }
  }
  throw Error("no backend gives the right pixels for a test pattern");
}

std::vector<std::string> Processor::kernel_warnings() const {
  return blitlens::kernel_warnings(passes_);
}

std::vector<std::string> Processor::take_new_kernel_warnings() {
  std::vector<std::string> fresh;
  for (const std::string& warning : kernel_warnings()) {
    if (!reported_warnings_.contains(warning)) {
      reported_warnings_.insert(warning);
      fresh.push_back(warning);
    }
  }
  return fresh;
}

Processor::Prepared Processor::prepare(const Frame& frame, TransferPath& path, Recorder& recorder,
                                       AnalysisSet analyses, bool keeps_yuv) {
  const Orientation orientation = frame.presentation.orientation;
  check_regions(passes_, orientation.upright(frame.format().size));
  const bool history_valid = prepare_history(frame, path, recorder, keeps_yuv);
  Frame readable = frame;
  if (frame.reference && any_reads(analyses, AnalysisInputs::frame_and_reference) &&
      !can_read(path, *frame.reference)) {
    readable.reference = lasting_download(*frame.reference, backends_, recorder);
  }
  return {readable_by(path, std::move(readable), recorder),
          {.passes = passes_,
           .analyses = analyses,
           .history_valid = history_valid,
           .frame_number = frame.presentation.number,
           .orientation = orientation}};
}

void Processor::render(const Frame& frame, const OutputSpec& output) {
  output_ = output;
  use_memory_path([&](TransferPath& path, Recorder& untimed) {
    const auto [readable, work] = prepare(frame, path, untimed, {}, output.keeps_yuv);
    process_frame(path, readable, work, backends_.kernel_monitor(), untimed);
  });
}

AnalysisResults Processor::analyse(const Frame& frame, AnalysisSet analyses, Cores cores) {
  use_memory_path([&](TransferPath& path, Recorder& untimed) {
    auto [readable, work] = prepare(frame, path, untimed, analyses);
    work.analysis_cores = cores;
    path.analyse(readable, work, untimed);
  });
  return memory_path_->analysis_results();
}

void Processor::use_memory_path(const std::function<void(TransferPath&, Recorder&)>& run) {
  if (!memory_path_) {
    memory_path_ = backend_->open_memory_path(backends_, output_);
  }
  try {
    Recorder untimed;
    run(*memory_path_, untimed);
  } catch (...) {
    memory_path_.reset();  // waits until the device has stopped using the caller's memory
    last_.reset();
    throw;
  }
}

void Processor::enqueue(const AnyPicture& source, const AnyTarget& target, void* stream) {
  if (!executor_) {
    executor_ = backend_->open_executor(backends_);
  }
  const auto* output = std::get_if<OutputSpec>(&target);
  const PictureFormat format =
      history_format(format_of(source), output != nullptr && output->keeps_yuv);
  const Work work{.passes = passes_,
                  .history_valid = last_ && last_->format == format,
                  .frame_number = enqueued_++};
  last_.reset();  // in case the run fails
  executor_->run(source, target, stream, work);
  last_ = {work.frame_number, format};
}

/// The pixel format and size in which a temporal filter stores such a source.
PictureFormat Processor::history_format(const PictureFormat& source, bool keeps_yuv) const {
  const Work before{
      .passes = {passes_.begin(), std::ranges::find_if(passes_, &Pass::needs_previous)},
      .returns_to_yuv = keeps_yuv && Work{passes_}.can_keep_yuv(source)};
  return {before.result_format(source).pixel, source.size};
}

Frame Processor::readable_by(const TransferPath& path, Frame frame, Recorder& recorder) {
  for (std::shared_ptr<const Frame>* neighbour : {&frame.previous, &frame.next}) {
    if (frame.deinterlace != Deinterlace::off && *neighbour && !can_read(path, **neighbour)) {
      *neighbour = lasting_download(**neighbour, backends_, recorder);
    }
  }
  if (!can_read(path, frame)) {
    const Frame downloaded = on_host(frame, backends_, recorder);
    frame.picture = downloaded.picture;
    frame.owner = downloaded.owner;
    frame.pinned_for = downloaded.pinned_for;
  }
  return frame;
}

/// Returns whether the backend's history image now holds the frame before this one.
bool Processor::prepare_history(const Frame& frame, TransferPath& path, Recorder& recorder,
                                bool keeps_yuv) {
  const PictureFormat format = history_format(frame.format(), keeps_yuv);
  const std::optional<LastFrame> last = last_;
  last_ = {frame.presentation.number, format, frame.is_second_field};

  const auto temporal = std::ranges::find_if(passes_, &Pass::needs_previous);
  if (temporal == passes_.end()) {
    return false;
  }
  if (frame.is_from_caller) {
    return last && last->format == format;
  }
  const std::optional<Frame> before = preceding_picture(frame);
  if (!before || history_format(before->format(), keeps_yuv) != format) {
    return false;
  }
  const FrameNumber number = before->presentation.number;
  if (last != LastFrame{number, format, before->is_second_field}) {
    const Work work{.passes = {passes_.begin(), temporal + 1},
                    .frame_number = number,
                    .returns_to_yuv = keeps_yuv && Work{passes_}.can_keep_yuv(frame.format()),
                    .orientation = before->presentation.orientation};
    recorder.extra(
        [&] { path.prime_history(readable_by(path, *before, recorder), work, recorder); });
  }
  return true;
}

}  // namespace blitlens
