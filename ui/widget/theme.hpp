#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>

class QWidget;

// The theme is dark, so that the video is the brightest thing on the screen.
namespace blitlens::ui::theme {

inline constexpr QColor window{0x23, 0x26, 0x2d};
inline constexpr QColor base{0x18, 0x1a, 0x1f};
inline constexpr QColor text{0xe4, 0xe7, 0xec};
inline constexpr QColor secondary_text{0x9a, 0xa3, 0xb2};
inline constexpr QColor accent{0x38, 0xbd, 0xf8};
inline constexpr QColor good{0x5e, 0xe0, 0x9a};
inline constexpr QColor warning{0xff, 0xb4, 0x54};
inline constexpr QColor violet{0xc4, 0xa7, 0xff};
inline constexpr QColor rose{0xff, 0x7a, 0x90};
inline constexpr QColor idle{0x6b, 0x74, 0x84};
inline constexpr QColor faint_line{255, 255, 255, 36};
inline constexpr QColor faint_fill{255, 255, 255, 14};

QFont monospace(int pixel_size);

/// Sets the application's style, palette and icon.
void apply();

/// Loads an icon from resources/icons, by its file name without the extension.
QIcon icon(const char* name);

/// Gives a label the colour of secondary text.
void use_secondary_colour(QWidget& label);

}  // namespace blitlens::ui::theme
