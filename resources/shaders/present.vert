uniform vec2 area;        // the viewport's size
uniform vec2 start;       // the position at its top left
uniform vec2 pixel_size;  // in device pixels

out vec2 position;  // in pixels of the upright picture, from the corner of the first in sight

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);  // (0, 0) is the top left
  gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
  position = start + corner * area / pixel_size;
}
