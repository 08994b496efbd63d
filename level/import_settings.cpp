#include "level/import_settings.h"

#include <sstream>

#include "level/importers.h"

namespace levelproof {
namespace {

constexpr std::array<std::string_view, 1> import_tables{"import"};

Setters setters_of(ImportRules& rules) {
  Setters setters;
  setters["import.allow_absolute_paths"] = [&](const Assignment& s) { rules.allow_absolute_paths = s.flag(); };
  setters["import.map"] = [&](const Assignment& s) { rules.map = s.text(); };
  setters["import.pads"] = [&](const Assignment& s) { rules.pads = s.flag(); };
  setters["import.teleporters"] = [&](const Assignment& s) { rules.teleporters = s.flag(); };
  setters["import.movers"] = [&](const Assignment& s) { rules.movers = s.flag(); };
  return setters;
}

std::string json_text_of(const toml::node& value) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text << toml::json_formatter(value);
  return text.str();
}

}  // namespace

const ImportRules& default_import_rules() {
  static const ImportRules rules;
  return rules;
}

bool is_import_setting(const Assignment& setting) {
  return std::ranges::find(import_tables, setting.path[0]) != import_tables.end();
}

// A setter whose key ends in `*` takes any key of its table.
void apply_import_setting(const Assignment& setting, ImportRules& rules) {
  const Setters setters = setters_of(rules);
  const std::string key = setting.key();
  auto setter = setters.find(key);
  if (setter == setters.end()) setter = setters.find(key.substr(0, key.size() - setting.path.back().size()) + "*");
  if (setter == setters.end()) {
    std::vector<std::string> known;
    for (const auto& entry : setters) known.push_back(entry.first);
    throw InputError(fmt::format("unknown key '{}'; did you mean '{}'?", key, nearest_word(key, known)));
  }
  setter->second(setting);
  rules.given[setting.path] = json_text_of(*setting.value);
}

}  // namespace levelproof
