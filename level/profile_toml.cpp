#include <fmt/format.h>
#include <toml++/toml.h>

#include <functional>

#include "level/lighting_keys.h"
#include "level/profile.h"
#include "level/profile_keys.h"
#include "level/text.h"

namespace levelproof {
namespace {

constexpr int profile_format = 1;

// One value from the file or from an override.
struct Assignment {
  std::vector<std::string> path;
  const toml::node* value;
  std::string source;

  [[nodiscard]] std::string key() const { return fmt::format("{}", fmt::join(path, ".")); }
  [[nodiscard]] bool is_of_body() const { return path.size() == 3 && path[0] == "body"; }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(fmt::format("{} must be {}", key(), expected));
  }

  [[nodiscard]] double number(const NumberRange& range) const {
    if (!value->is_number()) refuse("a number");
    const double number = value->value_or(0.0);
    require_in_range(key(), number, range);
    return number;
  }

  [[nodiscard]] int count() const {
    if (!value->is_integer() || value->value_or(-1) < 0) refuse("a whole number, 0 or more");
    return value->value_or(0);
  }

  [[nodiscard]] bool flag() const {
    if (!value->is_boolean()) refuse("true or false");
    return value->value_or(false);
  }

  // The words are in the order of the enumeration.
  template <typename Enum>
  [[nodiscard]] Enum choice(const std::vector<std::string>& words) const {
    const auto found = std::ranges::find(words, value->value_or(std::string()));
    if (found == words.end()) refuse(fmt::format("one of \"{}\"", fmt::join(words, "\", \"")));
    return static_cast<Enum>(found - words.begin());
  }

  [[nodiscard]] std::vector<std::string> ids() const {
    if (!value->is_array()) refuse("a list of IDs, such as [\"red\"]");
    std::vector<std::string> ids;
    for (const toml::node& id : *value->as_array()) {
      if (!id.is_string()) refuse("a list of IDs, such as [\"red\"]");
      ids.push_back(lower_case(id.value_or(std::string())));
    }
    return ids;
  }
};

using Setters = std::map<std::string, std::function<void(const Assignment&)>>;

void add_body_setters(Setters& setters, const std::string& name, Body& body) {
  for (const BodyKey& key : body_keys) {
    setters[fmt::format("body.{}.{}", name, key.name)] = [&](const Assignment& s) {
      body.*key.field = s.number(key.range);
    };
  }
  setters[fmt::format("body.{}.flies", name)] = [&](const Assignment& s) { body.flies = s.flag(); };
  setters[fmt::format("body.{}.moves", name)] = [&](const Assignment& s) {
    body.moves = s.choice<Locomotion>({"walk", "fly", "crawl", "slither"});
  };
}

Setters setters_of(Profile& profile) {
  Setters setters;
  setters["format"] = [](const Assignment& s) {
    if (s.count() != profile_format) s.refuse(fmt::format("{}; a higher one needs a newer levelproof", profile_format));
  };
  setters["world.open_edges"] = [&](const Assignment& s) { profile.open_edges = s.flag(); };
  setters["navmesh.cell_size"] = [&](const Assignment& s) { profile.navmesh_cell_size = s.number(navmesh_cell_range); };
  setters["camera.rig"] = [&](const Assignment& s) {
    profile.camera.rig = s.choice<Rig>({"planned", "spring-arm", "first-person"});
  };
  for (const CameraKey& key : camera_keys) {
    setters[fmt::format("camera.{}", key.name)] = [&](const Assignment& s) {
      profile.camera.*key.field = s.number(key.range);
    };
  }
  for (const LightingKey& key : lighting_keys) {
    setters[fmt::format("lighting.{}", key.name)] = [&](const Assignment& s) {
      profile.lighting.*key.field = s.number(key.range);
    };
  }
  setters["require.locked_doors"] = [&](const Assignment& s) { profile.require.locked_doors = s.ids(); };
  for (const MarkerKind kind :
       {MarkerKind::Spawn, MarkerKind::Goal, MarkerKind::Item, MarkerKind::Key, MarkerKind::Door}) {
    setters[fmt::format("require.{}", name_of(kind))] = [&profile, kind](const Assignment& s) {
      profile.require.least_counts[kind] = s.count();
    };
  }
  for (auto& [name, body] : profile.bodies) add_body_setters(setters, name, body);
  return setters;
}

void apply(const Assignment& setting, const Setters& setters, Profile& profile) {
  // Finding codes belong to the checks, so `check()` is where an unknown one is refused.
  if (setting.path.size() == 2 && setting.path[0] == "severity") {
    profile.severity[setting.path[1]] = setting.choice<Severity>({"off", "warning", "error"});
  } else if (setting.path.size() == 3 && setting.path[0] == "lighting" && setting.path[1] == "scales") {
    profile.lighting.scales[setting.path[2]] = setting.number(texel_scale_range);
  } else if (const auto setter = setters.find(setting.key()); setter != setters.end()) {
    setter->second(setting);
  } else {
    std::vector<std::string> known{"severity." + setting.path.back()};
    if (nearest_word(setting.path[0], {"severity", "body", "world", "navmesh", "require", "camera", "lighting"}) !=
        "severity")
      known.clear();
    for (const auto& entry : setters) known.push_back(entry.first);
    const std::string hint = setting.is_of_body() && !profile.bodies.contains(setting.path[1])
                                 ? fmt::format(" (a new body needs body.{}.moves)", setting.path[1])
                                 : "";
    throw InputError(
        fmt::format("unknown key '{}'; did you mean '{}'?{}", setting.key(), nearest_word(setting.key(), known), hint));
  }
}

// `numbered` adds the line of each value to its source.
void flatten(const toml::table& root, const std::string& source, bool numbered, std::vector<Assignment>& settings) {
  std::vector<std::pair<std::vector<std::string>, const toml::table*>> tables{{{}, &root}};
  while (!tables.empty()) {
    const auto [above, table] = tables.back();
    tables.pop_back();
    for (const auto& [key, value] : *table) {
      std::vector<std::string> path = above;
      path.emplace_back(key.str());
      if (value.is_table()) {
        tables.emplace_back(path, value.as_table());
      } else {
        settings.push_back({path, &value, numbered ? fmt::format("{}:{}", source, value.source().begin.line) : source});
      }
    }
  }
}

toml::table parse_file(const std::filesystem::path& file) {
  const std::string text = naming_source(file.string(), [&] { return decode_text(read_bytes(file)); });
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: {}", file.string(), error.source().begin.line, error.description()));
  }
}

// A shell strips the quotes from `moves="fly"`, so a value that is not TOML is taken as text.
toml::table parse_override(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals != std::string::npos) {
    const std::string key = text.substr(0, equals);
    const std::string value = text.substr(equals + 1);
    const std::optional<double> number = parse_number(value);
    const std::string plain = number ? fmt::format("{}={}", key, *number) : text;
    for (const std::string& attempt : {plain, fmt::format("{}='{}'", key, value)}) {
      try {
        return toml::parse(attempt);
      } catch (const toml::parse_error&) {
        continue;
      }
    }
  }
  throw InputError(fmt::format("--set {}: expected KEY=VALUE, such as body.player.radius=0.4", text));
}

}  // namespace

Profile load_profile(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  std::vector<toml::table> tables;
  tables.reserve(overrides.size() + 1);  // the settings point into the tables
  std::vector<Assignment> settings;
  if (!file.empty()) flatten(tables.emplace_back(parse_file(file)), file.string(), true, settings);
  for (const std::string& text : overrides) {
    flatten(tables.emplace_back(parse_override(text)), "--set " + text, false, settings);
  }

  Profile profile;
  const auto apply_all = [&](bool of_player) {
    const Setters setters = setters_of(profile);
    for (const Assignment& setting : settings) {
      if ((setting.is_of_body() && setting.path[1] == player_body) != of_player) continue;
      naming_source(setting.source, [&] { apply(setting, setters, profile); });
    }
  };
  // The player comes first, because every other body starts from it.
  apply_all(true);
  profile.bodies = default_bodies(profile.player());
  for (const Assignment& setting : settings) {
    if (setting.is_of_body() && setting.path[2] == "moves")
      profile.bodies.try_emplace(setting.path[1], creature_like(profile.player()));
  }
  apply_all(false);
  naming_source(file.empty() ? "settings" : file.string(), [&] { validate(profile); });
  return profile;
}

}  // namespace levelproof
