// Names the rooms, or the places round the markers, and gives each team a faction.
#include "generators/flags/factions.h"
#include "generators/flags/name_chain.h"
#include "generators/recipes/stage.h"
#include "generators/shapes.h"
#include "level/naming/naming.h"

namespace levelproof::stages {
namespace {

std::vector<Vec3> places_in(const Draft& draft) {
  std::vector<Vec3> places;
  for (const Room& room : draft.rooms.rooms) {
    if (room.kind == RoomKind::Chamber) places.push_back(box_around(room.outline).centre());
  }
  if (!places.empty()) return places;
  for (const SceneNode& node : draft.scene.nodes) {
    const std::optional<Marker> marker = read_name(node.name, {}).marker;
    if (!marker || !node.origin || marker->body != player_body) continue;
    if (marker->kind != MarkerKind::Spawn || marker->team.empty()) places.push_back(*node.origin);
  }
  return places;
}

void give_names(Draft& draft, const StageSettings& settings, Random& random) {
  NameChain chain;
  draft.lore = {};
  for (const Vec3& place : places_in(draft)) {
    if (std::ssize(draft.lore.places) < settings.count("places"))
      draft.lore.places.push_back({chain.next_name(random), snapped(place)});
  }
  draft.lore.factions = factions_for(draft.scene, draft.seed);
}

}  // namespace

StageKind names_stage() {
  return {"names",
          "gives places Markov-chain names, and each team a faction with a name and a flag",
          {count_parameter("places", 40, 0, 1000, "that get a name, at most")},
          give_names,
          Scope::Start};
}

}  // namespace levelproof::stages
