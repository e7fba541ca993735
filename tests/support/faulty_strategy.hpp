#pragma once

#include "core/pipeline/strategy.hpp"

namespace blitlens::test {

/// cpu-upload, except that it draws `Fault(frame)` in place of each frame.
template <auto Fault>
const Strategy& faulty_strategy() {
  class FaultyLane final : public Lane {
   public:
    explicit FaultyLane(std::unique_ptr<Lane> real) : real_(std::move(real)) {}

    bool takes_cuda_frames() const override { return false; }
    const Milestone* start(const Frame& frame, std::span<const Operation> operations,
                           Recorder& recorder) override {
      return real_->start(Fault(frame), operations, recorder);
    }
    void finish(Recorder& recorder) override { real_->finish(recorder); }

   private:
    std::unique_ptr<Lane> real_;
  };

  static const Strategy strategy{
      "faulty",
      Api::cpu,
      Exit::through_host,
      0,
      "",
      [](Backends& backends, const gl::Texture& texture) -> std::unique_ptr<Lane> {
        return std::make_unique<FaultyLane>(
            find_strategy("cpu-upload")->open_lane(backends, texture));
      }};
  return strategy;
}

}  // namespace blitlens::test
