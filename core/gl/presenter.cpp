#include "core/gl/presenter.hpp"

#include <algorithm>
#include <cmath>

#include "core/gl/api.hpp"
#include "core/gl/compute.hpp"
#include "core/gl/context.hpp"
#include "core/gl/framebuffer.hpp"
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

constexpr Size presenting_group{16, 8};  // as in present.comp

const char* defines_for(bool subtracts) {
  return subtracts ? "#define DIFFERENCE\n" : "";
}

}  // namespace

Presenter::Scaler::Scaler(const char* defines, const char* source, bool has_compute)
    : fragment(embedded::present_vertex, {defines, embedded::common_fragment, source}) {
  if (has_compute) {
    compute.emplace(fmt::format("#version 430 core\n#define COMPUTE\n{}{}{}{}", defines,
                                embedded::common_fragment, source, embedded::present_compute)
                        .c_str());
  }
}

Presenter::Programs::Programs(bool subtracts, Reduction reduction)
    : unscaled(defines_for(subtracts), embedded::unscaled_fragment, false),
      magnified(defines_for(subtracts), embedded::magnified_fragment, false),
      reduced(defines_for(subtracts), embedded::reduced_fragment, reduction == Reduction::compute),
      values(embedded::present_vertex,
             {defines_for(subtracts), embedded::common_fragment, embedded::values_fragment}) {
  if (!subtracts) {
    slightly_reduced.emplace("", embedded::slightly_reduced_fragment,
                             reduction == Reduction::compute);
  }
}

/// Picks the cheapest shader that is correct at this scale.
const Presenter::Scaler& Presenter::Programs::scaler_for(Vector pixel_size) const {
  const auto [least, most] = std::minmax(pixel_size.x, pixel_size.y);
  if (least >= 1) {
    return most == 1 ? unscaled : magnified;
  }
  return least >= 0.5 && slightly_reduced ? *slightly_reduced : reduced;
}

Presenter::Reduction Presenter::fastest_reduction() {
  return is_software(renderer()) || refusal_from(require_compute) ? Reduction::fragment
                                                                  : Reduction::compute;
}

Presenter::Presenter(Reduction reduction)
    : of_picture_(false, reduction), of_difference_(true, reduction) {}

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

void Presenter::draw_panes(const Scene& scene) {
  const ViewSettings& view = scene.view_settings;
  const std::vector<Rect> panes = panes_for(view.comparison, scene.viewport);
  const Columns all{0, scene.viewport.width};
  const auto draw_side = [&](bool is_original, const Rect& pane, Columns columns) {
    draw_pane(scene, is_original ? original_layer(scene, pane) : filtered_layer(scene, pane), pane,
              columns);
  };
  const bool is_original_left = !scene.is_paired;
  switch (view.comparison) {
    case Comparison::off:
    case Comparison::flip:
      draw_side(view.comparison == Comparison::flip && view.shows_original, panes[0], all);
      break;
    case Comparison::wipe: {
      const int divider = static_cast<int>(std::lround(view.wipe * all.right));
      draw_side(is_original_left, panes[0], {0, divider});
      draw_side(!is_original_left, panes[0], {divider, all.right});
      break;
    }
    case Comparison::side_by_side:
      draw_side(is_original_left, panes.front(), all);
      draw_side(!is_original_left, panes.back(), all);
      break;
    case Comparison::difference:
      draw_pane(scene, difference_layer(scene, panes[0]), panes[0], all);
      break;
    case Comparison::ssim:
      draw_pane(scene, ssim_layer(scene, panes[0]), panes[0], all);
      break;
  }
  for (auto& [texture, is_used] : scratch_) {
    if (!is_used) {
      texture.reset();
    }
    is_used = false;
  }
}

void Presenter::draw_pane(const Scene& scene, const Layer& layer, const Rect& pane,
                          Columns scissor) const {
  if (layer.shown == nullptr) {
    return;
  }
  const Texture& texture = *layer.shown;
  const ViewSettings& view = scene.view_settings;
  const Placement placement(scene.filtered.size(), scene.presentation, pane, view.zoom, view.crop);
  const Rect area = placement.covered();
  const Orientation orientation = layer.orientation;
  const Size size = orientation.upright(texture.size());
  const Size placed = scene.presentation.orientation.upright(scene.filtered.size());
  const Vector density{static_cast<double>(size.width) / placed.width,
                       static_cast<double>(size.height) / placed.height};
  const Vector pixel{placement.pixel_size().x / density.x, placement.pixel_size().y / density.y};
  // Shader coordinates start at the first visible pixel, so that floats stay exact at any zoom.
  const Vector corner =
      placement.to_picture({static_cast<double>(area.x), static_cast<double>(area.y)});
  const Vector hidden{corner.x * density.x, corner.y * density.y};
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

  const Programs& programs = layer.shown_minus != nullptr ? of_difference_ : of_picture_;
  const int bottom = scene.viewport.height - area.y - area.size.height;
  glViewport(area.x, bottom, area.size.width, area.size.height);
  glEnable(GL_SCISSOR_TEST);
  glScissor(scissor.left, 0, scissor.right - scissor.left, scene.viewport.height);
  glBindVertexArray(vertex_array_.get());
  const auto& [fragment, compute] = programs.scaler_for(pixel);
  const unsigned screen = compute ? rgba8_draw_texture() : 0;
  bind_pair(0, texture, layer.shown_minus);
  if (compute && screen != 0) {
    use(*compute);
    compute->set("corner", area.x, bottom);
    compute->set("scissor", scissor.left, scissor.right);
    dispatch_into(screen, {divide_up(area.size.width, presenting_group.width),
                           divide_up(area.size.height, presenting_group.height)});
  } else {
    use(fragment);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }

  const WorkingFormat& format = layer.format;
  const bool has_one_channel = format.pixel.layout == Layout::grey;
  const int columns = value_columns(format);
  const int dot = dot_size(pixel, columns, has_one_channel || view.channel != Channel::all,
                           scene.device_pixel_ratio);
  if (view.shows_values && layer.values != nullptr && dot > 0) {
    const Program& program = programs.values;
    bind_pair(2, *layer.values, layer.values_minus);
    use(program);
    program.set("values", 2);
    program.set("other_values", 3);
    program.set("subtracts", layer.values_minus != nullptr ? 1 : 0);
    program.set("value_channel", static_cast<int>(view.channel) - 1);
    program.set("is_grey", has_one_channel || layer.is_grey ? 1 : 0);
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
