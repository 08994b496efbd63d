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

MapJson properties_of(const pugi::xml_node& element) {
  MapJson properties = MapJson::array();
  for (const pugi::xml_node& property : element.children("property")) {
    MapJson& json = properties.emplace_back(attributes_of(property));
    if (!json.contains("value")) json["value"] = property.child_value();
  }
  return properties;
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
  const bool holds_layers = own == "map" || own == "group";
  for (const pugi::xml_node& child : element.children()) {
    const std::string name = child.name();
    if (holds_layers && (name == "layer" || name == "objectgroup" || name == "group")) {
      list_called(json, "layers").emplace_back(json_of(child, depth + 1))["type"] =
          name == "layer" ? "tilelayer" : name;
    } else if (name == "tile" || (name == "tileset" && own == "map") || (name == "object" && own == "objectgroup")) {
      list_called(json, (name + "s").c_str()).push_back(json_of(child, depth + 1));
    } else if (name == "tileset" || name == "object" || name == "objectgroup" || name == "tileoffset") {
      json[name] = json_of(child, depth + 1);
    } else if (name == "properties") {
      json[name] = properties_of(child);
    } else if (name == "polygon" || name == "polyline") {
      json[name] = points_of(child);
    } else if (name == "ellipse" || name == "capsule" || name == "point" || name == "text") {
      json[name] = true;
    } else if (name == "image" && !child.attribute("width").empty()) {
      json["imagewidth"] = child.attribute("width").value();
      json["imageheight"] = child.attribute("height").value();
    } else if (name == "data") {
      add_data(child, json);
    }
  }
  return json;
}

}  // namespace

MapJson parse_tiled(const std::string& bytes) {
  const std::string text = decode_text(bytes);
  const std::size_t first = text.find_first_not_of(" \t\n");
  if (first != std::string::npos && text[first] == '{') return parse_map_json(text);
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const std::string_view before = std::string_view(text).substr(0, result.offset);
    throw InputError(fmt::format("the XML is damaged or cut off: line {}: {}", std::ranges::count(before, '\n') + 1,
                                 lower_case(result.description())));
  }
  MapJson json = json_of(document.document_element(), 1);
  json["type"] = document.document_element().name();
  return json;
}

}  // namespace levelproof
