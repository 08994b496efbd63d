#include "level/profile/profile_toml.h"

#include <span>
#include <sstream>

#include "core/text.h"
#include "level/profile/assignment.h"
#include "level/profile/device.h"
#include "level/profile/engines.h"
#include "level/profile/import_settings.h"

namespace levelproof {
namespace {

void add_body_setters(Setters& setters, const std::string& name, Body& body) {
  add_number_setters(setters, "body." + name, body_keys, body);
  setters[fmt::format("body.{}.flies", name)] = [&](const Assignment& s) { body.flies = s.flag(); };
  setters[fmt::format("body.{}.rides", name)] = [&](const Assignment& s) { body.rides = s.flag(); };
  setters[fmt::format("body.{}.steps_in_air", name)] = [&](const Assignment& s) { body.steps_in_air = s.flag(); };
  setters[fmt::format("body.{}.rides_edges", name)] = [&](const Assignment& s) { body.rides_edges = s.flag(); };
  setters[fmt::format("body.{}.shape", name)] = [&](const Assignment& s) {
    body.shape = s.choice<BodyShape>(shape_names);
  };
  setters[fmt::format("body.{}.moves", name)] = [&](const Assignment& s) {
    body.moves = s.choice<Locomotion>(locomotion_names);
  };
}

void check_format(const Assignment& s) {
  if (s.count() != profile_format) s.refuse(fmt::format("{}; a higher one needs a newer levelproof", profile_format));
}

// Setting a figure drops its old entry in `sources`.
Setters setters_of(Device& device) {
  Setters setters{{"format", check_format}};
  const auto add_source = [&](std::string_view key) {
    setters[fmt::format("device.sources.{}", key)] = [&](const Assignment& s) {
      device.sources[s.path.back()] = s.text();
    };
  };
  for (const DeviceKey& key : device_keys) {
    setters[fmt::format("device.{}", key.name)] = [&](const Assignment& s) {
      device.*key.field = s.number(key.range);
      device.sources.erase(s.path.back());
    };
    add_source(key.name);
  }
  for (const auto& flag : device_flags)
    setters[fmt::format("device.{}", flag.first)] = [&](const Assignment& s) { device.*flag.second = s.flag(); };
  for (const ModelKey& key : model_keys) {
    setters[fmt::format("device.model.{}", key.name)] = [&](const Assignment& s) {
      if (!device.model) device.model.emplace();
      *device.model.*key.field = s.number(key.range);
    };
  }
  add_source("model");
  setters["device.name"] = [&](const Assignment& s) { device.name = s.text(); };
  setters["device.culling"] = [&](const Assignment& s) { device.culling = s.choice<Culling>(culling_names); };
  return setters;
}

Setters setters_of(Profile& profile) {
  Setters setters{{"format", check_format}};
  setters["world.open_edges"] = [&](const Assignment& s) { profile.open_edges = s.flag(); };
  setters["navmesh.cell_size"] = [&](const Assignment& s) { profile.navmesh_cell_size = s.number(navmesh_cell_range); };
  setters["creatures.place"] = [&](const Assignment& s) { profile.places_creatures = s.flag(); };
  setters["camera.rig"] = [&](const Assignment& s) {
    profile.camera.rig = s.choice<Rig>(rig_names);
    profile.camera.is_rig_chosen = true;
  };
  add_number_setters(setters, "camera", camera_keys, profile.camera);
  add_number_setters(setters, "lighting", lighting_keys, profile.lighting);
  add_number_setters(setters, "balance", fairness_keys, profile.balance);
  add_number_setters(setters, "bots", bot_keys, profile.bots);
  add_number_setters(setters, "streaming", streaming_keys, profile.streaming);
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
    profile.severity[setting.path[1]] = setting.choice<Severity>(severity_names);
  } else if (setting.path.size() == 3 && setting.path[0] == "lighting" && setting.path[1] == "scales") {
    profile.lighting.scales[setting.path[2]] = setting.number(texel_scale_range);
  } else if (setting.path.size() == 3 && setting.path[0] == "balance" && setting.path[1] == "values") {
    profile.balance.values[lower_case(setting.path[2])] = setting.number(item_value_range);
  } else if (const auto setter = setters.find(setting.key()); setter != setters.end()) {
    setter->second(setting);
  } else {
    std::vector<std::string> known{"severity." + setting.path.back()};
    if (nearest_word(setting.path[0], {"severity", "body", "world", "navmesh", "require", "creatures", "camera",
                                       "lighting", "balance", "bots", "streaming"}) != "severity")
      known.clear();
    for (const auto& entry : setters) known.push_back(entry.first);
    for (const DeviceKey& key : device_keys) known.push_back(fmt::format("device.{}", key.name));
    known.insert(known.end(), {"gates.max_failure_rate", "diff.alpha", "diff.tolerance", "waivers", "engine",
                               "import.scale", "import.up"});
    const std::string hint = setting.is_of_body() && !profile.bodies.contains(setting.path[1])
                                 ? fmt::format(" (a new body needs body.{}.moves)", setting.path[1])
                                 : "";
    const std::string of_body = "body." + setting.key();
    throw InputError(fmt::format("unknown key '{}'; did you mean '{}'?{}", setting.key(),
                                 setters.contains(of_body) ? of_body : nearest_word(setting.key(), known), hint));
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
  const std::string text = with_error_context(file.string(), [&] { return decode_text(read_bytes(file)); });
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

void apply_to_device(std::vector<Assignment> settings, Device& device) {
  std::ranges::stable_sort(settings, {},
                           [](const Assignment& s) { return s.path.size() == 3 && s.path[1] == "sources"; });
  const Setters setters = setters_of(device);
  for (const Assignment& setting : settings) {
    with_error_context(setting.source, [&] {
      if (const auto setter = setters.find(setting.key()); setter != setters.end()) return setter->second(setting);
      std::vector<std::string> known;
      for (const auto& entry : setters) known.push_back(entry.first);
      throw InputError(
          fmt::format("unknown key '{}'; did you mean '{}'?", setting.key(), nearest_word(setting.key(), known)));
    });
  }
}

// Culling defaults to the frustum alone: assuming culling that the game lacks would pass a level that is too heavy.
Device device_in(const toml::table& table, const std::string& name, const std::string& source) {
  Device device{.name = name, .culling = Culling::Frustum};
  std::vector<Assignment> settings;
  flatten(table, source, true, settings);
  apply_to_device(settings, device);
  return device;
}

Device device_called(const std::string& name) {
  const std::filesystem::path file(name);
  const bool is_file = !built_in_devices().contains(name) && (file.has_extension() || file.has_parent_path());
  return is_file ? device_in(parse_file(file), file.stem().string(), name) : built_in_device(name);
}

// The file's own `[device]` changes the default device, and the overrides change every one.
std::vector<Device> devices_of(const std::vector<std::string>& names, const std::vector<Assignment>& in_file,
                               const std::vector<Assignment>& overrides) {
  Device own = built_in_device(std::string(default_device));
  apply_to_device(in_file, own);
  std::vector<Device> devices;
  devices.reserve(names.size());
  for (const std::string& name : names) devices.push_back(name == default_device ? own : device_called(name));
  if (names.empty()) devices.push_back(own);
  for (Device& device : devices) apply_to_device(overrides, device);
  return devices;
}

// Removes the device settings from the list, and returns them.
std::vector<Assignment> take_device_settings(std::vector<Assignment>& settings) {
  std::vector<Assignment> taken;
  std::ranges::copy_if(settings, std::back_inserter(taken), &Assignment::is_of_device);
  std::erase_if(settings, std::mem_fn(&Assignment::is_of_device));
  return taken;
}

// Removes the import settings from the list, and returns the rules that they set. Null if there are none.
std::shared_ptr<const ImportRules> take_import_rules(std::vector<Assignment>& settings) {
  auto rules = std::make_shared<ImportRules>();
  for (const Assignment& setting : settings) {
    if (is_import_setting(setting)) with_error_context(setting.source, [&] { apply_import_setting(setting, *rules); });
  }
  return std::erase_if(settings, is_import_setting) > 0 ? rules : nullptr;
}

// An engine's name is short for a profile that sets only `engine`.
toml::table parse_profile_file(const std::filesystem::path& file) {
  const std::string name = lower_case(file.string());
  if (built_in_engines().contains(name)) return toml::table{{"engine", name}};
  std::error_code ignored;
  if (!file.has_extension() && !file.has_parent_path() && !std::filesystem::exists(file, ignored)) {
    throw InputError(
        fmt::format("unknown profile '{}'; give a .toml file, or one of: default, {}", file.string(), engine_names()));
  }
  return parse_file(file);
}

// Prepends the settings of the last engine that is named. They point into `table`.
void prepend_engine_settings(std::vector<Assignment>& settings, toml::table& table) {
  std::string engine;
  for (const Assignment& setting : settings) {
    if (setting.key() == "engine") engine = lower_case(setting.value->value_or(std::string()));
  }
  if (!built_in_engines().contains(engine)) return;
  table = toml::parse(built_in_engines().at(engine));
  std::vector<Assignment> base;
  flatten(table, engine, false, base);
  settings.insert(settings.begin(), base.begin(), base.end());
}

// The player comes first, because every other body starts from it.
void apply_in_order(std::vector<Assignment> settings, Profile& profile) {
  profile.import_rules = take_import_rules(settings);
  const auto apply_all = [&](bool of_player) {
    const Setters setters = setters_of(profile);
    for (const Assignment& setting : settings) {
      if ((setting.is_of_body() && setting.path[1] == player_body) != of_player) continue;
      with_error_context(setting.source, [&] { apply(setting, setters, profile); });
    }
  };
  apply_all(true);
  profile.bodies = default_bodies(profile.player());
  for (const Assignment& setting : settings) {
    if (setting.is_of_body() && setting.path[2] == "moves")
      profile.bodies.try_emplace(setting.path[1], creature_like(profile.player()));
  }
  apply_all(false);
}

}  // namespace

bool is_in_policy_table(std::string_view key) {
  const std::vector<std::string_view> words = split(key, ".= \"'");
  return !words.empty() && (words[0] == "gates" || words[0] == "diff" || words[0] == "waivers");
}

Device built_in_device(const std::string& name) {
  const std::map<std::string, std::string_view> texts = built_in_devices();
  if (texts.contains(name)) return device_in(toml::parse(texts.at(name)), name, name);
  std::vector<std::string> names;
  names.reserve(texts.size());
  for (const auto& entry : texts) names.push_back(entry.first);
  throw InputError(fmt::format("unknown device '{}'; give a .toml file, or one of: {}", name, fmt::join(names, ", ")));
}

Profile load_profile(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  return load_profile(file, overrides, {});
}

Profile load_profile(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                     const std::vector<std::string>& devices) {
  std::vector<toml::table> tables;
  tables.reserve(overrides.size() + 2);  // the settings point into the tables
  std::vector<Assignment> settings;
  if (!file.empty()) flatten(tables.emplace_back(parse_profile_file(file)), file.string(), true, settings);
  std::erase_if(settings, [](const Assignment& s) { return is_in_policy_table(s.path[0]); });
  const std::vector<Assignment> device_in_file = take_device_settings(settings);
  for (const std::string& text : overrides) {
    if (!is_in_policy_table(text)) flatten(tables.emplace_back(parse_override(text)), "--set " + text, false, settings);
  }
  prepend_engine_settings(settings, tables.emplace_back());

  Profile profile;
  profile.devices = devices_of(devices, device_in_file, take_device_settings(settings));
  apply_in_order(settings, profile);
  with_error_context(file.empty() ? "settings" : file.string(), [&] { validate(profile); });
  return profile;
}

std::string profile_text_with(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  toml::table root = file.empty() ? toml::table{} : parse_profile_file(file);
  root.insert("format", profile_format);
  for (const std::string& text : overrides) {
    const toml::table given = parse_override(text);
    std::vector<Assignment> settings;
    flatten(given, text, false, settings);
    for (const Assignment& setting : settings) {
      toml::table* table = &root;
      for (const std::string& word : std::span(setting.path).first(setting.path.size() - 1))
        table = table->insert(word, toml::table{}).first->second.as_table();
      table->insert_or_assign(setting.path.back(), *setting.value);
    }
  }
  std::ostringstream text;
  text << toml::toml_formatter(root, toml::format_flags::relaxed_float_precision);
  return text.str() + '\n';
}

Profile parse_profile(const std::string& source, const std::string& text, const std::vector<std::string>& devices) {
  const auto settings_in = [&](const std::string& toml, toml::table& table) {
    try {
      table = toml::parse(toml);
    } catch (const toml::parse_error& error) {
      throw InputError(fmt::format("{}: {}", source, error.description()));
    }
    std::vector<Assignment> settings;
    flatten(table, source, false, settings);
    return settings;
  };
  Profile profile;
  profile.devices.assign(devices.size(), {.culling = Culling::Frustum});
  toml::table table;  // the settings point into it
  for (std::size_t i = 0; i < devices.size(); ++i) apply_to_device(settings_in(devices[i], table), profile.devices[i]);
  apply_in_order(settings_in(text, table), profile);
  with_error_context(source, [&] { validate(profile); });
  return profile;
}

}  // namespace levelproof
