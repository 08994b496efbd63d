// Parses node names, such as `spawn`, `key_red` or `kill_lava`, into markers, volumes and surface flags.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "level/level.h"

namespace levelproof {

// `spawn_enemy_*` is never a start of the player, whatever bodies the profile has.
inline constexpr std::string_view enemy_body = "enemy";

// Glass stops shots but not sight, and foliage sight but not shots. Either word begins a name, or is a category.
inline constexpr std::string_view glass_category = "glass";
inline constexpr std::string_view foliage_category = "foliage";

// Whether the mesh is scenery that surrounds the level, and is seen only from inside.
inline bool is_backdrop(const Mesh& mesh) {
  return !mesh.surface.stops_bodies && (mesh.category == "sky" || mesh.category == "mountain");
}

struct NameMeaning {
  std::optional<Marker> marker;      // its kind, body, team, ID and end
  std::optional<VolumeKind> volume;  // holds only if the node's mesh has the shape for it
  bool not_solid = false;
  bool not_drawn = false;
  std::string pattern;  // the pattern that matched, such as "key_ID"
  std::string category{};
};

// In lower case, and without the suffixes that editors add to copies.
[[nodiscard]] std::string plain_name(std::string_view name);

// `bodies` are the words that name a body in `spawn_WORD` and `goal_WORD`.
[[nodiscard]] NameMeaning read_name(std::string_view name, const std::vector<std::string>& bodies);

// Whether `reference`, from a door's or a trigger's extras, names the node: in any letter case, and with or without
// its editor's suffix.
[[nodiscard]] bool refers_to(std::string_view reference, std::string_view name);

}  // namespace levelproof
