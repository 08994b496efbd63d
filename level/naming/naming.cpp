#include "level/naming/naming.h"

#include "core/text.h"
#include "level/naming/engine_names.h"

namespace levelproof {
namespace {

using Words = std::vector<std::string_view>;

// Removes `before` + digits + `after` from the end of the name, if they are there.
bool strip_numbered(std::string_view& name, std::string_view before, std::string_view after, std::size_t min_digits) {
  if (!name.ends_with(after)) return false;
  const std::string_view numbered = name.substr(0, name.size() - after.size());
  const std::string_view stem = numbered.substr(0, numbered.find_last_not_of("0123456789") + 1);
  if (numbered.size() - stem.size() < min_digits || !stem.ends_with(before)) return false;
  name = stem.substr(0, stem.size() - before.size());
  return true;
}

// Blender adds `.001`, Unity ` (1)` and `(Clone)`, Unreal `_C_3`; copies of copies have several.
std::string_view without_editor_suffixes(std::string_view name) {
  while (strip_numbered(name, ".", "", 3) || strip_numbered(name, "(", ")", 1) ||
         strip_numbered(name, "(clone", ")", 0) || strip_numbered(name, "_c_", "", 1) ||
         (name.ends_with(' ') && strip_numbered(name, " ", "", 0))) {
  }
  return name;
}

std::string word_at(const Words& words, std::size_t index) {
  return std::string(index < words.size() ? words[index] : "");
}

Marker owned_marker(MarkerKind kind, const Words& words, const std::vector<std::string>& bodies) {
  Marker marker{.kind = kind};
  const std::string owner = word_at(words, 1);
  const auto body = std::ranges::find(bodies, owner, lower_case);
  if (owner == "team") marker.team = word_at(words, 2);
  if (owner == enemy_body) marker.body = owner;
  if (body != bodies.end()) marker.body = *body;
  return marker;
}

std::optional<Marker> link_marker(const Words& words) {
  if (words.size() < 3 || (words.back() != "a" && words.back() != "b")) return std::nullopt;
  Marker marker{.kind = MarkerKind::Link, .id = word_at(words, 1), .far_end = words.back() == "b"};
  for (std::size_t i = 2; i + 1 < words.size(); ++i) marker.id.append(1, '_').append(words[i]);
  return marker;
}

// `item_3` is only numbered.
std::string item_kind_of(const Words& words) { return parse_number(word_at(words, 1)) ? "" : word_at(words, 1); }

std::optional<Marker> marker_of(const Words& words, const std::vector<std::string>& bodies) {
  const std::string_view first = words.front();
  if (first == "spawn") return owned_marker(MarkerKind::Spawn, words, bodies);
  if (first == "goal") return owned_marker(MarkerKind::Goal, words, bodies);
  if (first == "item") return Marker{.kind = MarkerKind::Item, .item_kind = item_kind_of(words)};
  if (first == "key") return Marker{.kind = MarkerKind::Key, .id = word_at(words, 1)};
  if (first == "door" && word_at(words, 1) != "frame") return Marker{.kind = MarkerKind::Door, .id = word_at(words, 1)};
  if (first == "link") return link_marker(words);
  return std::nullopt;
}

// These take two words, because a `Water_Tank` or a `Ladder_02` is a prop.
std::optional<VolumeKind> movement_volume_of(const Words& words) {
  const std::string second = word_at(words, 1);
  if (words.front() == "water" && second == "volume") return VolumeKind::Water;
  if (words.front() == "ladder" && second == "volume") return VolumeKind::Ladder;
  if (words.front() == "jump" && second == "pad") return VolumeKind::Pad;
  return std::nullopt;
}

}  // namespace

std::string plain_name(std::string_view name) { return std::string(without_editor_suffixes(lower_case(name))); }

NameMeaning read_name(std::string_view name, const std::vector<std::string>& bodies) {
  const EngineName engine = read_engine_name(name, "");
  const Words words = split(engine.rest, "_-. ");
  NameMeaning meaning;
  // What follows one of Unreal's prefixes is the name of another node.
  if (words.empty() || engine.hull == HullForm::EachPiece) return meaning;

  meaning.marker = marker_of(words, bodies);
  for (const VolumeKind kind : {VolumeKind::Kill, VolumeKind::Secret, VolumeKind::Room, VolumeKind::Portal}) {
    if (words.front() == name_of(kind)) meaning.volume = kind;
  }
  if (const std::optional<VolumeKind> kind = movement_volume_of(words)) meaning.volume = kind;
  if (words.front() == glass_category || words.front() == foliage_category) meaning.category = words.front();
  meaning.not_solid = words.front() == "nocol";
  meaning.not_drawn = words.front() == "clip";
  if (meaning.marker || meaning.volume || meaning.not_solid || meaning.not_drawn) {
    meaning.pattern = word_at(words, 0) + (movement_volume_of(words) ? '_' + word_at(words, 1) : "") + "_*";
  }
  if (engine.use == MeshUse::Collider) {
    // A collider is geometry, even if it is the collider of a room or an item. A door's collider is still the door.
    const bool door = meaning.marker && meaning.marker->kind == MarkerKind::Door;
    meaning = {door ? meaning.marker : std::nullopt, std::nullopt, false, true,
               door ? meaning.pattern : engine.pattern};
  }
  return meaning;
}

bool refers_to(std::string_view reference, std::string_view name) {
  const std::string wanted = lower_case(reference);
  const std::string whole = lower_case(name);
  // Where names repeat, a node has its path for a name, and maybe a number.
  std::string_view own = std::string_view(whole).substr(whole.rfind('/') + 1);
  strip_numbered(own, "#", "", 1);
  return wanted == whole || wanted == own || wanted == without_editor_suffixes(own);
}

}  // namespace levelproof
