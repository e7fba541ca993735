#pragma once

#include <memory>
#include <utility>

#include "core/backends/common/transfer_path.hpp"

namespace blitlens::test {

/// A base class for test transfer paths, which forwards each call to a real transfer path. It
/// accepts only host frames.
class ForwardingPath : public TransferPath {
 public:
  explicit ForwardingPath(std::unique_ptr<TransferPath> real) : real_(std::move(real)) {}

  bool reads(Memory /*device_memory*/) const override { return false; }
  void prime_history(const Frame& previous, const Work& work, Recorder& recorder) override {
    real_->prime_history(previous, work, recorder);
  }
  const DeviceFence* start(const Frame& frame, const Work& work, Recorder& recorder) override {
    return real_->start(frame, work, recorder);
  }
  void finish(Recorder& recorder) override { real_->finish(recorder); }
  void analyse(const Frame& frame, const Work& work, Recorder& recorder) override {
    real_->analyse(frame, work, recorder);
  }
  AnalysisResults analysis_results() const override { return real_->analysis_results(); }

 private:
  std::unique_ptr<TransferPath> real_;
};

}  // namespace blitlens::test
