#include "core/doctor/system.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "core/backends/cpu/backend.hpp"
#include "core/backends/cuda/services.hpp"
#include "core/backends/opencl/services.hpp"
#include "core/gl/context.hpp"
#include "core/gl/texture_upload.hpp"
#include "core/media/io/library.hpp"

namespace blitlens {
namespace {

Component examine(std::string key, std::string title, const std::function<void(Component&)>& ask) {
  Component component{std::move(key), std::move(title)};
  component.refusal = refusal_from([&] { ask(component); });
  return component;
}

/// Measures the upload rate through GL, for when GL runs on neither CUDA's device nor OpenCL's.
Link measure_gl_link() {
  const gl::Texture texture(link_probe_size);
  const gl::MappedBuffer buffer({.size = link_probe_size});
  std::fill_n(buffer.pixels().plane.start, rgba_bytes(link_probe_size), 1);
  gl::TextureUpload upload(texture);
  Recorder untimed;
  return {best_rate([&] {
    upload.from(buffer, untimed);
    gl::finish();
  })};
}

/// Measures a device's link and adds the result to its facts. A failure, perhaps for lack of
/// memory, is only noted, because the device may still work.
void add_link(Component& component, std::optional<Link>& link,
              const std::function<Link()>& measure) {
  const std::optional<Refusal> refusal = refusal_from([&] { link = measure(); });
  component.facts.push_back(
      {"link", link ? link->describe() : "not measured: " + refusal.value_or(Refusal{}).reason});
}

}  // namespace

std::string System::fact(std::string_view component, std::string_view key) const {
  const auto owner = std::ranges::find(components, component, &Component::key);
  if (owner == components.end()) {
    return {};
  }
  const auto found = std::ranges::find(owner->facts, key, &Fact::key);
  return found != owner->facts.end() ? found->value : "";
}

bool System::shares_gpu_with_gl(std::string_view component) const {
  const auto found = std::ranges::find(components, component, &Component::key);
  return found != components.end() && found->shares_gpu_with_gl;
}

System examine_system(Backends& backends, const std::optional<Refusal>& no_gl) {
  Links links;
  const Component cuda = examine("cuda", "CUDA", [&](Component& found) {
    found.devices.names = cuda::device_names();
    found.devices.in_use = cuda::device_in_use(backends);
    found.facts = cuda::facts(backends);
    add_link(found, links.cuda, [&] { return cuda::measure_link(backends); });
    found.shares_gpu_with_gl = cuda::drives_gl(backends);
    links.gl = found.shares_gpu_with_gl ? links.cuda : links.gl;
  });
  const Component opencl = examine("opencl", "OpenCL", [&](Component& found) {
    found.devices.names = opencl::device_names();
    found.devices.in_use = opencl::device_in_use(backends);
    found.facts = opencl::facts(backends);
    add_link(found, links.opencl, [&] { return opencl::measure_link(backends); });
    found.shares_gpu_with_gl = opencl::shares_gl(backends);
    links.gl = !links.gl && found.shares_gpu_with_gl ? links.opencl : links.gl;
  });
  const Component opengl = examine("gl", "OpenGL", [&](Component& found) {
    if (no_gl) {
      throw Unavailable(*no_gl);
    }
    found.facts = gl::facts();
    add_link(found, links.gl, [&] { return links.gl ? *links.gl : measure_gl_link(); });
  });
  return {{opengl, cuda, opencl,
           examine("cpu", "CPU", [](Component& found) { found.facts = cpu::Backend::facts(); }),
           examine("ffmpeg", "FFmpeg", [](Component& found) { found.facts = ffmpeg::facts(); }),
           examine("nvdec", "NVDEC",
                   [&](Component& found) {
                     cuda::open_nvdec(backends);
                     found.facts = {{"use", "tried first for each file"},
                                    {"codecs", ffmpeg::nvdec_codecs()}};
                   })},
          links};
}

void require_devices(const DeviceChoice& choice) {
  const auto require = [](std::string_view api, int index, const std::vector<std::string>& names) {
    if (const auto count = static_cast<int>(names.size()); index >= count) {
      throw Unavailable(no_such_device(api, index, count));
    }
  };
  if (choice.cuda) {
    require("cuda", *choice.cuda, cuda::device_names());
  }
  if (choice.opencl) {
    require("opencl", *choice.opencl, opencl::device_names());
  }
}

}  // namespace blitlens
