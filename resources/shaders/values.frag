// Draws each magnified pixel's values inside it, and a grid between pixels. The values are read
// straight from the working texture, so nothing is downloaded and they always match the frame shown.

uniform int dot_size;
uniform int value_channel;  // the channel to write, or -1 for R, G and B
uniform bool is_grey;       // whether one number is enough where R, G and B are equal
uniform int full_scale;     // the source's value that 1.0 stands for
uniform bool writes_floats;
uniform int columns;        // how many characters a number may have

// Glyphs of 5x7 dots, one byte per row, top row first: the digits, and then those named below.
const uvec2 font[19] = uvec2[19](
    uvec2(0x0e111111u, 0x11110e00u), uvec2(0x040c0404u, 0x04040e00u),
    uvec2(0x0e110102u, 0x04081f00u), uvec2(0x1e01010eu, 0x01011e00u),
    uvec2(0x02060a12u, 0x1f020200u), uvec2(0x1f101e01u, 0x01110e00u),
    uvec2(0x0608101eu, 0x11110e00u), uvec2(0x1f010204u, 0x08080800u),
    uvec2(0x0e11110eu, 0x11110e00u), uvec2(0x0e11110fu, 0x01020c00u),
    uvec2(0x00000000u, 0x00000000u), uvec2(0x0000001fu, 0x00000000u),
    uvec2(0x00000000u, 0x000c0c00u), uvec2(0x00000e11u, 0x1f100e00u),
    uvec2(0x11191915u, 0x13131100u), uvec2(0x00000e01u, 0x0f110f00u),
    uvec2(0x04000c04u, 0x04040e00u), uvec2(0x00001619u, 0x11111100u),
    uvec2(0x0609081cu, 0x08080800u));
const int blank = 10, minus = 11, point = 12, letter_e = 13, capital_n = 14, letter_a = 15,
          letter_i = 16, letter_n = 17, letter_f = 18;
const ivec2 advance = ivec2(6, 9);

const int powers_of_ten[8] = int[8](1, 10, 100, 1000, 10000, 100000, 1000000, 10000000);

// Text is written from right to left, and only the glyph at one place is kept.
struct Text {
  int wanted;  // the place, counted from the right
  int glyph;
  int count;
};

void prepend(inout Text text, int glyph) {
  text.glyph = text.count == text.wanted ? glyph : text.glyph;
  ++text.count;
}

int digit_count(int number) {
  int count = 1;
  for (int i = 1; i < 8; ++i) {
    count += number >= powers_of_ten[i] ? 1 : 0;
  }
  return count;
}

// Prepends the last `count` digits of a number.
void prepend_digits(inout Text text, int number, int count) {
  int place = text.wanted - text.count;
  if (place >= 0 && place < count) {
    text.glyph = number / powers_of_ten[place] % 10;
  }
  text.count += count;
}

// Prepends number / 10^decimals, without trailing zeros.
void prepend_decimal(inout Text text, int number, int decimals) {
  for (int i = 0; i < 5; ++i) {
    if (decimals > 0 && number % 10 == 0) {
      number /= 10;
      --decimals;
    }
  }
  if (decimals > 0) {
    prepend_digits(text, number, decimals);
    prepend(text, point);
  }
  int whole = number / powers_of_ten[decimals];
  prepend_digits(text, whole, digit_count(whole));
}

// As in "1.25e-7".
void prepend_scientific(inout Text text, float magnitude) {
  const float bits_per_digit = 3.321928;
  // The margin covers rounding that would otherwise give "10e5" or "0.999e6".
  int exponent = int(floor(log2(magnitude) / bits_per_digit + 0.0002));
  float root_of_scale = exp2(-0.5 * bits_per_digit * float(exponent));
  int decimals = exponent <= -10 ? 1 : 2;
  int number = int(magnitude * root_of_scale * root_of_scale * float(powers_of_ten[decimals]) + 0.5);
  if (number >= powers_of_ten[decimals + 1]) {
    number /= 10;
    ++exponent;
  }
  prepend_digits(text, abs(exponent), digit_count(abs(exponent)));
  if (exponent < 0) {
    prepend(text, minus);
  }
  prepend(text, letter_e);
  prepend_decimal(text, number, decimals);
}

// At most seven characters and a sign.
void prepend_float(inout Text text, float value) {
  uint bits = floatBitsToUint(value) & 0x7fffffffu;
  float magnitude = abs(value);
  if (bits >= 0x7f800000u) {
    prepend(text, is_nan(value) ? capital_n : letter_f);
    prepend(text, is_nan(value) ? letter_a : letter_n);
    prepend(text, is_nan(value) ? capital_n : letter_i);
  } else if (bits < 0x00800000u) {  // a GPU takes subnormal numbers as 0
    prepend(text, 0);
    return;
  } else if (magnitude < 0.001 || magnitude >= 1e7) {
    prepend_scientific(text, magnitude);
  } else {
    int decimals = max(6 - digit_count(int(magnitude)), 0);
    prepend_decimal(text, int(roundEven(magnitude * float(powers_of_ten[decimals]))), decimals);
  }
  if (!is_nan(value) && floatBitsToInt(value) < 0) {
    prepend(text, minus);
  }
}

Text text_of(float value, int place) {
  Text text = Text(place, blank, 0);
  if (writes_floats) {
    prepend_float(text, value * float(full_scale));
  } else {
    int code = int(value * float(full_scale) + 0.5);
    prepend_digits(text, code, digit_count(code));
  }
  return text;
}

// Whether the dot at `spot`, measured from the top left of a line, is part of the value's text.
// Codes are aligned to the right, and floats are centred.
bool is_glyph_dot(float value, ivec2 spot) {
  int x = spot.x + (writes_floats ? (columns - text_of(value, 0).count) * advance.x / 2 : 0);
  int column = x % advance.x;
  if (column > 4 || spot.y > 6) {
    return false;
  }
  uvec2 glyph = font[text_of(value, columns - 1 - x / advance.x).glyph];
  uint rows = spot.y < 4 ? glyph.x : glyph.y;
  return ((rows >> uint(24 - 8 * (spot.y % 4) + 4 - column)) & 1u) == 1u;
}

void main() {
  vec2 pixel = floor(position);
  vec2 within = (position - pixel) * pixel_size;
  bool is_light = dot(shade(value_at(pixel + 0.5)), vec3(0.3, 0.6, 0.1)) > 0.47;
  colour = vec4(0.5, 0.5, 0.5, min(within.x, within.y) < 1.0 ? 0.4 : 0.0);

  vec4 value = texel_at(stored_texel(pixel + 0.5));
  uvec3 bits = floatBitsToUint(value.rgb);
  bool is_one_line = value_channel >= 0 || (is_grey && bits.r == bits.g && bits.g == bits.b);
  ivec2 block = advance * ivec2(columns, is_one_line ? 1 : 3) - ivec2(1, 2);
  // The small offset avoids exact half-pixel positions, where rounding could double or drop a dot.
  vec2 margin = (pixel_size - vec2(block * dot_size)) / 2.0 + 0.013;
  ivec2 spot = ivec2(floor((within - margin) / float(dot_size)));
  if (any(lessThan(spot, ivec2(0))) || any(greaterThanEqual(spot, block))) {
    return;
  }
  int line = spot.y / advance.y;
  if (is_glyph_dot(value[value_channel < 0 ? line : value_channel],
                   ivec2(spot.x, spot.y % advance.y))) {
    vec3 tint = is_one_line ? vec3(is_light ? 0.0 : 1.0) : vec3(equal(ivec3(line), ivec3(0, 1, 2)));
    colour = vec4(is_light ? tint * 0.3 : mix(vec3(0.8), vec3(1.0), tint), 1.0);
  }
}
