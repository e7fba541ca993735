#include "core/gl/presenter.hpp"

#include <algorithm>
#include <cmath>

#include "core/gl/api.hpp"
#include "core/gl/compute.hpp"
#include "core/gl/context.hpp"
#include "core/gl/framebuffer.hpp"
#include "core/image/value_range.hpp"
#include "embedded/common_fragment.hpp"
#include "embedded/magnified_fragment.hpp"
#include "embedded/present_compute.hpp"
#include "embedded/present_vertex.hpp"
#include "embedded/reduced_fragment.hpp"
#include "embedded/slightly_reduced_fragment.hpp"
#include "embedded/unscaled_fragment.hpp"
#include "embedded/values_fragment.hpp"

namespace blitlens::gl {
namespace {

/// Floats stay floats after an RGBA8 kernel, and a float kernel can put codes between whole
/// numbers.
bool writes_floats(const WorkingFormat& format) {
  return format.pixel.is_float || format.full_scale == 1;
}

/// How many characters values.frag needs for one value.
int value_columns(const WorkingFormat& format) {
  return writes_floats(format) ? 8 : static_cast<int>(std::log10(format.full_scale)) + 1;
}

/// The size in device pixels of one font dot in values.frag. 0 if the text does not fit in a
/// magnified pixel.
int dot_size(Vector pixel_size, int columns, bool is_one_line, double device_pixel_ratio) {
  const double dots = std::max((6 * columns) + 4, is_one_line ? 22 : 32);
  const double room = std::min(pixel_size.x, pixel_size.y) / dots;
  const double smallest = std::round(device_pixel_ratio);
  return room < smallest ? 0 : static_cast<int>(std::clamp(room * 0.8, smallest, 2 * smallest));
}

/// The scene's display settings, with the range in the values of `format`. The two textures' values
/// differ if HDR was tone-mapped for an RGBA8 kernel.
DisplaySettings display_settings_for(const WorkingFormat& format, const Presenter::Scene& scene) {
  DisplaySettings settings = scene.view_settings.display;
  if (const std::optional<ValueRange> range = settings.range) {
    const double ratio = format.full_scale / scene.filtered_format.full_scale;
    settings.range = {range->low * ratio, range->high * ratio};
  }
  return settings;
}

constexpr auto as_difference = "#define DIFFERENCE\n";
constexpr Size presenting_group{16, 8};  // as in present.comp

Program as_compute_shader(const char* defines, const char* fragment) {
  return Program(fmt::format("#version 430 core\n#define COMPUTE\n{}{}{}{}", defines,
                             embedded::common_fragment, fragment, embedded::present_compute)
                     .c_str());
}

/// Whether slightly_reduced.frag can do the work of reduced.frag.
bool is_slight_reduction(Vector pixel_size, bool subtracts) {
  return std::min(pixel_size.x, pixel_size.y) >= 0.5 && !subtracts;
}

}  // namespace

Presenter::Programs::Programs(const char* defines)
    : unscaled(embedded::present_vertex,
               {defines, embedded::common_fragment, embedded::unscaled_fragment}),
      magnified(embedded::present_vertex,
                {defines, embedded::common_fragment, embedded::magnified_fragment}),
      reduced(embedded::present_vertex,
              {defines, embedded::common_fragment, embedded::reduced_fragment}),
      values(embedded::present_vertex,
             {defines, embedded::common_fragment, embedded::values_fragment}) {}

Presenter::Reduction Presenter::fastest_reduction() {
  return is_software(renderer()) || refusal_from(require_compute) ? Reduction::fragment
                                                                  : Reduction::compute;
}

Presenter::Presenter(Reduction reduction)
    : of_picture_(""),
      of_difference_(as_difference),
      slightly_reduced_(embedded::present_vertex,
                        {embedded::common_fragment, embedded::slightly_reduced_fragment}) {
  if (reduction == Reduction::compute) {
    compute_.emplace(as_compute_shader("", embedded::reduced_fragment),
                     as_compute_shader(as_difference, embedded::reduced_fragment),
                     as_compute_shader("", embedded::slightly_reduced_fragment));
  }
}

void Presenter::clear() {
  glClearColor(0.055F, 0.059F, 0.071F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Presenter::draw(const Scene& scene, Generation generation, Recorder& recorder) {
  const std::size_t bytes =
      scene.filtered.format().bytes() +
      (&scene.original == &scene.filtered ? 0 : scene.original.format().bytes());
  const Stage stage{"draw", StageKind::draw, Memory::gl, Memory::gl, bytes};
  recorder.begin_frame({.generation = generation, .frame = scene.presentation.number}, nullptr);
  recorder.time(stage, spans_.take(), [&] { draw_panes(scene); });
  recorder.end_frame();
}

Presenter::Layer Presenter::layer_of(const Scene& scene, Side side, const Rect& pane) {
  const Texture& texture = side == Side::original ? scene.original : scene.filtered;
  const WorkingFormat& format =
      &texture == &scene.filtered ? scene.filtered_format : scene.original_format;
  const Channel channel = scene.view_settings.channel;
  Layer layer{.shown = &texture, .channel = channel, .values = &texture, .format = &format};
  const DisplayTable table = channel == Channel::alpha
                                 ? display_table({format.pixel}, {})
                                 : display_table(format, display_settings_for(format, scene));
  if (table) {
    layer.shown = &transformed({texture, table, nullptr, channel}, side, scene, pane);
    layer.channel = Channel::all;
  } else {
    transformed_.at(static_cast<std::size_t>(side)).reset();
  }
  return layer;
}

/// Shows the difference of the values, as a share of the display range.
Presenter::Layer Presenter::difference_layer(const Scene& scene, const Rect& pane) {
  const ViewSettings& view = scene.view_settings;
  const WorkingFormat& format = scene.filtered_format;
  Layer layer{&scene.filtered, &scene.original, view.channel,
              &scene.filtered, &scene.original, &format};
  if (&scene.original != &scene.filtered &&
      scene.original_format.colour.transfer != format.colour.transfer) {
    // An RGBA8 kernel was given the picture as it is shown, so that is what it changed.
    if (const DisplayTable table = display_table(scene.original_format, {})) {
      layer.shown_minus = layer.values_minus =
          &transformed({scene.original, table}, Side::original, scene, pane);
    }
  }
  ValueRange range = full_range(format);
  if (view.channel != Channel::alpha) {
    const bool has_labels = view.display.colormap == Colormap::labels;
    range = has_labels ? ValueRange{0, 1} : view.display.range.value_or(range);
  }
  if (format.pixel.is_float || range != full_range(format)) {
    const DisplayTable table =
        display_table({rgba32f, {}, format.full_scale},
                      {.range = ValueRange{0, std::abs(range.high - range.low) / view.gain}});
    layer.shown = &transformed({scene.filtered, table, layer.values_minus, view.channel},
                               Side::filtered, scene, pane);
    layer.shown_minus = nullptr;
    layer.channel = Channel::all;
  }
  return layer;
}

/// Only the part of the result that the pane shows is valid.
const Texture& Presenter::transformed(const DisplayPass::Input& input, Side side,
                                      const Scene& scene, const Rect& pane) {
  const Size size = input.values.size();
  std::optional<Texture>& target = transformed_.at(static_cast<std::size_t>(side));
  if (!target || target->size() != size) {
    target.emplace(size);
  }
  const Placement placement(size, scene.presentation, pane, scene.view_settings.zoom,
                            scene.view_settings.crop);
  display_pass_.run(input, *target, placement.pixels_drawn());
  return *target;
}

/// Picks the cheapest shader that is correct at this scale.
const Program& Presenter::program_for(Vector pixel_size, bool subtracts) const {
  const Programs& programs = subtracts ? of_difference_ : of_picture_;
  const auto [least, most] = std::minmax(pixel_size.x, pixel_size.y);
  if (least >= 1) {
    return most == 1 ? programs.unscaled : programs.magnified;
  }
  return is_slight_reduction(pixel_size, subtracts) ? slightly_reduced_ : programs.reduced;
}

/// The compute shader that draws at this scale, or null if there is none.
const Program* Presenter::compute_program_for(Vector pixel_size, bool subtracts) const {
  if (!compute_ || std::min(pixel_size.x, pixel_size.y) >= 1) {
    return nullptr;
  }
  if (is_slight_reduction(pixel_size, subtracts)) {
    return &compute_->slightly_reduced;
  }
  return subtracts ? &compute_->reduced_difference : &compute_->reduced;
}

void Presenter::draw_panes(const Scene& scene) {
  const Comparison comparison = scene.view_settings.comparison;
  const std::vector<Rect> panes = panes_for(comparison, scene.viewport);
  const Layer filtered = comparison == Comparison::difference
                             ? difference_layer(scene, panes.back())
                             : layer_of(scene, Side::filtered, panes.back());
  Columns columns{0, scene.viewport.width};
  if (comparison == Comparison::wipe) {
    columns.left = static_cast<int>(std::lround(scene.view_settings.wipe * columns.right));
    draw_pane(scene, layer_of(scene, Side::original, panes.front()), panes.front(),
              {0, columns.left});
  } else if (comparison == Comparison::side_by_side) {
    draw_pane(scene, layer_of(scene, Side::original, panes.front()), panes.front(), columns);
  }
  draw_pane(scene, filtered, panes.back(), columns);
}

void Presenter::draw_pane(const Scene& scene, const Layer& layer, const Rect& pane,
                          Columns scissor) const {
  const Texture& texture = *layer.shown;
  const ViewSettings& view = scene.view_settings;
  const Placement placement(texture.size(), scene.presentation, pane, view.zoom, view.crop);
  const Rect area = placement.covered();
  const Vector pixel = placement.pixel_size();
  const Orientation orientation = scene.presentation.orientation;
  const Size size = orientation.upright(texture.size());
  // Shader coordinates start at the first visible pixel, so that floats stay exact at any zoom.
  const Vector hidden =
      placement.to_picture({static_cast<double>(area.x), static_cast<double>(area.y)});
  const Vector first{std::floor(hidden.x), std::floor(hidden.y)};

  const auto use = [&](const Program& program) {
    program.use();
    program.set("original", 1);
    program.set("area", area.size.width, area.size.height);
    program.set("size", size.width, size.height);
    program.set("pixel_size", pixel.x, pixel.y);
    program.set("first", first.x, first.y);
    program.set("start", hidden.x - first.x, hidden.y - first.y);
    program.set("transposed", orientation.transpose ? 1 : 0);
    program.set("flipped", orientation.flip_x ? 1 : 0, orientation.flip_y ? 1 : 0);
    program.set("channel", static_cast<int>(layer.channel) - 1);
    program.set("gain", view.gain);
  };
  const auto bind_pair = [](int first_unit, const Texture& one, const Texture* other) {
    bind_texture(first_unit, one.name());
    bind_texture(first_unit + 1, (other != nullptr ? *other : one).name());
  };

  const bool subtracts = layer.shown_minus != nullptr;
  const int bottom = scene.viewport.height - area.y - area.size.height;
  glViewport(area.x, bottom, area.size.width, area.size.height);
  glEnable(GL_SCISSOR_TEST);
  glScissor(scissor.left, 0, scissor.right - scissor.left, scene.viewport.height);
  glBindVertexArray(vertex_array_.get());
  const Program* compute = compute_program_for(pixel, subtracts);
  const unsigned screen = compute != nullptr ? rgba8_draw_texture() : 0;
  bind_pair(0, texture, layer.shown_minus);
  if (screen != 0) {
    use(*compute);
    compute->set("corner", area.x, bottom);
    compute->set("scissor", scissor.left, scissor.right);
    dispatch_into(screen, {divide_up(area.size.width, presenting_group.width),
                           divide_up(area.size.height, presenting_group.height)});
  } else {
    use(program_for(pixel, subtracts));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

  const WorkingFormat& format = *layer.format;
  const bool has_one_channel = format.pixel.layout == Layout::grey;
  const int columns = value_columns(format);
  const int dot = dot_size(pixel, columns, has_one_channel || view.channel != Channel::all,
                           scene.device_pixel_ratio);
  if (view.shows_values && dot > 0) {
    const Program& program = (subtracts ? of_difference_ : of_picture_).values;
    bind_pair(2, *layer.values, layer.values_minus);
    use(program);
    program.set("values", 2);
    program.set("other_values", 3);
    program.set("subtracts", layer.values_minus != nullptr ? 1 : 0);
    program.set("value_channel", static_cast<int>(view.channel) - 1);
    program.set("is_grey", has_one_channel || scene.is_grey ? 1 : 0);
    program.set("full_scale", static_cast<int>(format.full_scale));
    program.set("writes_floats", writes_floats(format) ? 1 : 0);
    program.set("columns", columns);
    program.set("dot_size", dot);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_BLEND);
  }
  for (const int unit : {3, 2, 1, 0}) {
    bind_texture(unit, 0);
  }
  glDisable(GL_SCISSOR_TEST);
  glBindVertexArray(0);
  glUseProgram(0);
}

}  // namespace blitlens::gl
