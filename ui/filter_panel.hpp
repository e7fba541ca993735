#pragma once

#include <cstddef>
#include <deque>

#include <QWidget>

#include "core/filters/filter.hpp"

class QGridLayout;

namespace blitlens::ui {

/// A switch and sliders for each filter, in the order in which they run.
class FilterPanel : public QWidget {
  Q_OBJECT

 public:
  /// Lists `initial`, switched on, and then the rest of the catalogue, switched off.
  explicit FilterPanel(const FilterChain& initial, QWidget* parent = nullptr);

  /// The filters that are on.
  FilterChain chain() const;

 signals:
  void chain_changed();

 private:
  struct Item {
    Filter filter;
    bool is_on = false;
  };

  QWidget* make_card(Item& item);
  void add_parameter(QGridLayout& grid, Item& item, std::size_t index);

  std::deque<Item> items_;  // their controls hold references to them
};

}  // namespace blitlens::ui
