#pragma once

#include <QDialog>

class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace blitlens::ui {

/// Asks for a URL. If that has *** in place of a password, as one from the recent list has, it asks
/// for the password too. The dialog deletes itself when it closes.
class UrlDialog : public QDialog {
  Q_OBJECT

 public:
  UrlDialog(const QString& proposed, QWidget* parent);

  /// The URL with its secrets. It must not be shown or stored.
  QString url() const;
  void accept() override;

 private:
  void follow_url();

  QFormLayout* form_;
  QLineEdit* url_;
  QLineEdit* password_;
  QLabel* hint_;
  QPushButton* open_ = nullptr;
};

}  // namespace blitlens::ui
