#include "core/backends/gl/shaders.hpp"

#include <algorithm>
#include <cstring>

#include "core/backends/gl/shader_library.hpp"
#include "core/base/error.hpp"
#include "core/filters/shapes.hpp"
#include "embedded/gl_float_kernels.hpp"
#include "embedded/gl_float_shaders.hpp"
#include "embedded/gl_prelude.hpp"
#include "embedded/gl_rgba8_kernels.hpp"
#include "embedded/gl_rgba8_shaders.hpp"

namespace blitlens::gl_compute {
namespace {

// A shader's one uniform is an array of ivec4: one for each plane, and then the FloatArguments.
constexpr auto uniform_name = "argument_words";
constexpr int plane_entries = 8;
constexpr int uniform_entries = plane_entries + divide_up(sizeof(kernels::FloatArguments), 16);
using UniformWords = std::array<int, std::size_t{4} * uniform_entries>;

ShaderLibrary library_of(const char* kernels, const char* shaders) {
  ShaderLibrary library;
  library.add_c(kernels);
  library.add_glsl(shaders);
  library.add_glsl(fmt::format(
      "uniform ivec4 {}[{}]; FloatArguments given_arguments() {{ return {}; }}", uniform_name,
      uniform_entries, library.struct_from_words("FloatArguments", uniform_name, plane_entries)));
  return library;
}

const ShaderLibrary& rgba8_library() {
  static const ShaderLibrary library =
      library_of(embedded::gl_rgba8_kernels, embedded::gl_rgba8_shaders);
  return library;
}

const ShaderLibrary& float_library() {
  static const ShaderLibrary library =
      library_of(embedded::gl_float_kernels, embedded::gl_float_shaders);
  return library;
}

/// One of the libraries' shaders, and how it is launched.
struct Variant {
  const ShaderLibrary* library = nullptr;
  std::string_view entry;
  Size groups;
  std::string definitions;  ///< GLSL that the entry needs
  std::string macros;
};

Variant separable_variant(const FloatCall& call) {
  const kernels::Storage& storage = call.arguments.source;
  const bool is_rgba8 = storage.sample == kernels::unorm8;
  const int run_size = is_rgba8 ? 8 : 4;  // a tile of eight rows of floats exceeds GL's 32 KiB
  const int useful = (kernels::group_items - (2 * call.arguments.radius)) / 8 * 8;
  const std::string_view floats = storage.channels == 1 ? "float" : "vec4";
  return {is_rgba8 ? &rgba8_library() : &float_library(), "run_separable",
          kernels::groups_for(call.items, {useful, run_size}),
          fmt::format("const int run_size = {}; const bool is_extremum = {};"
                      "Storage source_storage() {{ return Storage({}, {}, 0, 0); }}",
                      run_size, call.kernel == kernels::extremum_kernel, storage.sample,
                      storage.channels),
          fmt::format("#define Texel {}\n#define FOR_RUN(i, body) {}_TIMES(i, body)\n",
                      is_rgba8 ? "uint" : floats, is_rgba8 ? "EIGHT" : "FOUR")};
}

/// The function in floats.glsl that computes a pixel of such a kernel.
std::string_view pixel_function(kernels::FloatKernel kernel) {
  using enum kernels::FloatKernel;
  switch (kernel) {
    case converting_kernel:
      return "compute_conversion";
    case per_pixel_kernel:
      return "compute_point_op";
    case sobel_kernel:
      return "compute_sobel";
    case sharpen_kernel:
      return "compute_sharpen";
    case bilateral_kernel:
      return "compute_bilateral";
    case stencil_kernel:
      return "compute_stencil";
    case averaging_kernel:
      return "compute_block_mean";
    case enlarging_kernel:
      return "compute_enlarged";
    case deinterlacing_kernel:
      return "compute_deinterlaced";
    case median_3_kernel:
    case median_5_kernel:
      return "compute_median";
    default:
      throw Error("the GL backend writes only textures, and has no kernels for export");
  }
}

Size groups_of_pixels(const FloatCall& call) {
  return kernels::groups_for(call.items, {kernels::group_width, kernels::group_height});
}

Variant float_variant(const FloatCall& call) {
  if (call.kernel >= kernels::weighting_kernel && call.kernel <= kernels::extremum_kernel) {
    return separable_variant(call);
  }
  if (call.kernel == kernels::measuring_kernel) {
    return {&float_library(), "run_measure", call.groups};
  }
  if (call.kernel > kernels::measuring_kernel) {
    return {&float_library(), "run_analysis", call.groups,
            fmt::format("const int float_kernel = {};", static_cast<int>(call.kernel))};
  }
  return {&float_library(), "run_per_pixel", groups_of_pixels(call),
          fmt::format("const int float_kernel = {};"
                      "Pixel computed(FloatArguments a, int x, int y) {{ return {}(a, x, y); }}",
                      static_cast<int>(call.kernel), pixel_function(call.kernel)),
          "#define Ranked vec4\n"};
}

Variant variant_for(Job job, const FloatCall& call) {
  constexpr int most_groups = 65535;  // that GL guarantees along an axis
  switch (job) {
    case Job::fetch:
      return {&rgba8_library(),
              "run_fetch",
              {std::min(divide_up(call.items.width, kernels::group_items), most_groups), 1}};
    case Job::convert:
      return {&rgba8_library(), "run_convert",
              kernels::groups_for(call.items, kernels::tile_of_quads(1))};
    case Job::point_op:
      return {&rgba8_library(), "run_point_op", groups_of_pixels(call)};
    case Job::count:
      return {&rgba8_library(), "run_count",
              kernels::groups_for(call.items, {kernels::group_items, kernels::counted_rows})};
    case Job::float_kernel:
      break;
  }
  return float_variant(call);
}

/// Statements that make constants of the arguments that decide which code runs. None of them
/// changes with a filter's parameters, other than the median's size.
std::string fixed_arguments(Job job, const FloatCall& call) {
  const kernels::FloatArguments& given = call.arguments;
  std::string text = given.step_count == 0 ? "a.step_count = 0;" : "";
  const auto fix = [&](std::string_view name, const kernels::Storage& storage) {
    text += fmt::format("a.{0}.sample_ = {1}; a.{0}.channels = {2};", name, storage.sample,
                        storage.channels);
  };
  fix("source", given.source);
  fix("other", given.other);
  fix("target", given.target);
  text += fmt::format("a.clipping = {};", given.clipping);
  if (job == Job::convert) {
    text += given.to_rgb.across.scale == 0.5F ? "a.to_rgb.across.scale = 0.5;" : "";
    text += given.planes.has_alpha == 0 ? "a.to_rgb.alpha_gain = 0.0;" : "";
  } else if (job == Job::float_kernel && call.kernel == kernels::converting_kernel) {
    fix("planes.storage", given.planes.storage);
    text += fmt::format("a.planes.kind = {}; a.planes.ictcp = {};", given.planes.kind,
                        given.planes.ictcp);
  } else if (job == Job::float_kernel && call.kernel == kernels::stencil_kernel) {
    text += fmt::format("a.stencil = {};", given.stencil);
  }
  return text;
}

/// The layout that memory.glsl reads.
UniformWords uniform_words(const FloatCall& call, const ShaderOperands& operands,
                           const Plane<BufferAddress>& target) {
  const auto& [y, u, v, alpha] = operands.components;
  const std::array<Plane<BufferAddress>, plane_entries> planes{
      target, operands.source, operands.other, operands.next, y, u, v, alpha};
  UniformWords words{};
  auto* next = words.data();
  for (const auto& [start, pitch] : planes) {
    next = std::ranges::copy(std::array{static_cast<int>(start.offset), static_cast<int>(pitch),
                                        call.items.width, call.items.height},
                             next)
               .out;
  }
  std::memcpy(next, &call.arguments, sizeof call.arguments);
  return words;
}

}  // namespace

void Shaders::run(Job job, const FloatCall& call, const ShaderOperands& operands) {
  const auto* texture = std::get_if<const gl::Texture*>(&operands.target);
  const Variant variant = variant_for(job, call);
  const std::string own_source = fmt::format(
      "{} const bool writes_texture = {};"
      "FloatArguments arguments() {{ FloatArguments a = given_arguments(); {} return a; }}"
      "void main() {{ {}(); }}",
      variant.definitions, texture != nullptr, fixed_arguments(job, call), variant.entry);
  if (!programs_.contains(own_source)) {
    programs_.try_emplace(own_source,
                          embedded::gl_prelude + variant.macros + variant.library->link(own_source),
                          uniform_name);
  }

  const Plane<BufferAddress> target =
      texture != nullptr ? Plane<BufferAddress>() : std::get<BufferPixels>(operands.target).plane;
  const UniformWords words = uniform_words(call, operands, target);
  programs_.at(own_source)
      .dispatch(variant.groups, {{operands.source.start.buffer, operands.other.start.buffer,
                                  operands.next.start.buffer, operands.table, target.start.buffer,
                                  operands.results},
                                 texture != nullptr ? *texture : nullptr,
                                 words});
}

}  // namespace blitlens::gl_compute
