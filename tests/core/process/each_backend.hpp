#pragma once

#include <optional>
#include <string>

#include "core/process/processor.hpp"
#include "tests/support/gl_test.hpp"

namespace blitlens::test {

struct RequiredBackend {
  const BackendInfo* backend;
  const char* required_as;
};

/// A fixture with a Processor on each backend that works without GL.
class OnEachBackend : public testing::TestWithParam<RequiredBackend> {
 protected:
  // The tests share a processor, since opening a device is slow.
  static void SetUpTestSuite() { instance().emplace(); }
  static void TearDownTestSuite() { instance().reset(); }
  static std::optional<Processor>& instance() {
    static std::optional<Processor> shared;
    return shared;
  }
  static Processor& processor() { return instance().value(); }  // NOLINT(*-optional-access)

  void SetUp() override {
    skip_if_refused(GetParam().required_as,
                    refusal_from([] { processor().configure_for_memory(GetParam().backend, {}); }));
  }
};

inline auto backends_without_gl() {
  return testing::Values(RequiredBackend{&cpu_backend, "cpu-upload"},
                         RequiredBackend{&cuda_backend, "cuda-pinned"},
                         RequiredBackend{&opencl_backend, "opencl-pinned"});
}

inline std::string backend_name(const testing::TestParamInfo<RequiredBackend>& info) {
  return std::string(info.param.backend->id);
}

}  // namespace blitlens::test
