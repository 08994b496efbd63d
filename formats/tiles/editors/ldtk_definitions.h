// Looks up what an LDtk project defines for its levels: layers, the tags of tiles, and entities with their defaults.
#pragma once

#include "formats/tiles/editors/editor_readings.h"
#include "formats/tiles/editors/map_json.h"

namespace levelproof {

// LDtk keeps the levels of `game.ldtk` in the folder `game`. The path is relative to that folder.
[[nodiscard]] std::optional<std::filesystem::path> ldtk_project_of(const std::filesystem::path& level);

class LdtkDefinitions {
 public:
  // A level in a file of its own takes the definitions of its project, if that is found.
  LdtkDefinitions(const MapJson& file, const LevelSource& source);

  // Null if it is not defined.
  [[nodiscard]] const MapJson& layer(const MapJson& uid) const;
  // By the numbers of the tiles that have tags or custom data.
  [[nodiscard]] const std::map<std::string, Labels>& labels_of_tiles(const MapJson& tileset_uid);
  [[nodiscard]] Labels labels_of_level(const MapJson& level) const;
  // It has no place yet.
  [[nodiscard]] GridObject labelled_entity(const MapJson& entity) const;

 private:
  MapJson json_;
  std::map<std::string, std::size_t> entities_;  // indices, by identifier
  std::map<std::string, std::map<std::string, Labels>> tiles_;
};

}  // namespace levelproof
