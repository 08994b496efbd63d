#include "level/profile/import_settings.h"

#include <sstream>

#include "level/naming/frames.h"
#include "level/naming/grid_words.h"
#include "level/naming/name_patterns.h"
#include "level/profile/engines.h"
#include "level/profile/grid_limits.h"

namespace levelproof {
namespace {

constexpr std::array<std::string_view, 6> import_tables{"import",      "names", "engine",
                                                        "coordinates", "grid",  "heightmap"};

constexpr std::array<std::string_view, 3> solidity_names{"auto", "all", "colliders"};
constexpr std::array<std::string_view, 2> byte_order_names{"little", "big"};
constexpr std::array<std::string_view, 2> view_names{"top", "side"};

constexpr NumberRange unit_range{1e-9, 1e9, "m"};
constexpr NumberRange length_range{0.01, 10000, "m"};
constexpr NumberRange height_range{0, 1e6, "m"};
constexpr NumberRange base_range{-1e6, 1e6, "m"};
constexpr NumberRange sample_count_range{2, max_cell_coordinate, "samples", true};

// One name needs no brackets, and a number no quotes.
std::vector<std::string> names_in(const Assignment& setting) {
  std::vector<std::string> names;
  const auto add = [&](const toml::node& name) {
    if (!name.is_string() && !name.is_number()) setting.refuse(R"(a list of names, such as ["Walls"])");
    names.push_back(name.is_string() ? name.value_or(std::string()) : fmt::format("{}", name.value_or(0.0)));
  };
  if (setting.value->is_array()) {
    for (const toml::node& name : *setting.value->as_array()) add(name);
  } else {
    add(*setting.value);
  }
  return names;
}

void add_grid_setters(Setters& setters, GridRules& rules) {
  setters["grid.cell_size"] = [&](const Assignment& s) { rules.form.cell_size = s.number(length_range); };
  setters["grid.wall_height"] = [&](const Assignment& s) { rules.form.wall_height = s.number(length_range); };
  setters["grid.border"] = [&](const Assignment& s) { rules.form.border = s.flag(); };
  setters["grid.ceiling"] = [&](const Assignment& s) { rules.form.ceiling = s.flag(); };
  setters["grid.join_doorways"] = [&](const Assignment& s) { rules.join_doorways = s.flag(); };
  setters["grid.walls"] = [&](const Assignment& s) { rules.walls = names_in(s); };
  setters["grid.legend_file"] = [&](const Assignment& s) { rules.legend_file = s.text(); };
  setters["grid.view"] = [&](const Assignment& s) { rules.view = s.choice<GridView>(view_names); };
  setters["grid.classes_file"] = [&](const Assignment& s) { rules.classes_file = s.text(); };
  setters["grid.legend.*"] = [&](const Assignment& s) {
    const std::string meaning = meaning_stated(s.text());
    if (meaning.empty()) {
      s.refuse(R"("wall", "floor", "doorway", "locked_door", "ignore", or a marker's name such as "spawn" or )"
               R"("key_red"; in a side view also "air", "oneway", "ladder", "water", "spikes" or "slope")");
    }
    rules.legend[s.path.back()] = meaning;
  };
}

void add_heightmap_setters(Setters& setters, HeightmapRules& rules) {
  setters["heightmap.spacing"] = [&](const Assignment& s) { rules.spacing = s.number(length_range); };
  setters["heightmap.height"] = [&](const Assignment& s) { rules.height = s.number(height_range); };
  setters["heightmap.base"] = [&](const Assignment& s) { rules.base = s.number(base_range); };
  setters["heightmap.columns"] = [&](const Assignment& s) { rules.columns = s.number(sample_count_range); };
  setters["heightmap.rows"] = [&](const Assignment& s) { rules.rows = s.number(sample_count_range); };
  setters["heightmap.bits"] = [&](const Assignment& s) {
    const double bits = s.value->value_or(0.0);
    if (bits != 8 && bits != 16) s.refuse("8 or 16");
    rules.bits = static_cast<int>(bits);
  };
  setters["heightmap.byte_order"] = [&](const Assignment& s) {
    rules.byte_order = s.choice<ByteOrder>(byte_order_names);
  };
}

void add_engine_setters(Setters& setters, ImportRules& rules) {
  const auto coordinates = [&]() -> Frame& {
    return rules.coordinates ? *rules.coordinates : rules.coordinates.emplace();
  };
  setters["engine"] = [&](const Assignment& s) {
    rules.engine = lower_case(s.text());
    if (!built_in_engines().contains(rules.engine)) s.refuse("one of " + engine_names());
    // A physics library has a controller, but no importer with rules of its own.
    if (rules.engine == "jolt" || rules.engine == "rapier") rules.engine.clear();
  };
  setters["coordinates.scale"] = [=](const Assignment& s) { coordinates().scale = s.number(unit_range); };
  setters["coordinates.up"] = [=](const Assignment& s) { coordinates().up_axis = s.choice<UpAxis>(up_names); };
  setters["coordinates.mirrored"] = [=](const Assignment& s) {
    coordinates().mirrored = s.choice<MirroredAxis>(mirror_names);
  };
  setters["import.scale"] = [&](const Assignment& s) { rules.scale = s.number(unit_range); };
  setters["import.up"] = [&](const Assignment& s) { rules.up_axis = s.choice<UpAxis>(up_names); };
}

Setters setters_of(ImportRules& rules) {
  Setters setters;
  add_engine_setters(setters, rules);
  setters["import.allow_absolute_paths"] = [&](const Assignment& s) { rules.allow_absolute_paths = s.flag(); };
  setters["import.solid"] = [&](const Assignment& s) { rules.solid = s.choice<Solidity>(solidity_names); };
  setters["names.*"] = [&](const Assignment& s) {
    with_error_context(s.key(), [&] { require_role(s.text()); });
    rules.names[s.path.back()] = s.text();
  };
  setters["import.map"] = [&](const Assignment& s) { rules.map = s.text(); };
  setters["import.navmesh"] = [&](const Assignment& s) { rules.navmesh = s.text(); };
  setters["import.mode"] = [&](const Assignment& s) { rules.mode = s.choice<GameMode>(game_mode_names); };
  setters["import.pads"] = [&](const Assignment& s) { rules.pads = s.flag(); };
  setters["import.teleporters"] = [&](const Assignment& s) { rules.teleporters = s.flag(); };
  setters["import.movers"] = [&](const Assignment& s) { rules.movers = s.flag(); };
  add_grid_setters(setters, rules.grid);
  add_heightmap_setters(setters, rules.heightmap);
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
