#include "core/compare/comparison_worker.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace blitlens {
namespace {

CodedFrame coded_frame(const Frame& frame, const VideoTiming& video) {
  const FrameNumber number = frame.presentation.number;
  return {number, video.index->bytes_of(number), frame.coding.picture_type, frame.coding.integrity};
}

FrameQuality quality_from(const Metrics& metrics, const std::string& planes) {
  constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
  const auto quality_of = [&](std::optional<double> psnr, std::optional<double> ssim) {
    return Quality{psnr.value_or(std::numeric_limits<double>::infinity()), ssim.value_or(unknown)};
  };
  FrameQuality quality{.average = quality_of(metrics.psnr(), metrics.ssim())};
  quality.planes.fill({unknown, unknown});
  for (const Metrics::Component& component : metrics.components) {
    if (const std::size_t plane = planes.find(component.name); plane != std::string::npos) {
      quality.planes.at(plane) = quality_of(component.psnr(), component.ssim);
    }
  }
  return quality;
}

}  // namespace

Frame next_frame_of(ReadAhead& reader, const std::stop_token& stop) {
  std::optional<Frame> frame = reader.take(stop);
  if (!frame) {
    throw Error("the comparison was cancelled");
  }
  return std::move(*frame);
}

ComparisonWorker::ComparisonWorker(std::size_t number, const ComparisonRequest& request,
                                   PaceGate& gate)
    : number_(number),
      request_(&request),
      gate_(&gate),
      meter_(request.devices, request.colour, request.is_background ? Cores::one : Cores::all) {}

void ComparisonWorker::use_decoder(std::size_t side, const DecoderOptions& options,
                                   SharedIndex index) {
  readers_.at(side) =
      std::make_unique<ReadAhead>(side == 0 ? request_->a : request_->b, options, std::move(index));
}

void ComparisonWorker::read_thumbnails(std::array<ThumbnailRun*, 2> runs,
                                       std::array<FrameNumber, 2> ends,
                                       const std::stop_token& stop) {
  std::array requested{runs[0]->end(), runs[1]->end()};
  while (runs[0]->end() < ends[0] || runs[1]->end() < ends[1]) {
    gate_->wait_until_admitted(number_, stop);
    for (std::size_t side = 0; side < runs.size(); ++side) {
      const FrameNumber end = std::min(ends.at(side), runs.at(side)->end() + ReadAhead::depth);
      for (FrameNumber& number = requested.at(side); number < end; ++number) {
        reader(side).request(number);
      }
    }
    for (std::size_t side = 0; side < runs.size(); ++side) {
      if (ThumbnailRun& run = *runs.at(side); run.end() < ends.at(side)) {
        const Frame frame = next_frame_of(reader(side), stop);
        run.thumbnails.push_back(meter_.thumbnail(frame));
        // The user is waiting for the offset, so only a long search spares playback.
        constexpr std::size_t urgent_frames = 128;
        if (run.thumbnails.size() > urgent_frames) {
          gate_->rest_after(frame.decode_time.value_or(Duration{}), stop);
        }
      }
    }
  }
}

void ComparisonWorker::measure(MeasuringPass& pass, const std::string& planes) {
  std::vector<FrameNumber> requested;
  try {
    measure_pairs(pass, planes, requested);
  } catch (...) {
    pass.give_back(number_, requested);
    throw;
  }
  reader(0).cancel();
  reader(1).cancel();
}

void ComparisonWorker::measure_pairs(MeasuringPass& pass, const std::string& planes,
                                     std::vector<FrameNumber>& requested) {
  const Pairing& pairing = pass.pairing();
  const std::stop_token end = pass.end();
  while (!end.stop_requested()) {
    const bool is_admitted = gate_->admits(number_);
    while (is_admitted && std::ssize(requested) < ReadAhead::depth) {
      const std::optional<FrameNumber> number = pass.next_for(number_);
      if (!number) {
        break;
      }
      requested.push_back(*number);
      reader(0).request(*number);
      reader(1).request(pairing.partner_of(*number).value_or(-1));
    }

    if (!requested.empty()) {
      const std::optional<Frame> a = reader(0).take(end);
      const std::optional<Frame> b = reader(1).take(end);
      if (!a || !b) {
        return;
      }
      const auto began = Clock::now();
      FrameQuality quality = quality_from(meter_.measure(*a, *b), planes);
      quality.a = coded_frame(*a, pairing.a());
      quality.b = coded_frame(*b, pairing.b());
      requested.erase(requested.begin());
      pass.add(quality, meter_.common_format_of(*a, *b).description,
               {reader(0).damage(), reader(1).damage()});
      gate_->rest_after(Clock::now() - began + a->decode_time.value_or(Duration{}) +
                            b->decode_time.value_or(Duration{}),
                        end);
    } else if (!is_admitted) {
      if (number_ > 0) {
        pass.give_back(number_);
      }
      gate_->wait_until_admitted(number_, end);
    } else if (number_ == 0) {
      pass.wait_for_frames();
    } else {
      return;
    }
  }
}

}  // namespace blitlens
