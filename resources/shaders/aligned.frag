// Turns and scales a texture onto the pixels of another. It uses a tent filter, which leaves the
// values exactly as they are if the sizes agree.

uniform sampler2D source;
uniform vec2 target_size;
uniform bool transposed;  // whether the two textures' axes are exchanged
uniform vec2 flipped;     // along the source's axes

out vec4 colour;

void main() {
  vec2 size = transposed ? target_size.yx : target_size;
  vec2 place = transposed ? gl_FragCoord.yx : gl_FragCoord.xy;
  ivec2 source_size = textureSize(source, 0);
  vec2 centre = abs(flipped * size - place) * vec2(source_size) / size;
  vec2 radius = clamp(vec2(source_size) / size, 1.0, 64.0);
  ivec2 first = max(ivec2(floor(centre - radius + 0.5)), 0);
  ivec2 last = min(ivec2(floor(centre + radius - 0.5)), source_size - 1);

  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      vec2 weights = 1.0 - abs(vec2(x, y) + 0.5 - centre) / radius;
      // A neighbour's NaN must not get in through a weight that is only a rounding error.
      if (min(weights.x, weights.y) > 0.002) {
        sum += texelFetch(source, ivec2(x, y), 0) * (weights.x * weights.y);
        total += weights.x * weights.y;
      }
    }
  }
  colour = sum / total;
}
