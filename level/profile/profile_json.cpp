#include "level/profile/profile_json.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "level/profile/device.h"
#include "level/profile/import_rules.h"
#include "level/profile/profile_toml.h"

namespace levelproof {
namespace {

using Json = nlohmann::ordered_json;

constexpr int deepest_table = 4;

template <typename Names, typename Enum>
std::string_view word_for(const Names& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

template <typename Keys, typename Owner>
Json numbers_of(const Keys& keys, const Owner& owner, Json table = Json::object()) {
  for (const NumberKey<Owner>& key : keys)
    table[std::string(key.name)] = std::isfinite(owner.*key.field) ? Json(owner.*key.field) : Json();
  return table;
}

Json json_of(const Device& device) {
  Json json =
      numbers_of(device_keys, device, {{"name", device.name}, {"culling", word_for(culling_names, device.culling)}});
  for (const auto& [name, field] : device_flags) json[std::string(name)] = device.*field;
  if (device.model) json["model"] = numbers_of(model_keys, *device.model);
  json["sources"] = device.sources;
  return json;
}

void add_import_rules(const ImportRules& rules, Json& json) {
  for (const auto& [path, value] : rules.given) {
    Json* place = &json;
    for (const std::string& word : path) place = &(*place)[word];
    *place = Json::parse(value);
  }
}

// TOML has no surrogate pairs, so non-ASCII text stays unescaped. DEL is escaped: JSON allows it and TOML does not.
std::string toml_string(const std::string& text) {
  std::string quoted;
  for (const char byte : Json(text).dump(-1, ' ', false, Json::error_handler_t::replace))
    quoted += byte == '\x7f' ? "\\u007f" : std::string(1, byte);
  return quoted;
}

// JSON's strings, numbers and booleans are valid TOML, so converting to TOML lets one reader check both formats.
// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
std::string toml_value(const Json& value, int depth) {
  if (value.is_null()) return "inf";
  if (value.is_string()) return toml_string(value);
  if (!value.is_structured()) return value.dump();
  if (depth > deepest_table) throw InputError("profile: its tables are nested too deeply");
  std::vector<std::string> parts;
  for (const auto& item : value.items())
    parts.push_back((value.is_object() ? toml_string(item.key()) + "=" : "") + toml_value(item.value(), depth + 1));
  return value.is_object() ? fmt::format("{{{}}}", fmt::join(parts, ",")) : fmt::format("[{}]", fmt::join(parts, ","));
}

}  // namespace

Json write_profile(const Profile& profile) {
  Json json{{"format", profile_format}};
  const Body plain;
  for (const auto& [name, body] : profile.bodies) {
    json["body"][name] = numbers_of(body_keys, body,
                                    {{"moves", word_for(locomotion_names, body.moves)},
                                     {"flies", body.flies},
                                     {"rides", body.rides},
                                     {"steps_in_air", body.steps_in_air},
                                     {"shape", word_for(shape_names, body.shape)}});
    if (body.rides_edges) json["body"][name]["rides_edges"] = true;
    for (const BodyKey& key : rare_keys) {
      if (body.*key.field == plain.*key.field) json["body"][name].erase(std::string(key.name));
    }
  }
  json["world"]["open_edges"] = profile.open_edges;
  json["navmesh"]["cell_size"] = profile.navmesh_cell_size;
  json["require"]["locked_doors"] = profile.require.locked_doors;
  for (const auto& [kind, count] : profile.require.least_counts) json["require"][std::string(name_of(kind))] = count;
  json["severity"] = Json::object();
  for (const auto& [code, severity] : profile.severity) json["severity"][code] = word_for(severity_names, severity);
  json["camera"] = numbers_of(camera_keys, profile.camera);
  if (profile.camera != Camera{}) json["camera"]["rig"] = word_for(rig_names, profile.camera.rig);
  json["creatures"]["place"] = profile.places_creatures;
  json["lighting"] = numbers_of(lighting_keys, profile.lighting);
  json["lighting"]["scales"] = profile.lighting.scales;
  json["balance"] = numbers_of(fairness_keys, profile.balance);
  json["balance"]["values"] = profile.balance.values;
  json["bots"] = numbers_of(bot_keys, profile.bots);
  json["streaming"] = numbers_of(streaming_keys, profile.streaming);
  if (profile.import_rules) add_import_rules(*profile.import_rules, json);
  json["devices"] = Json::array();
  for (const Device& device : profile.devices) json["devices"].push_back(json_of(device));
  return json;
}

Profile read_profile(const Json& json) {
  if (!json.is_object() || !json.contains("devices") || !json["devices"].is_array())
    throw InputError("profile: expected an object with a list of devices");
  std::string text;
  for (const auto& item : json.items()) {
    if (item.key() != "devices") text += fmt::format("{}={}\n", toml_string(item.key()), toml_value(item.value(), 1));
  }
  std::vector<std::string> devices;
  for (const Json& device : json["devices"]) devices.push_back("device=" + toml_value(device, 1));
  return parse_profile("profile", text, devices);
}

}  // namespace levelproof
