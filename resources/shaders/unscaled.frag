// Draws the picture at 100%. In software GL, texelFetch is far faster than filtered sampling.
void main() {
  ivec2 stored = stored_texel(position);
  vec4 value = texelFetch(picture, stored, 0);
#ifdef DIFFERENCE
  value = abs(value - texelFetch(original, stored, 0));
#endif
  colour = vec4(shade(value), 1.0);
}
