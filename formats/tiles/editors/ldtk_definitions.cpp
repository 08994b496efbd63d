#include "formats/tiles/editors/ldtk_definitions.h"

#include <fmt/format.h>

#include "core/input_limits.h"

namespace levelproof {
namespace {

void add_field(const std::string& name, const MapJson& value, GridObject& object) {
  const std::string key = normalized_name(name);
  std::vector<std::string> texts;
  const auto add = [&](const MapJson& item) {
    if (item.contains("entityIid")) {
      object.labels.references[key].push_back(text_in(item, "entityIid"));
      if (!is_naming_extra(key)) object.refers_to.push_back(text_in(item, "entityIid"));
    }
    if (item.contains("cx") && is_naming_extra(key))
      object.points[key].push_back({number_in(item, "cx"), 0, number_in(item, "cy")});
    if (item.is_primitive()) texts.push_back(text_of_value(item));
  };
  if (value.is_array()) {
    std::ranges::for_each(value, add);
  } else {
    add(value);
  }
  object.labels.properties[key] = fmt::format("{}", fmt::join(texts, ","));
}

// The editor writes every field, with its default filled in. A script that makes levels may leave some out.
void add_fields(const MapJson& owner, const MapJson& definitions, GridObject& object) {
  for (const MapJson& definition : definitions) {
    const MapJson& values = member(member(definition, "defaultOverride"), "params");
    if (!values.is_null()) add_field(text_in(definition, "identifier"), values, object);
  }
  for (const MapJson& field : list_in(owner, "fieldInstances")) {
    const std::string name = text_in(field, "__identifier");
    const MapJson& value = member(field, "__value");
    if (text_in(field, "__type") == "Bool" && !value.is_boolean())
      throw InputError(fmt::format("its field '{}' is {}, and must be true or false", name, quoted_value(value)));
    add_field(name, value, object);
  }
}

// A list or an object becomes the text that an editor would hold for it, such as "speed=7,air_jumps=1".
std::string custom_text_of(const MapJson& value) {
  if (!value.is_structured()) return text_of_value(value);
  std::vector<std::string> texts;
  for (const auto& item : value.items()) {
    const std::string text = item.value().is_structured() ? item.value().dump() : text_of_value(item.value());
    texts.push_back(value.is_object() ? item.key() + "=" + text : text);
  }
  return fmt::format("{}", fmt::join(texts, ","));
}

// Custom data is free text. It mostly holds a JSON object, or words, or lines such as `solid = true`.
void add_custom_data(const std::string& text, Labels& labels) {
  require_shallow_json(nesting_limit, text);
  if (const MapJson json = MapJson::parse(text, nullptr, false); json.is_object()) {
    for (const auto& item : json.items()) labels.properties[normalized_name(item.key())] = custom_text_of(item.value());
    return;
  }
  for (const std::string_view entry : split(text, ",;\r\n")) {
    const std::vector<std::string_view> sides = split(entry, "=:");
    if (sides.size() == 1) labels.add_tag(std::string(trimmed(sides[0])));
    if (sides.size() == 2) labels.properties[normalized_name(sides[0])] = trimmed(sides[1]);
  }
}

}  // namespace

std::optional<std::filesystem::path> ldtk_project_of(const std::filesystem::path& level) {
  if (lower_case(level.extension().string()) != ".ldtkl") return std::nullopt;
  std::error_code ignored;
  const std::filesystem::path folder =
      std::filesystem::weakly_canonical(std::filesystem::absolute(level, ignored).parent_path(), ignored);
  const std::filesystem::path project = "../" + folder.filename().string() + ".ldtk";
  return std::filesystem::is_regular_file(folder / project, ignored) ? std::optional(project) : std::nullopt;
}

LdtkDefinitions::LdtkDefinitions(const MapJson& file, const LevelSource& source) : json_(member(file, "defs")) {
  if (const std::optional<std::filesystem::path> project = ldtk_project_of(source.file); project && json_.is_null()) {
    with_error_context(fmt::format("its project '{}'", project->string()), [&] {
      json_ = member(parse_map_json(decode_text(read_bytes(source.file.parent_path() / *project))), "defs");
    });
  }
  for (std::size_t index = 0; const MapJson& entity : list_in(json_, "entities"))
    entities_.emplace(text_in(entity, "identifier"), index++);
}

const MapJson& LdtkDefinitions::layer(const MapJson& uid) const {
  return item_with(list_in(json_, "layers"), "uid", uid);
}

const std::map<std::string, Labels>& LdtkDefinitions::labels_of_tiles(const MapJson& tileset_uid) {
  const auto [entry, is_new] = tiles_.try_emplace(text_of_value(tileset_uid));
  std::map<std::string, Labels>& labels = entry->second;
  if (!is_new) return labels;
  const MapJson& tileset = item_with(list_in(json_, "tilesets"), "uid", tileset_uid);
  for (const MapJson& data : list_in(tileset, "customData"))
    add_custom_data(text_in(data, "data"), labels[text_in(data, "tileId")]);
  for (const MapJson& tag : list_in(tileset, "enumTags")) {
    const std::string name = text_in(tag, "enumValueId");
    for (const MapJson& tile : list_in(tag, "tileIds")) {
      if (!tile.is_number())
        throw InputError(fmt::format("the tag '{}' has {} among its tiles' numbers", name, quoted_value(tile)));
      labels[text_of_value(tile)].add_tag(name);
    }
  }
  return labels;
}

Labels LdtkDefinitions::labels_of_level(const MapJson& level) const {
  GridObject object;
  add_fields(level, list_in(json_, "levelFields"), object);
  return object.labels;
}

GridObject LdtkDefinitions::labelled_entity(const MapJson& entity) const {
  static const MapJson none;
  GridObject object{.labels = {.name = text_in(entity, "__identifier")}, .id = text_in(entity, "iid")};
  const auto index = entities_.find(object.labels.name);
  const MapJson& definition = index == entities_.end() ? none : member(json_, "entities")[index->second];
  add_fields(entity, list_in(definition, "fieldDefs"), object);
  for (const MapJson& tag : entity.contains("__tags") ? list_in(entity, "__tags") : list_in(definition, "tags"))
    object.labels.add_tag(text_of_value(tag));
  return object;
}

}  // namespace levelproof
