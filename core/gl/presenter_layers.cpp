// The presenter's methods that work out what a pane shows, and run the passes that this needs.
#include <cmath>

#include "core/gl/presenter.hpp"
#include "core/image/region.hpp"
#include "core/image/scaling.hpp"
#include "core/image/value_range.hpp"

namespace blitlens::gl {
namespace {

/// How far beyond the visible pixels a comparison reads. This covers the border of the SSIM map and
/// its windows.
constexpr int compared_margin = 24;

Orientation orientation_of_original(const Presenter::Scene& scene) {
  return (scene.reference ? scene.reference->presentation : scene.presentation).orientation;
}

bool lacks_partner(const Presenter::Scene& scene) {
  return scene.is_paired && !scene.reference;
}

/// The pixels that drawing the pane reads from a texture that is stretched over the scene's
/// picture. `margin` adds that many of the picture's pixels on each side.
Rect pixels_needed(const Presenter::Scene& scene, const Rect& pane, Size stored,
                   Orientation orientation, int margin = 0) {
  const auto grown = [](const Rect& rect, int by, Size within) {
    const Rect wider{
        rect.x - by, rect.y - by, {rect.size.width + (2 * by), rect.size.height + (2 * by)}};
    return clipped(wider, within).value_or(rect);
  };
  const ViewSettings& view = scene.view_settings;
  const Size own = scene.filtered.size();
  const Rect drawn = Placement(own, scene.presentation, pane, view.zoom, view.crop).pixels_drawn();
  const Orientation turn = scene.presentation.orientation;
  const Size from = turn.upright(own);
  const Size to = orientation.upright(stored);
  const Rect upright = scaled_rect(upright_rect(grown(drawn, margin, own), turn, own), from, to);
  constexpr int scaling_reach = 3;  // in the texture's own pixels, which may be larger
  return stored_rect(grown(upright, from == to ? 0 : scaling_reach, to), orientation, stored);
}

/// The scene's display settings, with the range in the values of the original. Those differ if the
/// two have different depths, or if HDR was tone-mapped for an RGBA8 kernel.
DisplaySettings display_settings_of_original(const Presenter::Scene& scene) {
  DisplaySettings settings = scene.view_settings.display;
  const double ratio = scene.original_format.full_scale / scene.filtered_format.full_scale;
  if (scene.reference && !scene.is_paired &&
      (ratio != 1 || scene.reference->is_grey != scene.is_grey)) {
    return {};  // a function has turned the picture into another quantity, such as depth
  }
  if (const std::optional<ValueRange> range = settings.range) {
    settings.range = {range->low * ratio, range->high * ratio};
  }
  return settings;
}

}  // namespace

Presenter::Layer Presenter::filtered_layer(const Scene& scene, const Rect& pane) {
  return displayed({.orientation = scene.presentation.orientation,
                    .values = &scene.filtered,
                    .format = scene.filtered_format,
                    .is_grey = scene.is_grey},
                   scene.view_settings.display, Scratch::filtered, scene, pane);
}

Presenter::Layer Presenter::original_layer(const Scene& scene, const Rect& pane) {
  if (lacks_partner(scene)) {
    return {};
  }
  if (&scene.original == &scene.filtered) {
    return filtered_layer(scene, pane);
  }
  return displayed({.orientation = orientation_of_original(scene),
                    .values = &scene.original,
                    .format = scene.original_format,
                    .is_grey = scene.reference ? scene.reference->is_grey : scene.is_grey},
                   display_settings_of_original(scene), Scratch::original, scene, pane);
}

/// Completes a layer that has its values, with the texture that shows them.
Presenter::Layer Presenter::displayed(Layer layer, const DisplaySettings& settings, Scratch target,
                                      const Scene& scene, const Rect& pane) {
  const Texture& values = *layer.values;
  const Channel channel = scene.view_settings.channel;
  const DisplayTable table = channel == Channel::alpha ? display_table({layer.format.pixel}, {})
                                                       : display_table(layer.format, settings);
  layer.shown = table ? &transformed({values, table, nullptr, channel}, target,
                                     pixels_needed(scene, pane, values.size(), layer.orientation))
                      : &values;
  layer.channel = table ? Channel::all : channel;
  return layer;
}

Presenter::Comparable Presenter::comparable(const Scene& scene, const Rect& pane) {
  const ViewSettings& view = scene.view_settings;
  Comparable pair{&scene.filtered, &scene.original, scene.filtered_format,
                  full_range(scene.filtered_format)};
  if (view.channel != Channel::alpha) {
    const bool has_labels = view.display.colormap == Colormap::labels;
    pair.range = has_labels ? ValueRange{0, 1} : view.display.range.value_or(pair.range);
  }
  if (&scene.original == &scene.filtered) {
    return pair;
  }

  const Size size = scene.filtered.size();
  const Orientation turn = scene.presentation.orientation;
  const Orientation original_turn = orientation_of_original(scene);
  const Rect area = pixels_needed(scene, pane, size, turn, compared_margin);
  // The signals of HDR and SDR cannot be compared, but the pictures that they are shown as can. An
  // RGBA8 kernel is also given HDR as it is shown, so that is what it has changed.
  const Colour& colour = scene.filtered_format.colour;
  const Colour& original_colour = scene.original_format.colour;
  if (colour.transfer != original_colour.transfer ||
      (scene.reference && colour.primaries != original_colour.primaries)) {
    if (const DisplayTable table = display_table(scene.filtered_format, {})) {
      pair.filtered = &transformed({scene.filtered, table}, Scratch::filtered, area);
      pair.format = {};
      pair.range = full_range(pair.format);
    }
    if (const DisplayTable table = display_table(scene.original_format, {})) {
      pair.original = &transformed(
          {scene.original, table}, Scratch::original,
          pixels_needed(scene, pane, scene.original.size(), original_turn, compared_margin + 1));
    }
  }
  if (pair.original->size() != size || original_turn != turn) {
    const Texture& aligned = scratch(Scratch::aligned, size, pair.original->format().pixel);
    comparison_pass_.align({*pair.original, original_turn}, {aligned, turn}, area);
    pair.original = &aligned;
  }
  return pair;
}

/// Shows the difference of the values, as a share of the display range.
Presenter::Layer Presenter::difference_layer(const Scene& scene, const Rect& pane) {
  if (lacks_partner(scene)) {
    return {};
  }
  const ViewSettings& view = scene.view_settings;
  const auto [filtered, original, format, range] = comparable(scene, pane);
  Layer layer{.shown = filtered,
              .shown_minus = original,
              .channel = view.channel,
              .orientation = scene.presentation.orientation,
              .values = filtered,
              .values_minus = original,
              .format = format,
              .is_grey = scene.is_grey};
  if (format.pixel.is_float || original->format().pixel.is_float || range != full_range(format)) {
    const DisplayTable table =
        display_table({rgba32f, {}, format.full_scale},
                      {.range = ValueRange{0, std::abs(range.high - range.low) / view.gain}});
    layer.shown = &transformed({*filtered, table, original, view.channel}, Scratch::compared,
                               pixels_needed(scene, pane, filtered->size(), layer.orientation));
    layer.shown_minus = nullptr;
    layer.channel = Channel::all;
  }
  return layer;
}

Presenter::Layer Presenter::ssim_layer(const Scene& scene, const Rect& pane) {
  if (lacks_partner(scene)) {
    return {};
  }
  const auto [filtered, original, format, range] = comparable(scene, pane);
  const Orientation turn = scene.presentation.orientation;
  const Texture& map = scratch(Scratch::compared, ComparisonPass::map_size(filtered->size()));
  comparison_pass_.map_ssim(*filtered, *original, scene.view_settings.channel,
                            {range.low / format.full_scale, range.high / format.full_scale}, map,
                            pixels_needed(scene, pane, map.size(), turn));
  return {.shown = &map, .orientation = turn};
}

const Texture& Presenter::transformed(const DisplayPass::Input& input, Scratch target,
                                      const Rect& area) {
  const Texture& result = scratch(target, input.values.size());
  display_pass_.run(input, result, area);
  return result;
}

const Texture& Presenter::scratch(Scratch which, Size size, const PixelFormat& pixel) {
  auto& [texture, is_used] = scratch_.at(static_cast<std::size_t>(which));
  is_used = true;
  if (!texture || texture->size() != size || texture->format().pixel != pixel) {
    texture.emplace(size, pixel);
  }
  return *texture;
}

}  // namespace blitlens::gl
