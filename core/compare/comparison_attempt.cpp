#include "core/compare/comparison_attempt.hpp"

#include <algorithm>
#include <functional>
#include <future>
#include <thread>
#include <utility>
#include <vector>

#include <opencv2/core/utility.hpp>
#include <sys/resource.h>

#include "core/backends/cuda/services.hpp"
#include "core/base/interrupt_scope.hpp"
#include "core/base/path_in_errors.hpp"
#include "core/compare/comparison_worker.hpp"
#include "core/compare/worker_plan.hpp"
#include "core/media/io/input_kind.hpp"
#include "core/source/decoder_choice.hpp"
#include "core/source/parallel/parallel_policy.hpp"
#include "core/source/source_decoder.hpp"

namespace blitlens {
namespace {

using ComparisonStage = ComparisonResult::Stage;

constexpr std::array both_sides{std::size_t{0}, std::size_t{1}};

void require_a_file(const Input& input) {
  with_path_in_errors(input.path, [&] {
    if (is_live(kind_of(input))) {
      throw Error(
          "is a pipe or a live input, and only files can be compared; export saves it to one");
    }
  });
}

/// The calling thread is the leading worker. It opens the files, which shows what NVDEC takes, and
/// then starts the other workers. While it looks for the offset, they already measure at an offset
/// of 0, which is the usual result.
class ComparisonAttempt : Immovable {
 public:
  ComparisonAttempt(const ComparisonRequest& request, KnownAboutFiles& known,
                    ComparisonProgress& progress, PaceGate& gate, const std::stop_token& stop)
      : request_(&request),
        known_(&known),
        progress_(&progress),
        gate_(&gate),
        on_stop_(stop, [this] { stop_.request_stop(); }),
        leader_(0, request, gate) {}

  /// Ends the other threads, which the members then join.
  ~ComparisonAttempt() {
    stop_.request_stop();
    if (!has_final_pass_) {
      final_pass_promise_.set_value(nullptr);
    }
  }

  void run() {
    const InterruptScope scope(stop_.get_token());
    start_indexing();
    open_files();
    const std::array timing{timing_of(0), timing_of(1)};
    std::optional<OffsetEstimate> offset =
        request_->offset ? OffsetEstimate{*request_->offset} : known_->searched_offset;
    const Pairing guess(timing[0], timing[1], offset ? offset->frames : 0);
    plan_ = plan_for(guess);
    if (plan_.nvdec > 0 && plan_.software > 0) {  // whose decoders need the cores
      cuda::sleep_while_waiting(leader_.meter().processor().backends());
    }
    progress_->edit([&](ComparisonResult& result) {
      result.stage = ComparisonStage::aligning;
      result.planes = planes_;
      result.backend = backend_->id;
      result.decoders = describe_decoders();
    });

    std::shared_ptr<MeasuringPass> pass = pass_for(guess);
    for (std::size_t number = 1; number < plan_.speeds().size(); ++number) {
      helpers_.emplace_back([this, number, pass] { help(number, pass); });
    }
    if (!offset) {
      offset = known_->searched_offset = search(guess);
    }
    if (offset->frames != guess.offset()) {
      pass->abandon();
      progress_->edit([](ComparisonResult& result) {
        result.frames.clear();
        result.conversions.clear();
      });
      pass = pass_for(Pairing(timing[0], timing[1], offset->frames));
    }
    final_pass_promise_.set_value(pass);
    has_final_pass_ = true;
    measure(*pass, *offset);
  }

 private:
  const Input& input(std::size_t side) const { return side == 0 ? request_->a : request_->b; }

  void start_indexing() {
    for (const std::size_t side : both_sides) {
      require_a_file(input(side));
      if (!known_->indexes.at(side)) {
        indexing_.at(side) = std::async(std::launch::async, [this, side] {
          const InterruptScope scope(stop_.get_token());
          return index_of(input(side), stop_.get_token());
        });
      }
    }
  }

  /// Opens the device, and reads the first frame of each file.
  void open_files() {
    Processor& processor = leader_.meter().processor();
    const bool wants_software = request_->workers.nvdec == 0;
    first_options_ = decoder_options(wants_software ? DecoderChoice::software : request_->decoder,
                                     processor.backends());
    const auto open = [&](std::size_t side, const DecoderOptions& options) {
      leader_.use_decoder(side, options, known_->indexes.at(side));
      leader_.reader(side).request(0);
    };
    DecoderOptions second_options = first_options_;
    second_options.nvdec = first_options_.nvdec ? first_options_.nvdec->sibling() : nullptr;
    open(0, first_options_);
    open(1, second_options);
    processor.configure_for_memory(request_->backend, {});
    backend_ = &processor.backend();

    std::array<Frame, 2> first;
    for (const std::size_t side : both_sides) {
      first.at(side) = next_frame_of(leader_.reader(side), stop_.get_token());
      const std::string codec = leader_.reader(side).info().codec;
      if (leader_.reader(side).decoder().is_nvdec && !decodes_exactly(codec) &&
          !first_options_.insist_on_nvdec) {
        open(side, {.why_not_nvdec = fmt::format("NVDEC's samples differ slightly in {}", codec)});
        first.at(side) = next_frame_of(leader_.reader(side), stop_.get_token());
      }
      decoders_.at(side) = leader_.reader(side).decoder();
      warn_about(side, leader_.reader(side).info().warning);
    }
    planes_ = leader_.meter().common_format_of(first[0], first[1]).planes;
    largest_ = std::max(first[0].format(), first[1].format(),
                        [](const auto& a, const auto& b) { return a.bytes() < b.bytes(); });
  }

  /// Waits for the file's index.
  VideoTiming timing_of(std::size_t side) {
    SharedIndex& index = known_->indexes.at(side);
    if (!index) {
      index = indexing_.at(side).get();
    }
    if (!index) {
      throw Error("the comparison was cancelled");
    }
    leader_.reader(side).use_index(index);
    return VideoTiming::of(leader_.reader(side).info(), index);
  }

  WorkerPlan plan_for(const Pairing& pairing) const {
    const FrameRange paired = pairing.paired().value_or(FrameRange{});
    WorkerLimits limits{.files_on_nvdec = static_cast<int>(
                            std::ranges::count_if(decoders_, &DecoderReport::is_nvdec)),
                        .cores = cv::getNumberOfCPUs(),
                        .pixels = static_cast<double>(largest_.size.area()) *
                                  static_cast<double>(paired.last - paired.first + 1)};
    if (limits.files_on_nvdec > 0) {
      limits.nvdec_decoders =
          AdaptiveParallelPolicy().max_decoders(first_options_.nvdec.get(), largest_.bytes());
    }
    return plan_workers(*request_, limits);
  }

  std::string describe_decoders() const {
    const auto describe_one = [&](const DecoderReport& decoder) -> std::string {
      if (!decoder.is_nvdec) {
        return fmt::format("software ({})", decoder.why_not_nvdec);
      }
      return plan_.software > 0 ? "NVDEC and software" : "NVDEC";
    };
    return decoders_[0] == decoders_[1] ? describe_one(decoders_[0])
                                        : fmt::format("A: {}, B: {}", describe_one(decoders_[0]),
                                                      describe_one(decoders_[1]));
  }

  std::shared_ptr<MeasuringPass> pass_for(const Pairing& pairing) {
    return std::make_shared<MeasuringPass>(pairing, plan_.speeds(), *progress_, stop_.get_token());
  }

  OffsetEstimate search(const Pairing& pairing) {
    return find_offset(pairing, largest_.size,
                       [&](ThumbnailRun& a, FrameNumber end_a, ThumbnailRun& b, FrameNumber end_b) {
                         leader_.read_thumbnails({&a, &b}, {end_a, end_b}, stop_.get_token());
                       });
  }

  void measure(MeasuringPass& pass, const OffsetEstimate& offset) {
    const Pairing& pairing = pass.pairing();
    progress_->edit([&](ComparisonResult& result) {
      result.stage = ComparisonStage::measuring;
      result.offset = offset;
      result.pairing = pairing;
    });
    if (!pairing.paired()) {
      throw Error("at an offset of {}, no frame of A has a partner; A has {} frames and B has {}",
                  offset.frames, pairing.a().index->count(), pairing.b().index->count());
    }
    leader_.measure(pass, planes_);
    if (stop_.stop_requested()) {
      return;
    }
    for (const std::size_t side : both_sides) {
      warn_about(side, describe(pass.damage().at(side)));
      if (const DecoderReport& now = leader_.reader(side).decoder();
          now.is_nvdec != decoders_.at(side).is_nvdec) {
        warn_about(side, "part of it was decoded in software: " + now.why_not_nvdec);
      }
    }
    progress_->edit([](ComparisonResult& result) { result.stage = ComparisonStage::finished; });
  }

  /// The thread of each worker but the first. If it fails, the others take over its frames.
  void help(std::size_t number, const std::shared_ptr<MeasuringPass>& first_pass) {
    const bool is_software = std::cmp_greater_equal(number, plan_.nvdec);
    if (is_software && plan_.nvdec > 0) {
      // The threads that feed NVDEC need little time, but must get it at once.
      setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
    }
    ComparisonWorker worker(number, *request_, *gate_);
    std::optional<Refusal> failure = refusal_from([&] {
      worker.meter().processor().configure(*backend_, FilterChain{});
      for (const std::size_t side : both_sides) {
        worker.use_decoder(side,
                           decoders_.at(side).is_nvdec && !is_software
                               ? extra_decoder_options(first_options_, ReadAhead::depth)
                               : DecoderOptions{},
                           known_->indexes.at(side));
      }
      worker.measure(*first_pass, planes_);
    });
    if (failure) {
      report_failed_helper(*failure);
      first_pass->give_back(number);
    }
    const std::shared_ptr<MeasuringPass> pass = std::shared_future(final_pass_).get();
    if (!pass || pass == first_pass) {
      return;
    }
    if (!failure) {
      failure = refusal_from([&] { worker.measure(*pass, planes_); });
    }
    if (failure) {
      report_failed_helper(*failure);
      pass->give_back(number);
    }
  }

  void report_failed_helper(const Refusal& failure) {
    warn("fewer decoders were used, because one failed: " + failure.reason);
  }

  void warn_about(std::size_t side, const std::string& warning) {
    if (!warning.empty()) {
      warn(fmt::format("{}: {}", input(side).path.string(), warning));
    }
  }

  void warn(const std::string& warning) {
    progress_->edit([&](ComparisonResult& result) {
      if (std::ranges::find(result.warnings, warning) == result.warnings.end()) {
        result.warnings.push_back(warning);
      }
    });
  }

  const ComparisonRequest* request_;
  KnownAboutFiles* known_;
  ComparisonProgress* progress_;
  PaceGate* gate_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> on_stop_;
  std::array<std::future<SharedIndex>, 2> indexing_;

  // Set before the helpers start.
  DecoderOptions first_options_;
  std::array<DecoderReport, 2> decoders_;
  const BackendInfo* backend_ = nullptr;
  std::string planes_;
  PictureFormat largest_;
  WorkerPlan plan_;

  // The pass at the offset that is settled on; null if the attempt ends before that.
  std::promise<std::shared_ptr<MeasuringPass>> final_pass_promise_;
  std::shared_future<std::shared_ptr<MeasuringPass>> final_pass_ = final_pass_promise_.get_future();
  bool has_final_pass_ = false;

  ComparisonWorker leader_;
  std::vector<std::jthread> helpers_;
};

}  // namespace

void attempt_comparison(const ComparisonRequest& request, KnownAboutFiles& known,
                        ComparisonProgress& progress, PaceGate& gate, const std::stop_token& stop) {
  const auto fail = [&](const std::string& reason) {
    progress.edit([&](ComparisonResult& result) {
      result.stage = ComparisonStage::failed;
      result.failure = reason;
    });
  };
  try {
    ComparisonAttempt(request, known, progress, gate, stop).run();
  } catch (const Unavailable& unavailable) {
    const auto& [reason, fix] = unavailable.refusal();
    fail(fix.empty() ? reason : fmt::format("{}. Fix: {}", reason, fix));
  } catch (const std::exception& error) {
    fail(error.what());
  }
}

}  // namespace blitlens
