#include "ui/session/gl_session.hpp"

#include <QApplication>
#include <QLoggingCategory>

namespace blitlens::ui {

GlSession::GlSession(GlChoice choice) : factory_(gl::make_headless_context) {
  if (choice == GlChoice::display || (choice == GlChoice::automatic && has_display())) {
    // Silence Qt's warnings about things that only desktop programs need, such as XDG_RUNTIME_DIR.
    // A subcommand's stderr should hold only the real error.
    QLoggingCategory::setFilterRules("*.warning=false");
    application_ = start_application();
    display_ = std::make_unique<DisplayGl>();
    factory_ = display_->factory();
  }
}

GlSession::~GlSession() = default;

}  // namespace blitlens::ui
