#include "formats/tiles/editors/map_json.h"

#include <fmt/core.h>

#include "level/profile/grid_limits.h"

namespace levelproof {
namespace {

constexpr double min_size = 1e-3;
constexpr std::size_t longest_value_quote = 40;

}  // namespace

MapJson parse_map_json(const std::string& text) {
  require_shallow_json(nesting_limit, text);
  try {
    return MapJson::parse(text);
  } catch (const MapJson::exception& error) {
    // Without the library's "[json.exception.parse_error.101] ", and the text that it quotes.
    std::string_view cause = error.what();
    cause.remove_prefix(std::min(cause.size(), cause.find("] ") + 2));
    throw InputError(fmt::format("the JSON is damaged or cut off: {}", cause.substr(0, cause.find("; last read"))));
  }
}

const MapJson& member(const MapJson& owner, const char* key) {
  static const MapJson none;
  const auto found = owner.find(key);
  return found == owner.end() ? none : *found;
}

const MapJson& list_in(const MapJson& owner, const char* key) {
  const MapJson& list = member(owner, key);
  if (!list.is_array() && owner.contains(key))
    throw InputError(fmt::format("'{}' is {}, which is not a list", key, quoted_value(list)));
  return list;
}

const MapJson& item_with(const MapJson& list, const char* key, const MapJson& value) {
  static const MapJson none;
  const auto found =
      std::find_if(list.begin(), list.end(), [&](const MapJson& item) { return member(item, key) == value; });
  return found == list.end() ? none : *found;
}

double number_in(const MapJson& owner, const char* key, std::optional<double> fallback) {
  const MapJson& value = member(owner, key);
  if (value.is_number()) return value.get<double>();
  if (!owner.contains(key)) {
    if (!fallback) throw InputError(fmt::format("'{}' is missing", key));
    return *fallback;
  }
  const std::optional<double> number = parse_number(text_of_value(value));
  if (!number) throw InputError(fmt::format("'{}' is {}, which is not a finite number", key, quoted_value(value)));
  return *number;
}

double size_in(const MapJson& owner, const char* key) {
  const double size = number_in(owner, key);
  if (size < min_size) throw InputError(fmt::format("'{}' is {}, and must be above 0", key, size));
  return size;
}

int count_in(const MapJson& owner, const char* key) {
  const double count = number_in(owner, key);
  if (count < 0 || count > max_cell_coordinate || count != std::floor(count)) {
    throw InputError(fmt::format("'{}' is {}, and must be a whole number from 0 to the limit of {:.0f}", key, count,
                                 max_cell_coordinate));
  }
  return static_cast<int>(count);
}

std::string text_of_value(const MapJson& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number() || value.is_boolean() ? value.dump() : "";
}

std::string quoted_value(const MapJson& value) {
  if (value.is_structured()) return value.is_array() ? "a list" : "an object";
  return value.is_string() ? "'" + printable(text_of_value(value).substr(0, longest_value_quote)) + "'" : value.dump();
}

std::string text_in(const MapJson& owner, const char* key) { return text_of_value(member(owner, key)); }

Scene import_json(const LevelSource& source) {
  const MapJson json = parse_map_json(decode_text(source.bytes));
  if (json.contains("layers") && json.contains("tilewidth")) return tiled_scene(json, source);
  if (json.contains("layerInstances") || (json.contains("levels") && json.contains("defs")))
    return ldtk_scene(json, source);
  if (json.contains("asset")) return import_gltf(source);
  throw InputError("this JSON is not a map of Tiled or LDtk, nor glTF");
}

}  // namespace levelproof
