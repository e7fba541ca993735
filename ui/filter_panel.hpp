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

/// The chain as a list of cards, in the order in which they run.
class FilterPanel : public QWidget {
  Q_OBJECT

 public:
  FilterPanel(ChainModel& model, const FilterMenu& menu, PlayerLink& link);

  const QList<FilterCard*>& cards() const { return cards_; }
  void set_in_view(bool in_view);
  /// For when the lines about troubles have been wiped, and should come back if they still hold.
  void tell_again();
  QSize sizeHint() const override { return minimumSize(); }

 signals:
  // A line about a kernel, for as long as its card cannot be seen to say it.
  void trouble_began(const QString& line);
  void trouble_ended(const QString& line);

 private:
  void append_card();
  void move_card(int from, int to);
  void remove_card(int place);
  void replace_cards();
  void bring_into_view(FilterCard* card);

  void show_steps();
  void schedule_statuses();
  void show_statuses();
  void tell(const QStringList& troubles);

  ChainModel* model_;
  PlayerLink* link_;
  QScrollArea* scroller_;
  QVBoxLayout* column_;  // the cards, and then the hint
  QLabel* hint_;
  QList<FilterCard*> cards_;

  QTimer status_timer_;
  bool is_in_view_ = false;
  QStringList told_;
};

}  // namespace blitlens::ui
