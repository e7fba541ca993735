#include "core/diagnose/doctor.hpp"

#include <memory>
#include <utility>

#include "core/cpu/backend.hpp"
#include "core/cuda/services.hpp"
#include "core/media/library.hpp"
#include "core/opencl/services.hpp"
#include "core/pipeline/prober.hpp"

namespace blitlens {
namespace {

Component examine(std::string key, std::string title, const std::function<Facts()>& ask) {
  Component component{std::move(key), std::move(title)};
  try {
    component.facts = ask();
  } catch (const Unavailable& unavailable) {
    component.refusal = unavailable.refusal();
  } catch (const std::exception& error) {
    component.refusal = {error.what(), "check the driver"};
  }
  return component;
}

}  // namespace

Diagnosis diagnose(const gl::ContextFactory& make_context,
                   const std::function<void(const Verdict&)>& on_verdict,
                   const std::stop_token& stop) {
  std::unique_ptr<gl::Context> context;
  const Component opengl = examine("gl", "OpenGL", [&] {
    context = make_context();
    return gl::facts();
  });

  Backends backends;
  Prober prober(backends);
  Diagnosis diagnosis;
  for (const Strategy& strategy : strategies()) {
    if (stop.stop_requested()) {
      return diagnosis;
    }
    if (opengl.refusal) {
      prober.condemn(strategy, *opengl.refusal);
    }
    diagnosis.verdicts.push_back({&strategy, prober.refusal_of(strategy)});
    if (on_verdict) {
      on_verdict(diagnosis.verdicts.back());
    }
  }

  const auto planned = make_plan({}, prober);
  if (const auto* plan = std::get_if<Plan>(&planned)) {
    diagnosis.automatic = plan->strategy;
  }
  diagnosis.system = {
      opengl,
      examine("cuda", "CUDA", [&] { return cuda::facts(backends); }),
      examine("opencl", "OpenCL", [&] { return opencl::facts(backends); }),
      examine("cpu", "CPU", cpu::Backend::facts),
      examine("ffmpeg", "FFmpeg", ffmpeg::facts),
      examine("nvdec", "NVDEC",
              [&] {
                cuda::open_nvdec(backends);
                return Facts{{"use", "tried first for each file"}};
              }),
  };
  return diagnosis;
}

}  // namespace blitlens
