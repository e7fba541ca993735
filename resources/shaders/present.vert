#version 330 core

uniform bool transposed;
uniform bvec2 flipped;

out vec2 position;  // in the texture

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);  // (0, 0) is the top left
  gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
  corner = mix(corner, 1.0 - corner, flipped);
  position = transposed ? corner.yx : corner;
}
