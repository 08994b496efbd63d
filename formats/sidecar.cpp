#include "formats/sidecar.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include "core/text.h"
#include "formats/gltf/extras.h"
#include "level/naming/frames.h"
#include "level/naming/name_patterns.h"
#include "level/naming/naming.h"
#include "level/naming/node_tree.h"
#include "level/positions.h"

namespace levelproof {
namespace {

constexpr int sidecar_format = 1;
constexpr std::string_view sidecar_ending = ".levelproof.toml";

// A key that an entry shares with glTF's extras.
struct ExtrasKey {
  std::string_view name;
  void (*copy)(const NodeExtras& from, NodeExtras& to);
  bool (toml::node::*has_type)() const noexcept = nullptr;  // if reading it as extras would let a wrong one pass
  std::string_view expected{};
};

template <auto field>
void copy_field(const NodeExtras& from, NodeExtras& to) {
  to.*field = from.*field;
}

constexpr std::array extras_keys{
    ExtrasKey{"locked", copy_field<&NodeExtras::locked>, &toml::node::is_boolean, "true or false"},
    ExtrasKey{"one_way", copy_field<&NodeExtras::one_way>, &toml::node::is_boolean, "true or false"},
    ExtrasKey{"consumable", copy_field<&NodeExtras::consumable>, &toml::node::is_boolean, "true or false"},
    ExtrasKey{"solid", copy_field<&NodeExtras::solid>, &toml::node::is_boolean, "true or false"},
    ExtrasKey{"category", copy_field<&NodeExtras::category>, &toml::node::is_string, "text in quotes"},
    ExtrasKey{"room", copy_field<&NodeExtras::room>, &toml::node::is_string, "text in quotes"},
    ExtrasKey{"kind", copy_field<&NodeExtras::kind>, &toml::node::is_string, "text in quotes"},
    ExtrasKey{"value", copy_field<&NodeExtras::value>, &toml::node::is_number, "a number"},
    ExtrasKey{"needs", copy_field<&NodeExtras::needs>},
    ExtrasKey{"keys", copy_field<&NodeExtras::keys>},
    ExtrasKey{"grants", copy_field<&NodeExtras::grants>},
    ExtrasKey{"shuts", copy_field<&NodeExtras::shuts>},
    ExtrasKey{"until", copy_field<&NodeExtras::until>},
    ExtrasKey{"launch", copy_field<&NodeExtras::launch>},
    ExtrasKey{"apex", copy_field<&NodeExtras::apex>},
    ExtrasKey{"path", copy_field<&NodeExtras::path>},
    ExtrasKey{"speed", copy_field<&NodeExtras::speed>},
    ExtrasKey{"wait", copy_field<&NodeExtras::wait>},
    ExtrasKey{"damage", copy_field<&NodeExtras::damage>},
    ExtrasKey{"after", copy_field<&NodeExtras::after>},
};

void require_known_keys(const toml::table& table, const std::vector<std::string>& known) {
  for (const auto& entry : table) {
    const std::string_view key = entry.first.str();
    if (std::ranges::find(known, key) == known.end())
      throw InputError(fmt::format("unknown key '{}'; did you mean '{}'?", key, nearest_word(key, known)));
  }
}

// Converts a TOML scalar. Any other type becomes `false`, which the checks on each key then reject.
tinygltf::Value plain_value_of(const toml::node& node) {
  if (node.is_string()) return tinygltf::Value(node.value_or(std::string()));
  if (node.is_number() && std::isfinite(node.value_or(0.0))) return tinygltf::Value(node.value_or(0.0));
  return tinygltf::Value(node.is_boolean() && node.value_or(false));
}

tinygltf::Value value_of(const toml::node& node) {
  if (node.is_array()) {
    tinygltf::Value::Array items;
    for (const toml::node& item : *node.as_array()) items.push_back(value_of(item));
    return tinygltf::Value(std::move(items));
  }
  if (!node.is_table()) return plain_value_of(node);
  tinygltf::Value::Object members;
  for (const auto& [key, value] : *node.as_table()) members.emplace(key.str(), plain_value_of(value));
  return tinygltf::Value(std::move(members));
}

void set_extras(const toml::table& entry, const Frame& frame, NodeExtras& extras) {
  for (const ExtrasKey& key : extras_keys) {
    const toml::node* value = entry.get(key.name);
    if (value == nullptr) continue;
    if (key.has_type != nullptr && !(value->*key.has_type)())
      throw InputError(fmt::format("`{}` must be {}", key.name, key.expected));
    const std::string name(key.name);
    NodeExtras read = read_extras(tinygltf::Value(tinygltf::Value::Object{{name, value_of(*value)}}));
    if (read.invalid_values.contains(name)) throw InputError(read.invalid_values.at(name));
    if (name == "path" && read.path.empty())
      throw InputError("`path` must be a list of offsets, such as [[4, 0, 0], [4, 3, 0]]");
    for (Vec3& offset : read.path) offset = frame.to_level(offset);
    key.copy(read, extras);
    extras.invalid_values.erase(name);
  }
}

std::string text_in(const toml::table& entry, std::string_view key) {
  if (entry.contains(key) && entry[key].value_or(std::string()).empty())
    throw InputError(fmt::format("`{}` must be text in quotes", key));
  return entry[key].value_or(std::string());
}

Vec3 triple_in(const toml::table& entry, std::string_view key) {
  const auto at = [&](std::size_t i) { return entry[key][i].is_number() ? entry[key][i].value_or(0.0) : infinity; };
  const Vec3 triple{at(0), at(1), at(2)};
  if (!is_finite(triple) || entry[key][3])
    throw InputError(fmt::format("`{}` must be three numbers, such as [4, 1, 2.5]", key));
  return triple;
}

// `names` are the nodes' unique names, as reports show them.
void change_nodes(const toml::table& entry, const std::vector<std::string>& names, const Frame& frame, Scene& scene) {
  if (entry.contains("name") || entry.contains("position") || entry.contains("size"))
    throw InputError("an entry with `node` changes a node of the level, so it takes no `name`, `position` or `size`");
  const std::string wanted = text_in(entry, "node");
  const std::string role = text_in(entry, "role");
  // An exact name does not also match the node's copies, such as `door.001`.
  const bool is_exact = std::ranges::find(names, wanted) != names.end();
  bool is_used = false;
  for (std::size_t i = 0; i < names.size(); ++i) {
    SceneNode& node = scene.nodes[i];
    const auto captures = is_exact ? std::nullopt : match_name(wanted, node.name);
    if (!captures && names[i] != wanted) continue;
    is_used = true;
    set_extras(entry, frame, node.extras);
    if (role.empty()) continue;
    node.extras.role = substitute_captures(role, captures.value_or(std::vector<std::string>()));
    node.rule = "sidecar";
  }
  if (is_used) return;
  throw InputError(fmt::format("the level has no node '{}'{}", wanted,
                               names.empty() ? "" : fmt::format("; did you mean '{}'?", nearest_word(wanted, names))));
}

void add_node(const toml::table& entry, const Frame& frame, Scene& scene) {
  if (!entry.contains("name") || !entry.contains("position"))
    throw InputError("an entry needs `node`, or `name` and `position`");
  const Vec3 position = triple_in(entry, "position");
  SceneNode node{.name = text_in(entry, "name"), .origin = given_position(frame, position), .rule = "sidecar"};
  set_extras(entry, frame, node.extras);
  node.extras.role = entry.contains("role") ? text_in(entry, "role") : node.name;
  const bool is_trigger = !node.extras.shuts.empty();
  if (!is_trigger && node.extras.path.empty()) require_role(node.extras.role);
  const NameMeaning meaning = read_name(node.extras.role, {});
  const bool is_door = meaning.marker && meaning.marker->kind == MarkerKind::Door;
  if (meaning.volume == VolumeKind::Pad && !node.extras.launch && !node.extras.apex)
    throw InputError(fmt::format("'{}' needs a `launch` or an `apex`", node.name));
  if (entry.contains("size")) {
    const Vec3 size = triple_in(entry, "size");
    if (std::min({size.x, size.y, size.z}) <= 0) throw InputError("`size` must be above 0 each way");
    Shape box = box_shape({position - size / 2, position + size / 2});
    convert_to_level_space(box, frame);
    node.parts.push_back({.shape = std::move(box), .vertex_bytes = 0});
    node.is_hidden = true;
    if (is_trigger || meaning.volume || meaning.hurts || (meaning.marker && !is_door))
      node.physics = NodePhysics::Trigger;
  } else if (!meaning.marker || is_door || is_trigger) {
    throw InputError(fmt::format("'{}' needs a `size`", node.name));
  }
  scene.nodes.push_back(std::move(node));
}

void apply_entry(const toml::table& entry, const std::vector<std::string>& names, const Frame& frame, Scene& scene) {
  std::vector<std::string> known{"node", "name", "role", "position", "size"};
  for (const ExtrasKey& key : extras_keys) known.emplace_back(key.name);
  require_known_keys(entry, known);
  if (entry.contains("role")) require_role(text_in(entry, "role"));
  if (entry.contains("node")) {
    change_nodes(entry, names, frame, scene);
  } else {
    add_node(entry, frame, scene);
  }
}

toml::table parse_sidecar(const std::filesystem::path& sidecar) {
  try {
    toml::table root = toml::parse(decode_text(read_bytes(sidecar)));
    require_known_keys(root, {"format", "marker"});
    if (root.contains("format") && root["format"] != sidecar_format)
      throw InputError(fmt::format("format must be {}; a higher one needs a newer levelproof", sidecar_format));
    if (root.contains("marker") && !root["marker"].is_array_of_tables())
      throw InputError("each entry must begin with [[marker]]");
    return root;
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("line {}: {}", error.source().begin.line, error.description()));
  }
}

}  // namespace

std::optional<std::filesystem::path> sidecar_of(const std::filesystem::path& level_file) {
  std::error_code ignored;
  for (std::filesystem::path file : {level_file, level_file.parent_path() / level_file.stem()}) {
    file += sidecar_ending;
    if (std::filesystem::exists(file, ignored)) return file;
  }
  return std::nullopt;
}

std::vector<NodeChange> node_changes_for(const std::filesystem::path& level_file) {
  const std::optional<std::filesystem::path> sidecar = sidecar_of(level_file);
  if (!sidecar) return {};
  const toml::table root = with_error_context(sidecar->filename().string(), [&] { return parse_sidecar(*sidecar); });
  std::vector<NodeChange> changes;
  for (std::size_t i = 0; root["marker"][i]; ++i) {
    const toml::table& entry = *root["marker"][i].as_table();
    if (!entry.contains("node")) continue;
    changes.push_back({entry["node"].value_or(std::string()), entry["role"].value_or(std::string()),
                       entry.contains("path"), entry.contains("launch") || entry.contains("apex"),
                       entry.contains("shuts")});
  }
  return changes;
}

void apply_sidecar(const std::filesystem::path& sidecar, const Frame& frame, Scene& scene) {
  const std::string source = sidecar.filename().string();
  const toml::table root = with_error_context(source, [&] { return parse_sidecar(sidecar); });
  const toml::array* entries = root["marker"].as_array();
  if (entries == nullptr) return;
  const std::vector<std::string> names = unique_names(scene.nodes);
  for (const toml::node& entry : *entries) {
    with_error_context(fmt::format("{}:{}", source, entry.source().begin.line),
                       [&] { apply_entry(*entry.as_table(), names, frame, scene); });
  }
  scene.notes.push_back(fmt::format("{} has {}", source, counted(std::ssize(*entries), "marker")));
}

}  // namespace levelproof
