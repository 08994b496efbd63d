#include "formats/tiles/editors/tiled_xml.h"

#include <fmt/core.h>

#include <pugixml.hpp>

#include "core/input_limits.h"

namespace levelproof {
namespace {

MapJson attributes_of(const pugi::xml_node& element) {
  MapJson json = MapJson::object();
  for (const pugi::xml_attribute& attribute : element.attributes()) json[attribute.name()] = attribute.value();
  return json;
}

MapJson points_of(const pugi::xml_node& element) {
  const std::vector<std::string_view> numbers = split(element.attribute("points").value(), " ,\t\n");
  if (numbers.size() % 2 != 0) throw InputError(fmt::format("a point of a {} has only one number", element.name()));
  MapJson points = MapJson::array();
  for (std::size_t i = 0; i < numbers.size(); i += 2) points.push_back({{"x", numbers[i]}, {"y", numbers[i + 1]}});
  return points;
}

// A class has its members by name, and a list its items, as in JSON. An object type calls a value its default.
// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
MapJson property_of(const pugi::xml_node& element, int depth) {
  require_within(nesting_limit, depth);
  MapJson json = attributes_of(element);
  if (json.contains("value")) return json;
  const std::string type = text_in(json, "type");
  MapJson value = element.attribute("default").as_string(element.child_value());
  if (type == "class" || !element.child("properties").empty()) {
    value = MapJson::object();
    for (const pugi::xml_node& inner : element.child("properties").children("property"))
      value[inner.attribute("name").value()] = std::move(property_of(inner, depth + 1)["value"]);
  } else if (type == "list") {
    value = MapJson::array();
    for (const pugi::xml_node& item : element.children("item")) value.push_back(property_of(item, depth + 1));
  } else if (element.attribute("default").empty() && std::string_view(element.parent().name()) == "objecttype") {
    json.erase("type");
  }
  json["value"] = std::move(value);
  return json;
}

MapJson properties_of(const pugi::xml_node& element, int depth) {
  MapJson properties = MapJson::array();
  for (const pugi::xml_node& property : element.children("property"))
    properties.push_back(property_of(property, depth));
  return properties;
}

// XML may leave out a number that is 0, which JSON may not.
void add_zeros(MapJson& json, std::string_view element) {
  if (element == "object" || element == "tileoffset") {
    for (const char* key : {"x", "y"}) json.emplace(key, 0);
  }
  if (element == "object" && !json.contains("template") && (json.contains("width") || json.contains("height"))) {
    for (const char* key : {"width", "height"}) json.emplace(key, 0);
  }
}

// Tiles that are elements of their own become CSV.
std::string tiles_in(const pugi::xml_node& element) {
  std::string text = element.child_value();
  for (const pugi::xml_node& tile : element.children("tile")) text.append(tile.attribute("gid").as_string("0")) += ',';
  return text;
}

// Returns the list member `key`, and replaces any attribute of the same name.
MapJson& list_called(MapJson& owner, const char* key) {
  MapJson& list = owner[key];
  if (!list.is_array()) list = MapJson::array();
  return list;
}

void add_data(const pugi::xml_node& data, MapJson& layer) {
  layer.update(attributes_of(data));
  for (const pugi::xml_node& chunk : data.children("chunk"))
    list_called(layer, "chunks").emplace_back(attributes_of(chunk))["data"] = tiles_in(chunk);
  if (!layer.contains("chunks")) layer["data"] = tiles_in(data);
}

// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
MapJson json_of(const pugi::xml_node& element, int depth) {
  require_within(nesting_limit, depth);
  MapJson json = attributes_of(element);
  const std::string_view own = element.name();
  add_zeros(json, own);
  const bool holds_layers = own == "map" || own == "group";
  for (const pugi::xml_node& child : element.children()) {
    const std::string name = child.name();
    if (holds_layers && (name == "layer" || name == "objectgroup" || name == "group" || name == "imagelayer")) {
      list_called(json, "layers").emplace_back(json_of(child, depth + 1))["type"] =
          name == "layer" ? "tilelayer" : name;
    } else if (name == "tile" || (name == "tileset" && own == "map") || (name == "object" && own == "objectgroup")) {
      list_called(json, (name + "s").c_str()).push_back(json_of(child, depth + 1));
    } else if (name == "tileset" || name == "object" || name == "objectgroup" || name == "tileoffset" ||
               name == "grid") {
      json[name] = json_of(child, depth + 1);
    } else if (name == "properties") {
      json[name] = properties_of(child, depth + 1);
    } else if (name == "polygon" || name == "polyline") {
      json[name] = points_of(child);
    } else if (name == "ellipse" || name == "capsule" || name == "point" || name == "text") {
      json[name] = true;
    } else if (name == "image" && !child.attribute("width").empty()) {
      json["imagewidth"] = child.attribute("width").value();
      json["imageheight"] = child.attribute("height").as_string("0");
    } else if (name == "data") {
      add_data(child, json);
    }
  }
  return json;
}

MapJson object_types_of(const pugi::xml_node& element) {
  MapJson types = MapJson::array();
  for (const pugi::xml_node& type : element.children("objecttype"))
    types.emplace_back(attributes_of(type))["properties"] = properties_of(type, 1);
  return types;
}

// A file whose start is damaged is taken for what its name says.
bool is_xml(std::string_view text, const std::filesystem::path& file) {
  const std::string_view start = trimmed(text, " \t\n");
  if (start.starts_with('<') || start.starts_with('{')) return start.starts_with('<');
  const std::string extension = lower_case(file.extension().string());
  return extension.ends_with('x') || extension == ".xml";
}

}  // namespace

MapJson parse_tiled(const std::string& bytes, const std::filesystem::path& file) {
  const std::string text = decode_text(bytes);
  if (!is_xml(text, file)) return parse_map_json(text);
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const std::string_view before = std::string_view(text).substr(0, result.offset);
    throw InputError(fmt::format("the XML is damaged or cut off: line {}: {}", std::ranges::count(before, '\n') + 1,
                                 lower_case(result.description())));
  }
  if (const pugi::xml_node types = document.child("objecttypes")) return object_types_of(types);
  MapJson json = json_of(document.document_element(), 1);
  json["type"] = document.document_element().name();
  return json;
}

}  // namespace levelproof
