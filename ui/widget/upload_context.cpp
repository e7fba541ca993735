#include "ui/widget/upload_context.hpp"

#include "core/base/error.hpp"
#include "core/gl/context.hpp"

namespace blitlens::ui {

QSurfaceFormat gl_format() {
  QSurfaceFormat format = QSurfaceFormat::defaultFormat();
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 3);
  format.setProfile(QSurfaceFormat::CoreProfile);
  return format;
}

std::shared_ptr<UploadContext> UploadContext::shared() {
  static std::weak_ptr<UploadContext> latest;
  std::shared_ptr<UploadContext> context = latest.lock();
  if (!context) {
    context = std::make_shared<UploadContext>();
    latest = context;
  }
  return context;
}

UploadContext::UploadContext() {
  if (QOpenGLContext::globalShareContext() == nullptr) {
    throw Error("set Qt::AA_ShareOpenGLContexts before the QApplication is made");
  }
  surface_.setFormat(gl_format());
  surface_.create();
  context_.setFormat(gl_format());
  context_.setShareContext(QOpenGLContext::globalShareContext());
  if (!context_.create()) {
    throw Unavailable({"the display offers no OpenGL 3.3",
                       "install the GPU's driver, or Mesa (libgl1-mesa-dri)"});
  }
  const Scope scope(*this);
  gl::load_functions();
}

UploadContext::Scope::Scope(UploadContext& upload)
    : upload_(&upload.context_),
      before_(QOpenGLContext::currentContext()),
      surface_before_(before_ != nullptr ? before_->surface() : nullptr) {
  upload_->makeCurrent(&upload.surface_);
}

UploadContext::Scope::~Scope() {
  if (before_ != nullptr) {
    before_->makeCurrent(surface_before_);
  } else {
    upload_->doneCurrent();
  }
}

std::vector<const void*> UploadContext::share_group() const {
  std::vector<const void*> handles;
  for (const QOpenGLContext* context : context_.shareGroup()->shares()) {
    if (const auto* glx = context->nativeInterface<QNativeInterface::QGLXContext>()) {
      handles.push_back(glx->nativeContext());
    } else if (const auto* egl = context->nativeInterface<QNativeInterface::QEGLContext>()) {
      handles.push_back(egl->nativeContext());
    }
  }
  return handles;
}

}  // namespace blitlens::ui
