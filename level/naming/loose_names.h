// Reads names that do not follow the naming rules, but say the same in other words, such as `KeyRed` or `PlayerStart`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace levelproof {

inline constexpr std::string_view enemy_words = "enemy enemies monster monsters npc mob";
inline constexpr std::string_view item_words = "pickup chest coin treasure collectible collectable powerup gem";
// A mesh with one of these and "door" in its name is mostly a piece of wall with a doorway in it.
inline constexpr std::string_view doorway_words = "wall walls way arch opening post floor corridor";
inline constexpr std::string_view door_frame_words = "frame casing surround jamb trim lintel sill";
inline constexpr std::string_view structure_words =
    "wall walls barrier floor ground ceiling roof pillar column block platform ramp step divider";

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
  std::string id{};        // the first word of the ID or the kind in the role
  bool needs_key = false;  // it is a door only if some key fits it
};

[[nodiscard]] LooseName read_loose_name(std::string_view name);

// The words of a name, without what editors and engines add to it. The name of Unreal's collider has none.
[[nodiscard]] std::vector<std::string> own_words_of(std::string_view name);
[[nodiscard]] bool is_number_word(const std::string& word);
[[nodiscard]] std::vector<std::string> without_numbers(std::vector<std::string> words);
[[nodiscard]] bool any_among(const std::vector<std::string>& words, std::string_view list);
[[nodiscard]] bool has_word_among(std::string_view name, std::string_view list);
// Numbers do not count.
[[nodiscard]] bool ends_in_word_among(std::string_view name, std::string_view list);

// Whether the name has a word such as "points" or "manager", so that it is about markers without being one.
[[nodiscard]] bool names_a_group(std::string_view name);

}  // namespace levelproof
