#include "core/gl/presenter.hpp"

#include <algorithm>
#include <cmath>

#include "core/gl/api.hpp"
#include "embedded/common_fragment.hpp"
#include "embedded/magnified_fragment.hpp"
#include "embedded/present_vertex.hpp"
#include "embedded/reduced_fragment.hpp"
#include "embedded/slightly_reduced_fragment.hpp"
#include "embedded/unscaled_fragment.hpp"
#include "embedded/values_fragment.hpp"

namespace blitlens::gl {
namespace {

void bind_texture(GLenum unit, GLuint name) {
  glActiveTexture(unit);
  glBindTexture(GL_TEXTURE_2D, name);
}

/// The size in device pixels of one font dot in values.frag. 0 if the digits do not fit in a
/// magnified pixel.
int dot_size(Vector pixel_size, const Presenter::Scene& scene) {
  const double dots = scene.view_settings.channel == Channel::all ? 32 : 22;
  const double room = std::min(pixel_size.x, pixel_size.y) / dots;
  const double smallest = std::round(scene.device_pixel_ratio);
  return room < smallest ? 0 : static_cast<int>(std::clamp(room * 0.8, smallest, 2 * smallest));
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
                        {embedded::common_fragment, embedded::slightly_reduced_fragment}),
      vertex_array_(
          Name::generate(glGenVertexArrays, [](GLuint name) { glDeleteVertexArrays(1, &name); })) {}

void Presenter::clear() {
  glClearColor(0.055F, 0.059F, 0.071F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void Presenter::draw(const Scene& scene, Generation generation, Recorder& recorder) {
  const std::size_t textures = &scene.original == &scene.filtered ? 1 : 2;
  const Stage stage{"draw", StageKind::draw, Memory::gl, Memory::gl,
                    textures * rgba_bytes(scene.filtered.size())};
  recorder.begin_frame({.generation = generation, .frame = scene.presentation.number}, nullptr);
  recorder.time(stage, spans_.take(), [&] {
    glBindVertexArray(vertex_array_.get());
    bind_texture(GL_TEXTURE1, scene.original.name());
    draw_panes(scene);
    bind_texture(GL_TEXTURE1, 0);
    bind_texture(GL_TEXTURE0, 0);
    glBindVertexArray(0);
    glUseProgram(0);
  });
  recorder.end_frame();
}

const Presenter::Programs& Presenter::programs_for(Comparison comparison) const {
  return comparison == Comparison::difference ? of_difference_ : of_picture_;
}

/// Picks the cheapest shader that is correct at this scale.
const Program& Presenter::program_for(Vector pixel_size, Comparison comparison) const {
  const Programs& programs = programs_for(comparison);
  const auto [least, most] = std::minmax(pixel_size.x, pixel_size.y);
  if (least >= 1) {
    return most == 1 ? programs.unscaled : programs.magnified;
  }
  return least >= 0.5 && comparison != Comparison::difference ? slightly_reduced_
                                                              : programs.reduced;
}

void Presenter::draw_panes(const Scene& scene) const {
  const auto [width, height] = scene.viewport;
  const std::vector<Rect> panes = panes_for(scene.view_settings.comparison, scene.viewport);
  if (scene.view_settings.comparison == Comparison::wipe) {
    const auto edge = static_cast<int>(std::lround(scene.view_settings.wipe * width));
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, edge, height);
    draw_pane(scene, scene.original, panes.front());
    glScissor(edge, 0, width - edge, height);
  } else if (scene.view_settings.comparison == Comparison::side_by_side) {
    draw_pane(scene, scene.original, panes.front());
  }
  draw_pane(scene, scene.filtered, panes.back());
  glDisable(GL_SCISSOR_TEST);
}

void Presenter::draw_pane(const Scene& scene, const Texture& texture, const Rect& pane) const {
  const Placement placement(texture.size(), scene.presentation, pane, scene.view_settings.zoom);
  const Rect area = placement.covered();
  const Vector pixel = placement.pixel_size();
  const Orientation orientation = scene.presentation.orientation;
  const Size size = orientation.upright(texture.size());
  // Shader coordinates start at the first visible pixel, so that floats stay exact at any zoom.
  const Vector hidden{(area.x - placement.corner().x) / pixel.x,
                      (area.y - placement.corner().y) / pixel.y};
  const Vector first{std::floor(hidden.x), std::floor(hidden.y)};
  const int dot = scene.view_settings.shows_values ? dot_size(pixel, scene) : 0;

  const auto draw_with = [&](const Program& program) {
    program.use();
    program.set("original", 1);
    program.set("area", area.size.width, area.size.height);
    program.set("size", size.width, size.height);
    program.set("pixel_size", pixel.x, pixel.y);
    program.set("first", first.x, first.y);
    program.set("start", hidden.x - first.x, hidden.y - first.y);
    program.set("transposed", orientation.transpose ? 1 : 0);
    program.set("flipped", orientation.flip_x ? 1 : 0, orientation.flip_y ? 1 : 0);
    program.set("channel", static_cast<int>(scene.view_settings.channel) - 1);
    program.set("gain", scene.view_settings.gain);
    program.set("dot_size", dot);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  };

  glViewport(area.x, scene.viewport.height - area.y - area.size.height, area.size.width,
             area.size.height);
  bind_texture(GL_TEXTURE0, texture.name());
  draw_with(program_for(pixel, scene.view_settings.comparison));
  if (dot > 0) {
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    draw_with(programs_for(scene.view_settings.comparison).values);
    glDisable(GL_BLEND);
  }
}

}  // namespace blitlens::gl
