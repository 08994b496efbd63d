// Tells the bodies of characters from the level's walls. A scene that is exported whole holds the player and its
// enemies as kinematic or dynamic bodies, each with a collider.
#pragma once

#include <string_view>

#include "level/scene.h"

namespace levelproof {

// Such as `Player` or `PlayerCharacter`, but not `PlayerBlocker`.
[[nodiscard]] bool is_named_as_player(std::string_view name);

// A moving body of a character's size that stands on a spawn, or is named as the player, loses its colliders. Any other
// that is upright may be a character or a gate, and gets a `why_maybe_passable`. Returns, for each node, whether it is
// part of the first sort. The scene is in the level's space.
[[nodiscard]] std::vector<bool> remove_characters(Scene& scene);

}  // namespace levelproof
