#include "core/gl/presenter.hpp"

#include <algorithm>
#include <cmath>

#include "core/gl/api.hpp"
#include "core/image/value_range.hpp"
#include "embedded/common_fragment.hpp"
#include "embedded/magnified_fragment.hpp"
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

Presenter::Presenter()
    : of_picture_(""),
      of_difference_("#define DIFFERENCE\n"),
      slightly_reduced_(embedded::present_vertex,
                        {embedded::common_fragment, embedded::slightly_reduced_fragment}) {}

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
  return least >= 0.5 && !subtracts ? slightly_reduced_ : programs.reduced;
}

void Presenter::draw_panes(const Scene& scene) {
  const Comparison comparison = scene.view_settings.comparison;
  const std::vector<Rect> panes = panes_for(comparison, scene.viewport);
  const Layer filtered = comparison == Comparison::difference
                             ? difference_layer(scene, panes.back())
                             : layer_of(scene, Side::filtered, panes.back());
  if (comparison == Comparison::wipe) {
    const Layer original = layer_of(scene, Side::original, panes.front());
    const auto [width, height] = scene.viewport;
    const auto edge = static_cast<int>(std::lround(scene.view_settings.wipe * width));
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, edge, height);
    draw_pane(scene, original, panes.front());
    glScissor(edge, 0, width - edge, height);
  } else if (comparison == Comparison::side_by_side) {
    draw_pane(scene, layer_of(scene, Side::original, panes.front()), panes.front());
  }
  draw_pane(scene, filtered, panes.back());
  glDisable(GL_SCISSOR_TEST);
}

void Presenter::draw_pane(const Scene& scene, const Layer& layer, const Rect& pane) const {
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
  glViewport(area.x, scene.viewport.height - area.y - area.size.height, area.size.width,
             area.size.height);
  glBindVertexArray(vertex_array_.get());
  bind_pair(0, texture, layer.shown_minus);
  use(program_for(pixel, subtracts));
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);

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
  glBindVertexArray(0);
  glUseProgram(0);
}

}  // namespace blitlens::gl
