// The part of Playback that adds, moves and removes the second video of a comparison.

#include <utility>

#include "core/playback/paired_source.hpp"
#include "core/playback/playback.hpp"

namespace blitlens {

void Playback::compare_with(std::optional<SecondVideo> second) {
  finish_kernels();  // closing a decoder could block behind them
  if (opening_ && opening_->follows_a_file()) {
    opening_.reset();
  }
  if (opening_) {
    OpenRequest& request = opening_->request;
    request.second = second;
    if (opening_->source) {
      pair_source(opening_->source, opening_->paired, request, request.time ? 0 : request.frame);
    }
  }
  if (!opening_ || opening_->is_resumed) {
    replace_second_video(std::move(second));
  }
}

void Playback::replace_second_video(std::optional<SecondVideo> second) {
  status_.second.reset();
  if (!file_.source) {  // it is being reopened
    if (second && opening_) {
      status_.second = {std::move(*second), {}};
    }
    return;
  }
  const bool was_paired = file_.paired != nullptr;
  file_.request.second = std::move(second);
  pair_source(file_.source, file_.paired, file_.request, position());
  if (!was_paired && file_.paired == nullptr) {
    return;
  }
  file_.order.reset();
  file_.damage_of_second.clear();
  pipeline_->start_generation("file");
  if (std::optional<Frame> current = current_.get(); current && current->is_paired) {
    current->reference.reset();
    current->is_paired = false;
    current_.set(std::move(*current));
  }
  // A source from a factory may have references of its own, which the partners had replaced.
  if (file_.paired != nullptr || file_.request.make_source) {
    renew_partner();
  }
  poll_second_video();
}

void Playback::set_offset(FrameNumber offset) {
  const auto apply = [offset](std::optional<SecondVideo>& second, PairedSource* paired) {
    if (second) {
      second->offset = offset;
    }
    if (paired != nullptr) {
      paired->set_offset(offset);
    }
  };
  if (opening_) {
    apply(opening_->request.second, opening_->paired);
  }
  if (!opening_ || opening_->is_resumed) {
    apply(file_.request.second, file_.paired);
    if (status_.second) {
      status_.second->video.offset = offset;
    }
    poll_second_video();
  }
}

void Playback::pair_source(std::unique_ptr<FrameSource>& source, PairedSource*& paired,
                           OpenRequest& request, FrameNumber first) {
  if (paired != nullptr) {
    source = std::exchange(paired, nullptr)->release_a();
  }
  if (request.second && source->source().live) {
    hooks_.notify(fmt::format("{} is live, so it cannot be compared with {}. Record it first.",
                              request.input.path.string(), request.second->input.path.string()));
    request.second.reset();
  }
  if (const std::optional<SecondVideo>& second = request.second) {
    const FileSource::Start start{
        .frame = PairedSource::likely_partner(first, second->offset),
        .order = {.wraps = false, .neighbours = policy_.settings().neighbours()},
        .builds_index = true};
    DecoderOptions decoder = wanted_decoder();
    decoder.pool = pipeline_->add_frame_pool();
    auto b = std::make_unique<FileSource>(second->input, std::move(decoder), start, hooks_.wake);
    auto both =
        std::make_unique<PairedSource>(std::move(source), std::move(b), start, second->offset);
    paired = both.get();
    source = std::move(both);
  }
  source->limit_cache(cache_bytes_);
}

void Playback::renew_partner() {
  if (!file_.seek) {
    file_.seek = Seek{position()};
  }
  file_.seek->holds_picture = true;
}

void Playback::poll_second_video() {
  if (file_.paired == nullptr || !file_.request.second) {
    if (file_.source) {
      status_.second.reset();
    }
    return;
  }
  const SecondVideo video = *file_.request.second;
  const std::optional<Frame>& current = current_.get();
  std::optional<std::string> failure = file_.paired->failure_of_b();
  if (!failure && current && current->is_paired && current->reference) {
    failure = why_too_large(*current->reference, video.input);
  }
  if (failure) {
    hooks_.notify(fmt::format("The comparison has stopped. {}", *failure));
    finish_kernels();
    replace_second_video(std::nullopt);
    return;
  }
  if (current && file_.paired->take_change_for(*current)) {
    renew_partner();
  }

  SourceStatus source = file_.paired->status_of_b();
  const SourceStatus before = status_.second ? status_.second->source : SourceStatus{};
  if (is_newly_in_software(before.decoder, source.decoder) && !expects_software()) {
    hooks_.notify(fmt::format("Decoding {} in software: {}.", video.input.path.string(),
                              source.decoder.why_not_nvdec));
  }
  if (source.info && !before.info && !source.info->warning.empty()) {
    hooks_.notify(fmt::format("{}: {}", video.input.path.string(), source.info->warning));
  }
  report_damage(source, file_.damage_of_second);
  status_.second = {video, std::move(source)};
}

}  // namespace blitlens
