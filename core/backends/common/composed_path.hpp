#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "core/backends/common/backends.hpp"
#include "core/backends/common/deinterlacer.hpp"
#include "core/backends/common/executor.hpp"
#include "core/backends/common/transfer_path.hpp"

namespace blitlens {

/// Every TransferPath is made of these three parts, of which only the sink knows the destination:
///
///   frame ──► Uploader ──► Executor ──► Sink ──► texture or memory
///
/// An uploader's `upload(frame, recorder)` returns the frame as a picture that the backend can
/// read. An uploader that satisfies BorrowsFromGl also has `upload_to_own_memory`, which avoids the
/// GL object, and a `reads` that tells which kinds of device memory it accepts.
template <Backend B, class Uploader, Sink S>
class ComposedPath final : public TransferPath {
 public:
  ComposedPath(B& backend, KernelMonitor& monitor, const auto& destination)
      : backend_(&backend),
        monitor_(&monitor),
        uploader_(backend),
        executor_(backend, &monitor),
        sink_(backend, destination) {}
  ~ComposedPath() override { backend_->drain(); }

  bool reads(Memory device_memory) const override {
    if constexpr (BorrowsFromGl<Uploader>) {
      return uploader_.reads(device_memory);
    } else {
      return device_memory == B::memory;
    }
  }

  void prime_history(const Frame& previous, const Work& work, Recorder& recorder) override {
    executor_.run_to_scratch(begin_frame(previous, work, true, recorder), backend_->stream(), work,
                             recorder);
    // Wait, because the next frame is about to reuse the uploader's memory.
    wait("frame before", recorder);
  }

  const DeviceFence* start(const Frame& frame, const Work& work, Recorder& recorder) override {
    executor_.run(begin_frame(frame, work, work.has_user_kernel(), recorder), sink_,
                  backend_->stream(), work, recorder);
    if constexpr (HasFence<S>) {
      return &sink_.fence();
    } else {
      return nullptr;
    }
  }

  void finish(Recorder& recorder) override {
    if constexpr (HasFence<S>) {
      sink_.finish(recorder);
    }
  }

  bool maps_batches() const override { return MapsBatches<S>; }

  std::unique_ptr<Batch> begin_batch(
      [[maybe_unused]] std::span<TransferPath* const> paths) override {
    if constexpr (MapsBatches<S>) {
      std::vector<S*> sinks;
      for (TransferPath* path : paths) {
        sinks.push_back(&dynamic_cast<ComposedPath&>(*path).sink_);
      }
      return S::begin_batch(sinks);
    } else {
      return nullptr;
    }
  }

  void analyse(const Frame& frame, const Work& work, Recorder& recorder) override {
    const Source source = begin_frame(frame, work, true, recorder);
    if (any_reads_filtered(work.analyses)) {
      executor_.run_to_scratch(source, backend_->stream(), work, recorder);
    }
    wait("device done", recorder);
  }

  AnalysisResults analysis_results() const override { return executor_.analyses().results(); }

 private:
  using Source = typename B::Source;

  /// `avoids_gl_objects` is set if kernels will read the picture while no GL object is mapped.
  static Source upload(Uploader& uploader, const Frame& frame, bool avoids_gl_objects,
                       Recorder& recorder) {
    if constexpr (BorrowsFromGl<Uploader>) {
      if (avoids_gl_objects) {
        return uploader.upload_to_own_memory(frame, recorder);
      }
    }
    return uploader.upload(frame, recorder);
  }

  /// Uploads a frame that goes with the current one, by an uploader that is made on first use.
  std::optional<Source> upload_extra(const Frame* frame, std::optional<Uploader>& uploader,
                                     Recorder& recorder) {
    std::optional<Source> picture;
    if (frame != nullptr) {
      Uploader& own = uploader ? *uploader : uploader.emplace(*backend_);
      recorder.extra([&] { picture = upload(own, *frame, true, recorder); });
    }
    return picture;
  }

  /// Uploads the frame, and queues the analyses of its planes. Returns the picture that the passes
  /// read, which is deinterlaced if Frame::deinterlace is set.
  Source begin_frame(const Frame& frame, const Work& work, bool avoids_gl_objects,
                     Recorder& recorder) {
    executor_.analyses().begin_frame();
    const bool is_analysed = any_reads_frame(work.analyses);
    const bool deinterlaces = frame.deinterlace != Deinterlace::off;
    Source current =
        upload(uploader_, frame, avoids_gl_objects || is_analysed || deinterlaces, recorder);
    if (is_analysed) {
      const bool is_pair = any_reads(work.analyses, AnalysisInputs::frame_and_reference);
      const auto reference =
          upload_extra(is_pair ? frame.reference.get() : nullptr, reference_uploader_, recorder);
      executor_.analyses().run_on_frame(current, reference ? &*reference : nullptr, work,
                                        backend_->stream(), recorder);
    }
    if (!deinterlaces) {
      return current;
    }
    const auto upload_neighbour = [&](const Frame* neighbour, std::optional<Uploader>& uploader) {
      const bool is_usable = neighbour != nullptr && neighbour->has_layout_of(frame);
      return upload_extra(is_usable ? neighbour : nullptr, uploader, recorder);
    };
    const auto previous = upload_neighbour(frame.previous.get(), neighbour_uploaders_[0]);
    const auto next = upload_neighbour(frame.next.get(), neighbour_uploaders_[1]);
    return deinterlace(*backend_, frame, previous, current, next, recorder);
  }

  void wait(std::string_view stage, Recorder& recorder) {
    recorder.time(Stage::wait(stage), [&] {
      monitor_->wait();
      backend_->stream().synchronize();
    });
  }

  B* backend_;
  KernelMonitor* monitor_;
  Uploader uploader_;
  std::array<std::optional<Uploader>, 2> neighbour_uploaders_;  // for the deinterlacer
  std::optional<Uploader> reference_uploader_;
  Executor<B> executor_;
  S sink_;
};

/// `destination` is the gl::Texture or the OutputSpec that the sink writes.
template <Backend B, class Uploader, Sink S>
std::unique_ptr<TransferPath> compose_path(Backends& backends, const auto& destination) {
  return std::make_unique<ComposedPath<B, Uploader, S>>(backends.get<B>(),
                                                        backends.kernel_monitor(), destination);
}

}  // namespace blitlens
