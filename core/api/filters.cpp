#include "blitlens/filters.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <map>
#include <optional>

#include <fmt/ranges.h>

#include "core/api/cuda_calls.hpp"
#include "core/api/filter_run.hpp"
#include "core/api/opencl_handles.hpp"
#include "core/api/pictures.hpp"
#include "core/base/nearest_name.hpp"
#include "core/base/typed_text.hpp"
#include "core/filters/preset.hpp"

namespace blitlens {
namespace {

/// The channel order that Filters assumes for four channels if the caller gives none.
constexpr ChannelOrder filters_order = ChannelOrder::rgb;

FilterInfo info_of(const Filter& filter) {
  FilterInfo info{std::string(filter.name()), filter.kind() != nullptr
                                                  ? std::string(filter.kind()->summary)
                                                  : filter.kernel()->path.string()};
  for (std::size_t i = 0; const Parameter& parameter : filter.parameters()) {
    const int whole_step = parameter.values == Values::odd ? 2 : 1;
    info.parameters.push_back({.name = parameter.name,
                               .value = filter.values()[i++],
                               .default_value = parameter.initial,
                               .minimum = parameter.minimum,
                               .maximum = parameter.maximum,
                               .step = parameter.values == Values::real ? 0 : whole_step,
                               .accepts = parameter.describe(),
                               .choices = {parameter.choices.begin(), parameter.choices.end()}});
  }
  if (const std::optional<Rect>& region = filter.region()) {
    info.region = cv::Rect(region->x, region->y, region->size.width, region->size.height);
  }
  return info;
}

/// The enabled filters of `steps`, followed by the specs.
FilterChain checked_chain(Preset steps, const std::vector<std::string>& specs) {
  return api::errors_as_invalid_argument([&] {
    for (const std::string& spec : specs) {
      steps.push_back({Filter::parse(spec)});
    }
    check_chain(steps);
    return enabled_filters(steps);
  });
}

bool is_same_kernel(const SharedKernelSource& a, const SharedKernelSource& b) {
  return a && b && a->path == b->path && a->text == b->text;
}

Filter& checked_step(FilterChain& chain, std::size_t step) {
  if (step >= chain.size()) {
    api::reject("there is no step {}; the chain has {}, numbered from 0", step, chain.size());
  }
  return chain[step];
}

/// A detector's box may begin left of the picture or above it, where a filter's region cannot.
Rect without_negative_part(const cv::Rect& box) {
  const auto cut = [](int length, int start) {
    return length > 0 ? length + std::min(start, 0) : 0;
  };
  const Size size{cut(box.width, box.x), cut(box.height, box.y)};
  if (size.width <= 0 || size.height <= 0) {
    api::reject("a region of {}x{} at {},{} has no pixel in any picture", box.width, box.height,
                box.x, box.y);
  }
  return {std::max(box.x, 0), std::max(box.y, 0), size};
}

/// `format` is the texture's, or empty if the filters cannot write it. As with images, a texture of
/// 8 bits gets the picture as it is shown, and a deeper one gets the values.
MappedTexture checked_texture(std::uintptr_t handle, const std::optional<PictureFormat>& format,
                              const AnyPicture& source) {
  if (!format) {
    api::reject(
        "the target texture has to have 1 or 4 channels, of 8 or 16 unsigned bits or of floats");
  }
  api::check_same_size(format_of(source).size, format->size);
  return {handle, format->pixel,
          format->pixel.depth == 8 ? std::optional(DisplaySettings()) : std::nullopt};
}

bool is_of_pocl(cl_mem memory) {
  const cl::Device device = api::context_of(memory).getInfo<CL_CONTEXT_DEVICES>().at(0);
  return cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>()).getInfo<CL_PLATFORM_NAME>() ==
         "Portable Computing Language";
}

std::optional<PictureFormat> format_of_image_object(const opencl::ImageView& image) {
  static const std::map<cl_channel_type, int> depths{{CL_UNORM_INT8, CV_8U},
                                                     {CL_UNORM_INT16, CV_16U},
                                                     {CL_HALF_FLOAT, CV_16F},
                                                     {CL_FLOAT, CV_32F}};
  const auto [order, type] = cl::Image2D(image.image(), true).getImageInfo<CL_IMAGE_FORMAT>();
  if (!depths.contains(type) || (order != CL_R && order != CL_RGBA && order != CL_BGRA)) {
    return std::nullopt;
  }
  if (order == CL_R && type == CL_HALF_FLOAT && is_of_pocl(image.image())) {
    throw Error("PoCL ignores a kernel's writes to an image of one half-float channel");
  }
  return api::texture_format(depths.at(type), order == CL_R ? 1 : 4, image.size());
}

}  // namespace

/// The chain, and a Processor for each context that it has run in.
class Filters::State {
 public:
  const FilterChain& chain() const { return chain_; }

  void set_chain(FilterChain chain) {
    chain_ = std::move(chain);
    if (chain_.empty()) {
      reset_history();  // an empty chain is not run in place, so the history would go stale
    }
    for (auto& [key, instance] : instances_) {
      instance.is_configured = false;
    }
  }

  void reset_history() {
    for (auto& [key, instance] : instances_) {
      instance.processor->reset_history();
    }
  }

  std::vector<std::string> warnings() const {
    std::vector<std::string> all;
    for (const auto& [key, instance] : instances_) {
      std::ranges::copy(instance.processor->kernel_warnings(), std::back_inserter(all));
    }
    return all;
  }

  void run_in_place(const AnyPicture& picture, void* stream) {
    api::checked_alignment(picture);
    if (!chain_.empty()) {
      run(picture, picture, stream);
    }
  }

  void run(const AnyPicture& source, const AnyPicture& target, void* stream) {
    check_source(source);
    api::checked_alignment(target);
    api::enqueue(processor_for(memory_of(source), stream), source, target, stream);
  }

  void run(const AnyPicture& source, const MappedTexture& texture, void* stream) {
    check_source(source);
    processor_for(memory_of(source), stream).enqueue(source, texture, stream);
  }

 private:
  struct Instance {
    std::unique_ptr<Processor> processor;
    bool is_configured = false;
  };
  /// Identifies where a Processor runs. The handles are null except for OpenCL.
  using ContextKey = std::tuple<Memory, cl_context, cl_device_id>;

  void check_source(const AnyPicture& source) const {
    api::checked_alignment(source);
    api::errors_as_invalid_argument([&] { check_regions(chain_, format_of(source).size); });
  }

  Processor& processor_for(Memory memory, void* stream) {
    ContextKey key{memory, nullptr, nullptr};
    std::shared_ptr<const opencl::Device> device;
    if (memory == Memory::opencl) {
      device = std::make_shared<opencl::Device>(
          api::checked_queue(static_cast<cl_command_queue>(stream)));
      key = {memory, device->context()(), device->get()()};
    } else if (memory == Memory::cuda) {
      require_first_cuda_context();
    }
    if (!instances_.contains(key)) {
      instances_.emplace(key, Instance{api::make_callers_processor(device)});
    }
    Instance& instance = instances_.at(key);
    if (!instance.is_configured) {
      configure(*instance.processor, backend_for(memory));
      instance.is_configured = true;
    }
    return *instance.processor;
  }

  void require_first_cuda_context() {
    const api::CudaContext current = api::current_cuda_context();
    if (cuda_context_.value_or(current) != current) {
      api::reject(
          "these Filters have run in another CUDA context; each context needs its own Filters");
    }
    cuda_context_ = current;
  }

  void configure(Processor& processor, const BackendInfo& backend) const {
    processor.configure(backend,
                        passes_for(chain_, ConversionFusion::fused, [&](const Filter& filter) {
                          const KernelSource& kernel = *filter.kernel();
                          if (kernel.language != backend.language) {
                            api::reject("{} needs {} memory, and this surface is in {} memory",
                                        kernel.path.string(), backend_for(kernel.language).name,
                                        name(backend.memory));
                          }
                          return processor.kernel_builds().build(filter);
                        }));
  }

  FilterChain chain_;
  std::map<ContextKey, Instance> instances_;
  std::optional<api::CudaContext> cuda_context_;
};

const std::vector<Filter>& detail::chain_of(const Filters& filters) {
  return filters.state_->chain();
}

Filters::Filters(const std::vector<std::string>& specs) : state_(std::make_unique<State>()) {
  state_->set_chain(checked_chain({}, specs));
}

Filters Filters::from_preset(const std::filesystem::path& file) {
  return from_preset(file, {});
}

Filters Filters::from_preset(const std::filesystem::path& file,
                             const std::vector<std::string>& specs) {
  Filters filters(std::vector<std::string>{});
  filters.state_->set_chain(checked_chain(read_preset(file), specs));
  return filters;
}

Filters::Filters(Filters&& other) noexcept = default;
Filters& Filters::operator=(Filters&& other) noexcept = default;
Filters::~Filters() = default;

std::vector<FilterInfo> Filters::available() {
  std::vector<FilterInfo> all;
  for (const FilterKind& kind : filter_catalogue()) {
    all.push_back(info_of(Filter(kind)));
  }
  return all;
}

std::vector<FilterInfo> Filters::steps() const {
  std::vector<FilterInfo> all;
  for (const Filter& filter : state_->chain()) {
    all.push_back(info_of(filter));
  }
  return all;
}

void Filters::set_steps(const Filters& other) {
  // A build belongs to one snapshot of a file, so keep the snapshots whose text has not changed.
  FilterChain chain = other.state_->chain();
  for (Filter& filter : chain) {
    for (const Filter& old : state_->chain()) {
      if (is_same_kernel(filter.kernel(), old.kernel())) {
        filter = filter.with_kernel(old.kernel());
      }
    }
  }
  state_->set_chain(std::move(chain));
}

void Filters::set_parameter(std::size_t step, std::string_view name, double value) {
  FilterChain chain = state_->chain();
  const std::span<const Parameter> parameters = checked_step(chain, step).parameters();
  const auto found = std::ranges::find_if(
      parameters, [&](const Parameter& parameter) { return is_same_name(parameter.name, name); });
  if (found == parameters.end()) {
    api::reject("{} has no parameter '{}'{}", chain[step].name(), name,
                did_you_mean(name, names_in(parameters, &Parameter::name)));
  }
  api::errors_as_invalid_argument([&] { chain[step].set(found - parameters.begin(), value); });
  state_->set_chain(std::move(chain));
}

void Filters::set_region(std::size_t step, const std::optional<cv::Rect>& region) {
  FilterChain chain = state_->chain();
  Filter& filter = checked_step(chain, step);
  api::errors_as_invalid_argument([&] {
    filter.set_region(region ? std::optional(without_negative_part(*region)) : std::nullopt);
  });
  state_->set_chain(std::move(chain));
}

void Filters::reset_history() {
  state_->reset_history();
}

std::vector<std::string> Filters::warnings() const {
  return state_->warnings();
}

void Filters::run(const cuda::View& image, cudaStream_t stream, std::optional<ChannelOrder> order) {
  state_->run_in_place(api::picture_of(Surface<cuda::View>(image, order), filters_order), stream);
}

void Filters::run(const cuda::Planes& yuv, cudaStream_t stream) {
  state_->run_in_place(api::picture_of(yuv, filters_order), stream);
}

void Filters::run(const opencl::View& image, cl_command_queue queue,
                  std::optional<ChannelOrder> order) {
  state_->run_in_place(api::picture_of({image, order}, filters_order, queue), queue);
}

void Filters::run(const opencl::Planes& yuv, cl_command_queue queue) {
  state_->run_in_place(api::picture_of(yuv, filters_order, queue), queue);
}

void Filters::run(const cv::Mat& image, std::optional<ChannelOrder> order) {
  state_->run_in_place(api::picture_of(Surface<cv::Mat>(image, order), filters_order), nullptr);
}

void Filters::run(const YuvPlanes<cv::Mat>& yuv) {
  state_->run_in_place(api::picture_of(yuv, filters_order), nullptr);
}

void Filters::run(const Surface<cuda::View>& source, const Surface<cuda::View>& target,
                  cudaStream_t stream) {
  state_->run(api::picture_of(source, filters_order), api::picture_of(target, filters_order),
              stream);
}

void Filters::run(const Surface<opencl::View>& source, const Surface<opencl::View>& target,
                  cl_command_queue queue) {
  state_->run(api::picture_of(source, filters_order, queue),
              api::picture_of(target, filters_order, queue), queue);
}

void Filters::run(const Surface<cv::Mat>& source, const Surface<cv::Mat>& target) {
  state_->run(api::picture_of(source, filters_order), api::picture_of(target, filters_order),
              nullptr);
}

void Filters::run(const Surface<cuda::View>& source, const cuda::GlImage::Mapping& texture,
                  cudaStream_t stream) {
  const AnyPicture picture = api::picture_of(source, filters_order);
  const std::optional<PictureFormat> format = api::format_of_array(texture.array());
  state_->run(picture, checked_texture(texture.surface(), format, picture), stream);
}

void Filters::run(const Surface<opencl::View>& source, const opencl::ImageView& image,
                  cl_command_queue queue) {
  const AnyPicture picture = api::picture_of(source, filters_order, queue);
  api::checked_queue(queue, image.image());
  const auto handle = std::bit_cast<std::uintptr_t>(image.image());
  state_->run(picture, checked_texture(handle, format_of_image_object(image), picture), queue);
}

}  // namespace blitlens
