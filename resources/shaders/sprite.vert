// Places one gl::Sprite for each instance.

layout(location = 0) in vec4 area;  // x, y, width and height, in device pixels from the top left
layout(location = 1) in vec2 source;
layout(location = 2) in vec4 colour;

uniform vec2 viewport;

out vec2 in_atlas;
flat out int is_plain;
flat out vec4 tint;

void main() {
  vec2 offset = vec2(gl_VertexID & 1, gl_VertexID >> 1) * area.zw;
  vec2 fraction = (area.xy + offset) / viewport;
  gl_Position = vec4(fraction.x * 2.0 - 1.0, 1.0 - fraction.y * 2.0, 0.0, 1.0);
  in_atlas = source + offset;
  is_plain = source.x < 0.0 ? 1 : 0;
  tint = colour;
}
