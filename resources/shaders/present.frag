#version 330 core

uniform sampler2D picture;
// A reduced picture is averaged over a grid of taps. Mipmaps would cost a pass over every frame.
uniform ivec2 taps;
uniform vec2 tap_step;

in vec2 position;
out vec4 colour;

void main() {
  vec2 first = position - tap_step * vec2(taps - 1) * 0.5;
  vec4 sum = vec4(0.0);
  for (int y = 0; y < taps.y; ++y) {
    for (int x = 0; x < taps.x; ++x) {
      sum += textureLod(picture, first + tap_step * vec2(x, y), 0.0);
    }
  }
  vec4 mean = sum / float(taps.x * taps.y);

  ivec2 square = ivec2(gl_FragCoord.xy) >> 3;
  vec3 chequer = vec3(((square.x ^ square.y) & 1) == 0 ? 0.25 : 0.35);
  colour = vec4(mix(chequer, mean.rgb, mean.a), 1.0);
}
