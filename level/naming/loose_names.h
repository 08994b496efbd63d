// Reads names that do not follow the naming rules, but say the same in other words, such as `KeyRed` or `PlayerStart`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace levelproof {

inline constexpr std::string_view enemy_words = "enemy enemies monster monsters npc mob";
inline constexpr std::string_view item_words = "pickup chest coin treasure collectible collectable powerup gem";
// A mesh with one of these and "door" in its name is mostly a piece of wall with a doorway in it.
inline constexpr std::string_view doorway_words = "wall walls way arch opening jamb post trim floor corridor";

// How far a name is from the rules. Of several names for the player's spawn, only the closest count.
enum class Looseness : std::uint8_t {
  Plain,        // `spawn`
  Respelt,      // `SpawnPoint`, `KeyRed`
  Synonym,      // `PlayerStart`, `Exit`
  Vague,        // `Player`, `End`, `Coin`
  UnknownWord,  // `spawn_skeleton`
  Hinted,       // `BP_LockedDoor_Gold`, which is never more than a guess
};

struct LooseName {
  std::string role{};  // such as "key_red"; empty if the name suggests none
  Looseness looseness = Looseness::Plain;
  std::string id{};  // the words of the name that became the ID or the kind in the role
};

[[nodiscard]] LooseName read_loose_name(std::string_view name);

// Whether the name has a word such as "points" or "manager", so that it is about markers without being one.
[[nodiscard]] bool names_a_group(std::string_view name);

}  // namespace levelproof
