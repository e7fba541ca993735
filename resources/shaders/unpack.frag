uniform samplerBuffer samples;  // whole pixels if they have four channels, otherwise single bytes
uniform int width;
uniform int channels;
uniform bool is_bgr;

out vec4 colour;

float byte_at(int place) {
  return texelFetch(samples, place).r;
}

void main() {
  int pixel = int(gl_FragCoord.y) * width + int(gl_FragCoord.x);
  if (channels == 4) {
    colour = texelFetch(samples, pixel);
  } else if (channels == 3) {
    colour = vec4(byte_at(3 * pixel), byte_at(3 * pixel + 1), byte_at(3 * pixel + 2), 1.0);
  } else {
    colour = vec4(vec3(byte_at(pixel)), 1.0);
  }
  colour = is_bgr ? colour.bgra : colour;
}
