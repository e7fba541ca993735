void main() {
  colour = vec4(shade(value_at(sharpened(position))), 1.0);
}
