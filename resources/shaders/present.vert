uniform vec2 area;        // the viewport's size
uniform vec2 start;  // `position` at the viewport's top left
uniform vec2 pixel_size;  // one picture pixel's size, in device pixels

out vec2 position;  // in upright picture pixels, from the first visible pixel's corner

void main() {
  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);  // (0, 0) is the top left
  gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
  position = start + corner * area / pixel_size;
}
