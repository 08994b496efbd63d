// Finds the custom types of a Tiled project, and resolves with them the properties of a map, layer, tile or object. A
// map stores only the values that differ from the defaults of their class.
#pragma once

#include <set>

#include "formats/tiles/editors/map_json.h"
#include "level/naming/grid_words.h"

namespace levelproof {

// The projects and exported types in the nearest folder that has any, from the map's upwards. Paths are relative to the
// map's folder.
[[nodiscard]] std::vector<std::filesystem::path> tiled_class_files_of(const std::filesystem::path& map);

// What a map, layer, tile or object states itself, or inherits from its tile and its template.
struct TiledProperties {
  std::string name{};
  std::string kind{};                       // its class
  std::map<std::string, MapJson> values{};  // by name, each with its type

  // Overrides these with what `owner` states.
  void add(const MapJson& owner);
};

struct ResolvedProperties {
  Labels labels{};
  std::vector<std::string> refers_to{};  // the IDs of objects
};

class TiledClasses {
 public:
  explicit TiledClasses(const LevelSource& source) : source_(source) {}

  // `uses` are the words of Tiled's `useAs` that fit the owner, such as "tile". The members of a property that is a
  // class count as the owner's own properties, unless it has one of the same name.
  [[nodiscard]] ResolvedProperties resolve(const TiledProperties& stated, std::initializer_list<std::string_view> uses);

  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  struct CustomType {
    MapJson json;
    std::string file;
  };
  struct Property;

  void load();
  void add_types(const std::filesystem::path& file, bool is_named);
  // Null if no type of that name has one of the uses.
  [[nodiscard]] const MapJson& type_called(const std::string& name, std::initializer_list<std::string_view> uses);
  void add_members(const Property& property, std::vector<Property>& pending, Labels& labels);
  void add_value(const Property& property, bool is_nameless, ResolvedProperties& resolved);

  const LevelSource& source_;
  bool is_loaded_ = false;
  std::vector<std::string> files_;
  std::multimap<std::string, CustomType> types_;
  std::set<std::string> missing_;
  double resolved_count_ = 0;
};

}  // namespace levelproof
