#include "ui/choices.hpp"

#include <array>

#include <QSettings>

#include "core/base/typed_text.hpp"
#include "core/filters/spec.hpp"
#include "ui/kernel_guard.hpp"
#include "ui/settings_file.hpp"
#include "widgets/text.hpp"

namespace blitlens::ui {
namespace {

constexpr std::string_view off_prefix = "off ";

/// One stored choice. `set` throws if the value is no good.
struct Field {
  const char* key;
  QVariant (*get)(const Choices& choices);
  void (*set)(Choices& choices, const QVariant& value);
};

qsizetype place_among(const QStringList& names, const QVariant& value) {
  for (qsizetype place = 0; place < names.size(); ++place) {
    if (is_same_name(names[place].toStdString(), value.toString().toStdString())) {
      return place;
    }
  }
  throw Error("it should be one of {}", names.join(", ").toStdString());
}

bool to_flag(const QVariant& value) {
  return place_among({"false", "true", "no", "yes", "off", "on", "0", "1"}, value) % 2 == 1;
}

int to_number(const QVariant& value, int least, int most) {
  bool is_number = false;
  const int number = value.toInt(&is_number);
  if (!is_number || number < least || number > most) {
    throw Error("it should be a whole number from {} to {}", least, most);
  }
  return number;
}

template <bool Choices::* Member>
constexpr Field flag(const char* key) {
  return {key, [](const Choices& c) { return QVariant(c.*Member); },
          [](Choices& c, const QVariant& value) { c.*Member = to_flag(value); }};
}

template <QByteArray Choices::* Member>
constexpr Field bytes(const char* key) {
  return {key, [](const Choices& c) { return QVariant(c.*Member); },
          [](Choices& c, const QVariant& value) { c.*Member = value.toByteArray(); }};
}

QStringList comparison_names() {
  return {"off", "wipe", "side-by-side", "difference"};
}

/// Does `work`, or else notes that `what` is not used, and why.
void use_if_good(Choices& choices, const QString& what, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    choices.complaints.append(
        QString("%1: %2 is not used: %3").arg(QSettings().fileName(), what, error.what()));
  }
}

QVariant get_chain(const Choices& choices) {
  QStringList entries;
  for (const auto& [filter, is_on] : choices.chain) {
    entries.append(to_qt(is_on ? "" : off_prefix) + to_qt(filter.spec()));
  }
  return entries;
}

/// A spec that was typed without quotes has been split at its commas. This joins it again.
QStringList whole_specs(const QStringList& entries) {
  QStringList specs;
  for (const QString& entry : entries) {
    if (!specs.isEmpty() && entry.section(':', 0, 0).contains('=')) {
      specs.last() += ',' + entry;
    } else if (!entry.trimmed().isEmpty()) {
      specs.append(entry.trimmed());
    }
  }
  return specs;
}

/// A kernel's file may have gone or changed since, which costs only that step or value.
void set_chain(Choices& choices, const QVariant& entries) {
  for (const QString& entry : whole_specs(entries.toStringList())) {
    const std::string text = entry.toStdString();
    const bool is_on = !lower_case(text).starts_with(off_prefix);
    const Spec spec(std::string_view(text).substr(is_on ? 0 : off_prefix.size()));
    use_if_good(choices, "a filter", [&] {
      Preset longer = choices.chain;
      longer.push_back({spec.make_filter(), is_on});
      check_chain(longer);
      for (const Spec::Assignment& assignment : spec.assignments) {
        use_if_good(choices, "a filter's value", [&] { assign(longer.back().filter, assignment); });
      }
      choices.chain = longer;
    });
  }
}

constexpr auto fields = std::to_array<Field>({
    {"strategy",
     [](const Choices& c) -> QVariant {
       return to_qt(c.strategy != nullptr ? c.strategy->id : automatic_strategy_id);
     },
     [](Choices& c, const QVariant& id) {
       c.strategy = find_strategy(id.toString().toStdString());
     }},
    {"filters", get_chain, set_chain},
    {"overlap", [](const Choices& c) { return QVariant(c.overlap); },
     [](Choices& c, const QVariant& value) { c.overlap = to_flag(value); }},
    {"software_decoding",
     [](const Choices& c) { return QVariant(c.decoder == DecoderChoice::software); },
     [](Choices& c, const QVariant& value) {
       c.decoder = to_flag(value) ? DecoderChoice::software : DecoderChoice::automatic;
     }},
    {"cache_mib", [](const Choices& c) { return QVariant(qulonglong{c.cache_bytes / mebibyte}); },
     [](Choices& c, const QVariant& value) {
       c.cache_bytes = to_number(value, 0, std::numeric_limits<int>::max()) * mebibyte;
     }},
    {"pixel_values", [](const Choices& c) { return QVariant(c.viewing.shows_values); },
     [](Choices& c, const QVariant& value) { c.viewing.shows_values = to_flag(value); }},
    {"comparison",
     [](const Choices& c) -> QVariant {
       return comparison_names().at(static_cast<int>(c.viewing.comparison));
     },
     [](Choices& c, const QVariant& name) {
       c.viewing.comparison = static_cast<Comparison>(place_among(comparison_names(), name));
     }},
    {"difference_gain", [](const Choices& c) { return QVariant(c.viewing.gain); },
     [](Choices& c, const QVariant& value) { c.viewing.gain = to_number(value, 1, 255); }},
    flag<&Choices::shows_overlay>("overlay"),
    flag<&Choices::shows_details>("overlay_details"),
    flag<&Choices::shows_filters>("filters_panel"),
    flag<&Choices::shows_inspector>("inspector"),
    flag<&Choices::shows_histogram>("histogram"),
    bytes<&Choices::geometry>("geometry"),
    bytes<&Choices::layout>("layout"),
});

}  // namespace

Choices load_choices() {
  Choices choices;
  if (const QString fault = settings_fault(); !fault.isEmpty()) {
    choices.complaints.append(fault +
                              ". No settings are read or stored until it is mended or removed.");
    return choices;
  }
  const QSettings stored;
  for (const Field& field : fields) {
    if (const QString key = key_as_written(stored, field.key); stored.contains(key)) {
      use_if_good(choices, field.key, [&] { field.set(choices, stored.value(key)); });
    }
  }
  choices.complaints += KernelGuard::switch_off_suspects(choices.chain);
  return choices;
}

bool store_changes(const Choices& before, const Choices& after) {
  QVariantMap changes;
  for (const Field& field : fields) {
    if (const QVariant value = field.get(after); value != field.get(before)) {
      changes[field.key] = value;
    }
  }
  return store_settings(changes);
}

}  // namespace blitlens::ui
