#pragma once

#include <QStringList>
#include <QTimer>
#include <QWidget>

class QLabel;
class QScrollArea;
class QVBoxLayout;

namespace blitlens::ui {

class ChainModel;
class FilterCard;
class FilterMenu;
class PlayerLink;
class Selection;

/// Shows the filter chain as a list of cards, in the order in which the filters run.
class FilterPanel : public QWidget {
  Q_OBJECT

 public:
  FilterPanel(ChainModel& model, const FilterMenu& menu, Selection& selection, PlayerLink& link);

  const QList<FilterCard*>& cards() const { return cards_; }
  void set_in_view(bool in_view);
  /// Emits `problem_appeared` again for each current problem. Call it after the banner has been
  /// cleared.
  void repeat_problems();
  QSize sizeHint() const override { return minimumSize(); }

 signals:
  // While the panel is hidden, these signals report its problems, a line each, for the banner.
  void problem_appeared(const QString& line);
  void problem_cleared(const QString& line);

 private:
  void append_card();
  void move_card(int from, int to);
  void remove_card(int index);
  void replace_cards();
  void bring_into_view(FilterCard* card);

  void show_steps();
  void schedule_statuses();
  void show_statuses();
  void report_problems(const QStringList& problems);

  ChainModel* model_;
  const FilterMenu* menu_;
  Selection* selection_;
  PlayerLink* link_;
  QScrollArea* scroller_;
  QVBoxLayout* column_;  // the cards, and then the hint
  QLabel* hint_;
  QList<FilterCard*> cards_;

  QTimer status_timer_;
  bool is_in_view_ = false;
  QStringList reported_;
};

}  // namespace blitlens::ui
