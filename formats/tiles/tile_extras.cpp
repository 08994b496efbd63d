#include "formats/tiles/tile_extras.h"

#include <fmt/format.h>

#include "core/text.h"
#include "formats/gltf/extras.h"
#include "level/naming/node_roles.h"

namespace levelproof {
namespace {

// `levelproof` and `solid` are left out, since they decide the reading itself.
bool is_extra(std::string_view key) {
  return is_among(key,
                  "locked oneway consumable category room kind value needs keys grants shuts until launch apex path "
                  "speed wait damage after");
}

// An editor has two axes, so "4,0 4,3" and "4 0; 4 3" stand for "4 0 0; 4 0 3". Other text stays as it is.
std::string with_pairs_as_triples(const std::string& text) {
  for (const std::string_view between : {";[]()", "; "}) {
    std::vector<std::string> triples;
    bool are_pairs = true;
    for (const std::string_view group : split(text, between)) {
      const std::vector<std::string_view> numbers = split(group, ", ");
      if (numbers.size() == 2) triples.push_back(fmt::format("{} 0 {}", numbers[0], numbers[1]));
      are_pairs = are_pairs && (numbers.empty() || numbers.size() == 2);
    }
    if (are_pairs) return fmt::format("{}", fmt::join(triples, "; "));
  }
  return text;
}

}  // namespace

bool is_naming_extra(std::string_view key) { return is_among(key, "path apex after shuts until"); }

Reading with_extras(Reading reading, const PropertyTexts& properties) {
  for (const auto& [key, text] : properties) {
    // An editor writes a property that nobody has filled in.
    if (is_extra(key) && !trimmed(text).empty()) reading.extras.emplace(key, text);
  }
  return reading;
}

NodeExtras extras_in(const PropertyTexts& properties, const PixelFrame& frame) {
  if (properties.empty()) return {};
  tinygltf::Value::Object members;
  for (const auto& [key, text] : properties) {
    const bool is_vector = is_among(key, "path launch apex");
    members.emplace(key == "oneway" ? "one_way" : key, tinygltf::Value(is_vector ? with_pairs_as_triples(text) : text));
  }
  NodeExtras extras = read_extras(tinygltf::Value(std::move(members)));
  const auto to_cells = [&](const char* key, Vec3& pixels) {
    if (frame.is_side_view && pixels.y != 0) extras.invalid_values.try_emplace(key);
    pixels = {pixels.x / frame.cell_size.x, pixels.y / frame.cell_size.x, pixels.z / frame.cell_size.z};
  };
  for (Vec3& offset : extras.path) to_cells("path", offset);
  if (extras.launch) to_cells("launch", *extras.launch);
  if (extras.apex) to_cells("apex", *extras.apex);
  if (extras.apex) *extras.apex += frame.origin;
  for (const auto& [key, expected] : {std::pair{"path", R"(offsets in pixels, such as "64,0 64,-48")"},
                                      {"launch", R"(pixels a second, such as "0,-200")"},
                                      {"apex", R"(a position in pixels, such as "64,48")"}}) {
    if (const auto invalid = extras.invalid_values.find(key); invalid != extras.invalid_values.end()) {
      invalid->second = fmt::format("`{}` must be {}, with x to the right and y down{}", key, expected,
                                    frame.is_side_view ? "" : R"(; one with a height is "x height y")");
    }
  }
  return extras;
}

bool may_move(const std::string& meaning) {
  const NameMeaning named = read_name(meaning, {});
  return named.marker ? is_target_kind(named.marker->kind) : named.volume || named.hurts || named.is_pushable;
}

bool states_a_path(const PropertyTexts& properties) {
  const auto path = properties.find("path");
  if (path == properties.end()) return false;
  const NodeExtras extras = extras_in({*path}, {});
  return extras.invalid_values.contains("path") ||
         std::ranges::any_of(extras.path, [](const Vec3& offset) { return offset != Vec3{}; });
}

}  // namespace levelproof
