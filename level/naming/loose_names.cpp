#include "level/naming/loose_names.h"

#include <fmt/format.h>

#include "level/naming/engine_names.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

using LooseWords = std::vector<std::string>;

constexpr std::string_view group_words =
    "points spawns markers locations positions group list root container holder parent folder manager controller "
    "system";
// A name with one of these is that of something which belongs to a marker, such as `DoorHinge` or `ExitSign`.
constexpr std::string_view accessory_words =
    "pivot hinge handle knob hole sign icon label text ui hud camera cam light lamp sound audio sfx vfx fx "
    "counter socket slot bone";
// Prefixes of assets, and words that any marker's name may have.
constexpr std::string_view padding_words =
    "bp sm sk pf prefab info the level game map stage point pos position location spot marker zone area trigger volume "
    "box line plane mesh 3d";
constexpr std::string_view hazard_words =
    "kill killzone killplane killbox killz lava magma death deathzone deathplane deadly hazard acid";
constexpr std::string_view harm_words = "hazards spike spikes damage hurt hurtbox pain";
// What is named after a hazard with one of these is only near it.
constexpr std::string_view safe_words =
    "level map stage scene world room cave rock rocks stone bridge platform pillar wall island barrel";

LooseWords without(LooseWords words, std::string_view list) {
  std::erase_if(words, [&](const std::string& word) { return is_among(word, list); });
  return words;
}

std::string joined_words(const LooseWords& words, std::string_view between = "") {
  return fmt::format("{}", fmt::join(words, between));
}

LooseName respelt(LooseWords words) {
  if (words.size() > 2 && words[0] == "key" && words[1] == "card") words.erase(words.begin() + 1);
  if (words.size() > 1 && is_among(words[0], "key door"))
    return {joined_words(words, "_"), Looseness::Respelt, words[1]};
  // `ItemKeyRed` is read further on.
  if (words[0] == "item" && any_among(words, "key")) return {};
  if (words.size() > 1 && words[0] == "spawn" && is_among(words[1], enemy_words)) words[1] = enemy_body;
  // A hurtbox is mostly where a character takes damage.
  if (words.size() > 1 && words[0] == "hurt" && words[1] == "box") return {};
  const std::string role = joined_words(words, "_");
  const NameMeaning meaning = read_name(role, {});
  return meaning.marker || meaning.volume || meaning.hurts ? LooseName{role, Looseness::Respelt} : LooseName{};
}

// `words` are those that are neither numbers nor padding.
LooseName synonym(const LooseWords& words, bool is_padded) {
  const std::string whole = joined_words(words);
  const Looseness of_vague_word = is_padded ? Looseness::Synonym : Looseness::Vague;
  if (is_among(whole, "spawn playerstart playerspawn spawnpoint startpoint startposition herostart herospawn"))
    return {"spawn", Looseness::Synonym};
  if (words.size() == 3 && words[0] == "player" && is_among(words[1], "start spawn"))
    return {"spawn", Looseness::Synonym};
  if (whole == "start") return {"spawn", of_vague_word};
  if (is_among(whole, "player hero")) return {"spawn", Looseness::Vague};
  if (is_among(whole,
               "goal exit finish win victory finishline levelexit levelend levelgoal exitpoint endgoal playergoal "
               "playerexit"))
    return {"goal", Looseness::Synonym};
  if (is_among(whole, "end endpoint")) return {"goal", Looseness::Vague};
  return {};
}

// `Lava` and `DeathPlane` are deadly. `Lava_Pool` and `Spikes` may be, and `Lava_Rock` and `LavaLevel` are not.
LooseName hazard(const LooseWords& all, const LooseWords& words) {
  if (any_among(all, safe_words)) return {};
  if (is_among(words.back(), hazard_words) || (words.size() == 2 && is_among(words[0], "kill death")))
    return {"kill", Looseness::Synonym};
  const bool is_zone = any_among(all, "zone area trigger volume") && any_among(words, "fall pit void reset respawn");
  const bool may_hurt = any_among(words, hazard_words) || any_among(words, harm_words) || is_zone ||
                        joined_words(words).find("outofbounds") != std::string::npos;
  return may_hurt ? LooseName{"kill", Looseness::Hinted} : LooseName{};
}

// `words` are those that are not padding.
LooseName key_or_door(const LooseWords& words, bool is_padded) {
  const bool is_key = any_among(words, "key keycard");
  if (!is_key && (!any_among(words, "door gate") || any_among(words, doorway_words) || any_among(words, "open room")))
    return {};
  const bool is_gate = !is_key && !any_among(words, "door");
  LooseWords rest = without(words, "key keycard card door gate locked pickup item");
  const bool is_bare = !is_gate && !is_padded && rest.size() + 1 == words.size();
  const bool is_two_words = is_bare && std::ranges::count_if(words, std::not_fn(is_number_word)) == 2;
  const std::string id = rest.empty() ? "" : rest[0];
  rest.insert(rest.begin(), is_key ? "key" : "door");
  return {joined_words(rest, "_"), is_two_words ? Looseness::Synonym : Looseness::Hinted, id, is_gate};
}

LooseName hinted(const LooseWords& words, bool is_padded) {
  if (any_among(words, "spawn spawner start spawnpoint") && any_among(words, enemy_words))
    return {"spawn_enemy", Looseness::Hinted};
  if (words.size() == 2 && words[1] == "spawn" && is_among(words[0], "red blue green yellow"))
    return {"spawn_team_" + words[0], Looseness::Hinted, words[0]};
  if (is_among(words.back(), item_words))
    return {is_padded ? "item_" + words.back() : "item", is_padded ? Looseness::Hinted : Looseness::Vague};
  if (words.size() > 1 && is_among(words[0], "pickup item powerup collectible"))
    return {"item_" + words[1], Looseness::Hinted, words[1]};
  return {};
}

}  // namespace

std::vector<std::string> own_words_of(std::string_view name) {
  const EngineName engine = read_engine_name(name, "");
  return words_in_name(engine.hull == HullForm::EachPiece ? "" : name.substr(0, engine.rest.size()));
}

bool is_number_word(const std::string& word) { return without_final_number(word).empty(); }

bool any_among(const std::vector<std::string>& words, std::string_view list) {
  return std::ranges::any_of(words, [&](const std::string& word) { return is_among(word, list); });
}

std::vector<std::string> without_numbers(std::vector<std::string> words) {
  std::erase_if(words, is_number_word);
  return words;
}

bool has_word_among(std::string_view name, std::string_view list) { return any_among(own_words_of(name), list); }

bool ends_in_word_among(std::string_view name, std::string_view list) {
  const LooseWords words = without_numbers(own_words_of(name));
  return !words.empty() && is_among(words.back(), list);
}

LooseName read_loose_name(std::string_view name) {
  const LooseWords all = own_words_of(name);
  if (all.empty() || any_among(all, accessory_words) || any_among(all, door_frame_words) || any_among(all, group_words))
    return {};
  if (LooseName loose = respelt(all); !loose.role.empty()) return loose;
  const LooseWords unpadded = without(all, padding_words);
  const bool is_padded = unpadded.size() < all.size();
  const LooseWords words = without_numbers(unpadded);
  if (words.empty()) return {};
  if (LooseName loose = synonym(words, is_padded); !loose.role.empty()) return loose;
  if (LooseName loose = key_or_door(unpadded, is_padded); !loose.role.empty()) return loose;
  if (LooseName loose = hazard(all, words); !loose.role.empty()) return loose;
  return hinted(words, is_padded);
}

bool names_a_group(std::string_view name) { return has_word_among(name, group_words); }

}  // namespace levelproof
