// Pairs keys with doors by the words of their names, so that `Key_Cell_B` opens `Door_Cell_B` and not `Door_Cell_A`,
// while `key_red` opens `door_red2` and `Door_Metal_Red`.
#pragma once

#include "level/level.h"

namespace levelproof {

struct KeyOrDoor {
  Marker* marker;           // its ID is at first the second word of its name
  std::string name;         // or its role
  bool is_counted = false;  // it is spent, or takes several keys, so that the words after its ID only number it
};

// Gives each door the ID of the keys that fit it best.
void pair_keys_with_doors(const std::vector<KeyOrDoor>& named);

// The ID that a key of this name has where its first word is not enough: "cell_b" for `Key_Cell_B`.
[[nodiscard]] std::string whole_id_of(std::string_view name);

}  // namespace levelproof
