#include "ui/settings/preferences.hpp"

#include <array>

#include <QSettings>

#include "core/base/typed_text.hpp"
#include "core/filters/spec.hpp"
#include "ui/settings/kernel_guard.hpp"
#include "ui/settings/settings_file.hpp"
#include "ui/widget/text.hpp"

namespace blitlens::ui {
namespace {

constexpr std::string_view off_prefix = "off ";

/// Maps one settings key to a member of Preferences. `set` throws Error if the value is invalid.
struct Field {
  const char* key;
  QVariant (*get)(const Preferences& choices);
  void (*set)(Preferences& choices, const QVariant& value);
};

qsizetype index_among(const QStringList& names, const QVariant& value) {
  for (qsizetype index = 0; index < names.size(); ++index) {
    if (is_same_name(names[index].toStdString(), value.toString().toStdString())) {
      return index;
    }
  }
  throw Error("it should be one of {}", names.join(", ").toStdString());
}

bool to_flag(const QVariant& value) {
  return index_among({"false", "true", "no", "yes", "off", "on", "0", "1"}, value) % 2 == 1;
}

int to_number(const QVariant& value, int least, int most) {
  bool is_number = false;
  const int number = value.toInt(&is_number);
  if (!is_number || number < least || number > most) {
    throw Error("it should be a whole number from {} to {}", least, most);
  }
  return number;
}

template <bool Preferences::* Member>
constexpr Field flag(const char* key) {
  return {key, [](const Preferences& c) { return QVariant(c.*Member); },
          [](Preferences& c, const QVariant& value) { c.*Member = to_flag(value); }};
}

template <Analysis Which>
constexpr Field analysis_flag(const char* key) {
  return {key, [](const Preferences& c) { return QVariant(c.analyses.has(Which)); },
          [](Preferences& c, const QVariant& value) { c.analyses.set(Which, to_flag(value)); }};
}

template <QByteArray Preferences::* Member>
constexpr Field bytes(const char* key) {
  return {key, [](const Preferences& c) { return QVariant(c.*Member); },
          [](Preferences& c, const QVariant& value) { c.*Member = value.toByteArray(); }};
}

QStringList comparison_names() {
  return {"off", "wipe", "side-by-side", "difference", "flip", "ssim"};
}

/// Runs `work`. If it throws Error, adds a warning that `what` is not used, with the reason.
void try_setting(Preferences& choices, const QString& what, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    choices.warnings.append(
        QString("%1: %2 is not used: %3").arg(QSettings().fileName(), what, error.what()));
  }
}

QVariant get_chain(const Preferences& choices) {
  QStringList entries;
  for (const auto& [filter, is_on] : choices.chain) {
    entries.append(to_qt(is_on ? "" : off_prefix) + to_qt(filter.spec()));
  }
  return entries;
}

/// Rejoins filter specs that QSettings split at their commas because they were typed without
/// quotes.
QStringList rejoin_specs(const QStringList& entries) {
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

/// Restores the filter chain. If a kernel's file has been deleted or changed, only the affected
/// step or value is dropped.
void set_chain(Preferences& choices, const QVariant& entries) {
  for (const QString& entry : rejoin_specs(entries.toStringList())) {
    const std::string text = entry.toStdString();
    const bool is_on = !lower_case(text).starts_with(off_prefix);
    const Spec spec(std::string_view(text).substr(is_on ? 0 : off_prefix.size()));
    try_setting(choices, "a filter", [&] {
      Preset longer = choices.chain;
      longer.push_back({spec.make_filter(), is_on});
      check_chain(longer);
      for (const Spec::Assignment& assignment : spec.assignments) {
        const auto set = [&] { assign(longer.back().filter, assignment); };
        if (assigns_region(longer.back().filter, assignment)) {
          set();  // without its region the filter would change the whole picture, so drop the
                  // filter
        } else {
          try_setting(choices, "a filter's value", set);
        }
      }
      choices.chain = longer;
    });
  }
}

constexpr auto fields = std::to_array<Field>({
    {"strategy",
     [](const Preferences& c) -> QVariant {
       return to_qt(c.strategy != nullptr ? c.strategy->id : automatic_strategy_id);
     },
     [](Preferences& c, const QVariant& id) {
       c.strategy = find_strategy(id.toString().toStdString());
     }},
    {"filters", get_chain, set_chain},
    {"overlap", [](const Preferences& c) { return QVariant(c.overlap); },
     [](Preferences& c, const QVariant& value) { c.overlap = to_flag(value); }},
    {"software_decoding",
     [](const Preferences& c) { return QVariant(c.decoder == DecoderChoice::software); },
     [](Preferences& c, const QVariant& value) {
       c.decoder = to_flag(value) ? DecoderChoice::software : DecoderChoice::automatic;
     }},
    {"cache_mib",
     [](const Preferences& c) {
       return c.cache_bytes ? QVariant(qulonglong{*c.cache_bytes / mebibyte}) : QVariant("auto");
     },
     [](Preferences& c, const QVariant& value) {
       c.cache_bytes = value.toString() == "auto"
                           ? CacheSize()
                           : to_number(value, 0, std::numeric_limits<int>::max()) * mebibyte;
     }},
    {"pixel_values", [](const Preferences& c) { return QVariant(c.view_settings.shows_values); },
     [](Preferences& c, const QVariant& value) { c.view_settings.shows_values = to_flag(value); }},
    {"comparison",
     [](const Preferences& c) -> QVariant {
       return comparison_names().at(static_cast<int>(c.view_settings.comparison));
     },
     [](Preferences& c, const QVariant& name) {
       c.view_settings.comparison = static_cast<Comparison>(index_among(comparison_names(), name));
     }},
    {"difference_gain", [](const Preferences& c) { return QVariant(c.view_settings.gain); },
     [](Preferences& c, const QVariant& value) {
       c.view_settings.gain = to_number(value, 1, 255);
     }},
    {"volume", [](const Preferences& c) { return QVariant(c.volume); },
     [](Preferences& c, const QVariant& value) { c.volume = to_number(value, 0, 100); }},
    flag<&Preferences::is_muted>("mute"),
    flag<&Preferences::shows_overlay>("overlay"),
    flag<&Preferences::shows_details>("overlay_details"),
    flag<&Preferences::shows_timings>("timings_panel"),
    flag<&Preferences::shows_playlist>("playlist_panel"),
    flag<&Preferences::shows_scale>("scale"),
    flag<&Preferences::shows_filters>("filters_panel"),
    flag<&Preferences::shows_inspector>("inspector"),
    analysis_flag<Analysis::histogram>("histogram"),
    analysis_flag<Analysis::waveform>("waveform"),
    analysis_flag<Analysis::parade>("parade"),
    analysis_flag<Analysis::vectorscope>("vectorscope"),
    bytes<&Preferences::geometry>("geometry"),
    bytes<&Preferences::layout>("layout"),
});

}  // namespace

Preferences load_preferences() {
  Preferences choices;
  if (const QString problem = settings_file_error(); !problem.isEmpty()) {
    choices.warnings.append(problem +
                            ". No settings are read or stored until the file is fixed or removed.");
    return choices;
  }
  const QSettings stored;
  for (const Field& field : fields) {
    if (const QString key = key_as_written(stored, field.key); stored.contains(key)) {
      try_setting(choices, field.key, [&] { field.set(choices, stored.value(key)); });
    }
  }
  choices.warnings += KernelGuard::disable_crashed_kernels(choices.chain);
  return choices;
}

bool store_changes(const Preferences& before, const Preferences& after) {
  QVariantMap changes;
  for (const Field& field : fields) {
    if (const QVariant value = field.get(after); value != field.get(before)) {
      changes[field.key] = value;
    }
  }
  return store_settings(changes);
}

}  // namespace blitlens::ui
