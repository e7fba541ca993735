// Applies the display transform to each texel. METHOD is the table's method.

uniform int channel;  // the channel to show as grey, or -1 for all

out vec4 colour;

void main() {
  vec4 value = texel_at(ivec2(gl_FragCoord.xy));
  if (channel >= 0) {
    value = vec4(vec3(value[channel]), 1.0);
  } else if (subtracts) {
    value.a = 1.0;
  }
  Pixel shown = displayed_by(METHOD, 0, Pixel(float[4](value.r, value.g, value.b, value.a)));
  colour = vec4(shown.at[0], shown.at[1], shown.at[2], shown.at[3]);
}
