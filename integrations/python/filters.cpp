// The compiled part of `blitlens.Filters`.

#include "blitlens/filters.hpp"

#include <map>
#include <mutex>

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "integrations/python/gil.hpp"
#include "integrations/python/images.hpp"

namespace blitlens::python {
namespace {

using RegionBox = std::array<int, 4>;

/// A chain of filters that any thread may run, on any device and stream.
class SharedFilters {
 public:
  SharedFilters(const std::vector<std::string>& specs,
                const std::optional<std::filesystem::path>& preset)
      : chain_(preset ? Filters::from_preset(*preset, specs) : Filters(specs)) {}

  /// Filters each image of an NHWC batch into a target of the same shape, type, device and stream.
  /// Returns the warnings so far.
  std::vector<std::string> run(const Array& source, const Array& target, bool is_bgr) {
    const OnDevice scope(source.device());
    // An image may be written before a later one is read, unless each goes to its own place.
    const Elements& from = source.elements();
    const Elements& to = target.elements();
    const bool is_in_place = from.data == to.data && from.strides == to.strides;
    const bool needs_copy = from.shape[0] > 1 && !is_in_place && from.may_overlap(to);
    const Array batch = needs_copy ? source.copy() : source;

    const std::scoped_lock lock(mutex_);
    Instance& instance = instance_for(source.device());
    for (std::int64_t index = 0; index < from.shape[0]; ++index) {
      run_one(instance.filters, batch[index], target[index],
              is_bgr ? ChannelOrder::bgr : ChannelOrder::rgb);
    }
    target.mark_written();
    return instance.filters.warnings();
  }

  std::vector<FilterInfo> steps() {
    const std::scoped_lock lock(mutex_);
    return chain_.steps();
  }

  void set_parameter(std::size_t step, std::string_view name, double value) {
    const std::scoped_lock lock(mutex_);
    chain_.set_parameter(step, name, value);
    ++version_;
  }

  void set_region(std::size_t step, const std::optional<RegionBox>& box) {
    const std::scoped_lock lock(mutex_);
    std::optional<cv::Rect> region;
    if (box) {
      const auto [x, y, width, height] = *box;
      region = {x, y, width, height};
    }
    chain_.set_region(step, region);
    ++version_;
  }

  void reset_history() {
    const std::scoped_lock lock(mutex_);
    for (auto& [device, instance] : instances_) {
      instance.filters.reset_history();
    }
  }

 private:
  /// A Filters object is tied to one CUDA context, so each device has its own copy of the chain.
  struct Instance {
    Filters filters{std::vector<std::string>{}};
    std::uint64_t version = 0;
  };

  Instance& instance_for(std::optional<int> device) {
    Instance& instance = instances_[device];
    if (instance.version != version_) {
      instance.filters.set_steps(chain_);
      instance.version = version_;
    }
    return instance;
  }

  static void run_one(Filters& filters, const Array& source, const Array& target,
                      ChannelOrder order) {
    const Array input = as_image(source);
    const bool is_direct = is_usable_as_image(target);
    Array output = target;
    if (!is_direct) {
      output = input.data() != source.data() ? input : allocate_image_for(target);
    }
    if (source.device()) {
      filters.run({view_of(input), order}, {view_of(output), order}, source.stream());
    } else {
      filters.run({mat_of(input), order}, {mat_of(output), order});
    }
    if (!is_direct) {
      copy_from_image(output, target);
    }
  }

  std::mutex mutex_;
  Filters chain_;
  std::uint64_t version_ = 1;
  std::map<std::optional<int>, Instance> instances_;
};

nb::list described_filters(const std::vector<FilterInfo>& filters) {
  nb::list all;
  for (const FilterInfo& filter : filters) {
    nb::list parameters;
    for (const ParameterInfo& each : filter.parameters) {
      parameters.append(nb::make_tuple(each.name, each.value, each.default_value, each.minimum,
                                       each.maximum, each.accepts, each.choices));
    }
    nb::object region = nb::none();
    if (const std::optional<cv::Rect>& box = filter.region) {
      region = nb::make_tuple(box->x, box->y, box->width, box->height);
    }
    all.append(nb::make_tuple(filter.name, filter.summary, parameters, region));
  }
  return all;
}

}  // namespace

void bind_filters(nb::module_& module) {
  using namespace nb::literals;
  const nb::call_guard<WithoutGil> unlocked;
  nb::class_<SharedFilters>(module, "Filters")
      .def(nb::init<const std::vector<std::string>&, const std::optional<std::filesystem::path>&>(),
           "specs"_a, "preset"_a.none(), unlocked)
      .def("run", &SharedFilters::run, unlocked)
      .def("steps",
           [](SharedFilters& self) {
             return described_filters([&] {
               const WithoutGil waiting;
               return self.steps();
             }());
           })
      .def("set_parameter", &SharedFilters::set_parameter, unlocked)
      .def("set_region", &SharedFilters::set_region, "step"_a, "region"_a.none(), unlocked)
      .def("reset_history", &SharedFilters::reset_history, unlocked);
  module.def("available_filters", [] { return described_filters(Filters::available()); });
}

}  // namespace blitlens::python
