#pragma once

#include <thread>

#include <QDialog>

#include "ui/export/export_form.hpp"

class QLabel;
class QProgressBar;
class QPushButton;
class QScrollArea;

namespace blitlens::ui {

/// Asks for the export options, and runs the export on a background thread. Closing the dialog
/// cancels the export and deletes the dialog. A live source is recorded, and stopping keeps the
/// file.
class ExportDialog : public QDialog {
  Q_OBJECT

 public:
  ExportDialog(ExportSource source, QWidget* parent);

  bool is_running() const { return thread_.joinable(); }
  /// While a recording runs, only stops it, so that the dialog can say what was saved.
  void reject() override;

 private:
  struct Outcome {
    QString message;
    bool has_failed = false;
    bool file_exists = false;
    QString saved_name;  ///< empty unless a file was written
  };

  void start(bool overwrite);
  Outcome run(const ExportSetup& setup, std::stop_source stop);
  void show_progress(const ExportProgress& progress);
  void show_outcome(const Outcome& outcome);
  void ask_to_replace(const QString& message);
  void update_controls();
  void fit_outcome();

  ExportForm* form_;
  QProgressBar* progress_;
  QLabel* notices_;
  QLabel* saved_;
  QLabel* message_;
  QScrollArea* outcome_;  // holds those three labels
  QPushButton* start_;
  QPushButton* close_;
  std::jthread thread_;
};

}  // namespace blitlens::ui
