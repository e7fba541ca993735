// The layout of the table of floats that core/filters/display_transform.cpp makes for display.h. It
// holds settings, then curves, and then the grid of an ICC profile that has one.
//
// This file is C++, OpenCL C and GLSL. C++ includes it inside a namespace.

// NOLINTBEGIN(*-macro-usage, *-enum-size, *-macro-parentheses)
#ifdef GLSL
#define DISPLAY_CONSTANT(name, value) const int name = value
#else
#define DISPLAY_CONSTANT(name, value) enum { name = value }
#endif

// The methods by which a position in the display range becomes a colour.
DISPLAY_CONSTANT(display_as_signal, 0);
DISPLAY_CONSTANT(display_colormap, 1);  // the channel curves hold the map
DISPLAY_CONSTANT(display_labels, 2);
// These find linear light, and then apply the matrix and the encoding curve.
DISPLAY_CONSTANT(display_linear, 3);
DISPLAY_CONSTANT(display_through_curves, 4);
DISPLAY_CONSTANT(display_tone_mapped, 5);
DISPLAY_CONSTANT(display_through_grid, 6);

// The settings. A value's position is (value * prescale - low) * gain. The prescale is a power of
// two, which keeps all three within the range of a float.
DISPLAY_CONSTANT(display_method_at, 0);
DISPLAY_CONSTANT(display_prescale_at, 1);
DISPLAY_CONSTANT(display_low_at, 2);
DISPLAY_CONSTANT(display_gain_at, 3);
DISPLAY_CONSTANT(display_inverse_peak_at, 4);  // reference white divided by the peak
DISPLAY_CONSTANT(display_luminance_at, 5);     // the weights of R, G and B
DISPLAY_CONSTANT(display_matrix_at, 8);        // row by row
DISPLAY_CONSTANT(display_setting_count, 17);

// A curve covers 0 to 1, and repeats its last sample. Every 8-bit level falls on a sample.
DISPLAY_CONSTANT(display_curve_steps, 4 * 255);
DISPLAY_CONSTANT(display_curve_length, display_curve_steps + 2);
// Curves 0 to 2 belong to the channels. The others take a root of light, to have most of their
// samples near black.
DISPLAY_CONSTANT(display_ootf_curve, 3);      // a gain, by the fourth root of luminance
DISPLAY_CONSTANT(display_roll_off_curve, 4);  // a gain, by the square root of light over the peak
DISPLAY_CONSTANT(display_encoding_curve, 5);  // the signal, by the square root of light

// Linear R, G and B at each node. Blue's index varies fastest.
DISPLAY_CONSTANT(display_grid_at, display_setting_count + (6 * display_curve_length));
DISPLAY_CONSTANT(display_grid_nodes, 52);  // along each axis: every fifth 8-bit level

#undef DISPLAY_CONSTANT
// NOLINTEND(*-macro-usage, *-enum-size, *-macro-parentheses)
