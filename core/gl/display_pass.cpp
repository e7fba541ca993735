#include "core/gl/display_pass.hpp"

#include "core/filters/display_table_layout.hpp"
#include "core/gl/api.hpp"
#include "core/gl/framebuffer.hpp"
#include "embedded/display_fragment.hpp"
#include "embedded/present_vertex.hpp"

namespace blitlens::gl {
namespace {

Texture table_texture(std::vector<float> entries) {
  constexpr int row_length = 1024;  // as in display_prelude.glsl
  const Size size{row_length, divide_up(static_cast<int>(entries.size()), row_length)};
  entries.resize(size.area());
  Texture texture(size, grey32f);
  texture.write(entries.data());
  return texture;
}

}  // namespace

void DisplayPass::run(const Input& input, const Texture& target, const Rect& area) {
  const DisplayTable owner = input.table ? input.table : display_table({rgba32f, {}, 1}, {});
  const std::span<const float> table = *owner;
  const Program& program = program_for(static_cast<int>(table[table_layout::display_method_at]));
  const Texture& entries = tables_.of(owner, [&] { return table_texture(*owner); });
  const Texture& other = input.subtracted != nullptr ? *input.subtracted : input.values;

  const Framebuffer framebuffer(target);
  glViewport(area.x, area.y, area.size.width, area.size.height);
  glBindVertexArray(vertex_array_.get());
  bind_texture(2, entries.name());
  bind_texture(1, other.name());
  bind_texture(0, input.values.name());
  program.use();
  program.set("values", 0);
  program.set("other_values", 1);
  program.set("entries", 2);
  program.set("subtracts", input.subtracted != nullptr ? 1 : 0);
  program.set("channel", static_cast<int>(input.channel) - 1);
  program.set("settings", table.first(table_layout::display_setting_count));
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  for (const int unit : {2, 1, 0}) {
    bind_texture(unit, 0);
  }
  glBindVertexArray(0);
  glUseProgram(0);
}

const Program& DisplayPass::program_for(int method) {
  if (!programs_.contains(method)) {
    const std::string defines = fmt::format("#define GLSL\n#define METHOD {}\n", method);
    programs_.emplace(
        method, Program(embedded::present_vertex, {defines.c_str(), embedded::display_fragment}));
  }
  return programs_.at(method);
}

Image displayed_image(const Texture& texture, const WorkingFormat& format,
                      const DisplaySettings& settings) {
  const DisplayTable table = display_table(format, settings);
  if (!table) {
    return texture.read();
  }
  const Texture shown(texture.size());
  check("applying the display transform",
        [&] { DisplayPass().run({texture, table}, shown, {.size = shown.size()}); });
  return shown.read();
}

}  // namespace blitlens::gl
