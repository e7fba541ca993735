// Runs the fragment shader before it as a compute shader, in place of present.vert and the
// rasteriser.
#undef main

layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 0) writeonly uniform image2D screen;

uniform vec2 area;     // the viewport's size
uniform vec2 corner;   // the viewport's bottom left on the screen
uniform vec2 start;    // `position` at the viewport's top left
uniform vec2 scissor;  // the first column of the screen to draw, and the one after the last

void main() {
  vec2 in_area = vec2(gl_GlobalInvocationID.xy) + 0.5;
  vec2 on_screen = corner + in_area;
  if (all(lessThan(in_area, area)) && on_screen.x > scissor[0] && on_screen.x < scissor[1]) {
    device_pixel = ivec2(on_screen);
    position = start + vec2(in_area.x, area.y - in_area.y) / pixel_size;
    shade_fragment();
    imageStore(screen, device_pixel, colour);
  }
}
