// Puts doorways between zones that share a wall, so that all are joined.
#include "core/disjoint_sets.h"
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

// Each place where two zones meet, as a doorway one cell wide, by the pair of zones.
using Meetings = std::map<std::pair<int, int>, std::vector<Doorway>>;

Meetings meetings_in(const Draft& draft) {
  Meetings meetings;
  for (int cell = 0; cell < draft.cells(); ++cell) {
    for (const int side : {2, 3}) {
      const int next = draft.beside(cell, side);
      if (!draft.is_open(cell) || !draft.is_open(next)) continue;
      const auto [low, high] = std::minmax(draft.zone_of[cell], draft.zone_of[next]);
      if (low >= 0 && low != high) meetings[{low, high}].push_back({cell, next});
    }
  }
  return meetings;
}

// The straight stretches of wall that the places make up.
std::vector<Doorway> stretches_of(const Draft& draft, const std::vector<Doorway>& places) {
  std::vector<Doorway> stretches;
  for (const Doorway& place : places) {
    const auto longer = std::ranges::find_if(stretches, [&](const Doorway& stretch) {
      const int step = stretch.cells * (place.to - place.from == 1 ? draft.columns : 1);
      return stretch.from + step == place.from && stretch.to + step == place.to &&
             draft.zone_of[stretch.from] == draft.zone_of[place.from];
    });
    if (longer != stretches.end()) ++longer->cells;
    if (longer == stretches.end()) stretches.push_back(place);
  }
  return stretches;
}

// The doorway keeps away from the corners if there is room.
Doorway doorway_in(const Draft& draft, const Doorway& stretch, int width, Random& random) {
  const int spare = std::max(0, stretch.cells - width);
  const int margin = spare >= 2 ? 1 : 0;
  const int step = stretch.to - stretch.from == 1 ? draft.columns : 1;
  const int offset = step * (margin + random.below(spare - 2 * margin + 1));
  return {stretch.from + offset, stretch.to + offset, stretch.cells - spare};
}

void add_doors(Draft& draft, const StageSettings& settings, Random& random) {
  draft.require_grid();
  if (draft.zones.empty()) throw InputError("it needs rooms, from `partition` or `grow_rooms`");
  std::vector<Doorway> walls;
  for (const auto& meeting : meetings_in(draft))
    walls.push_back(std::ranges::max(stretches_of(draft, meeting.second), {}, &Doorway::cells));
  const auto passages_at = [&](const Doorway& wall) {
    return std::ranges::count_if(std::array{wall.from, wall.to},
                                 [&](int cell) { return draft.zones[draft.zone_of[cell]].is_passage; });
  };
  // Corridors are joined first, and then rooms to them, so that few rooms must be passed through.
  random.shuffle(walls);
  std::ranges::stable_sort(walls, std::greater(), passages_at);
  const int width = std::max(1, static_cast<int>(std::lround(settings.number("width") / draft.cell_size)));
  DisjointSets joined(static_cast<int>(draft.zones.size()));
  for (const Doorway& wall : walls) {
    const bool is_needed = joined.join(draft.zone_of[wall.from], draft.zone_of[wall.to]);
    const bool is_extra = random.chance(settings.number("extra"));
    if (passages_at(wall) == 2) {
      draft.doorways.push_back({wall.from, wall.to, wall.cells, true});
    } else if (is_needed ? !random.chance(settings.number("missing")) : is_extra) {
      draft.doorways.push_back(doorway_in(draft, wall, width, random));
    }
  }
}

}  // namespace

StageKind doors_stage() {
  return {
      "doors",
      "joins all rooms and corridors by doorways in the walls that they share",
      {number_parameter("width", 1.5, 0.5, 20, "metres, to the nearest cell, from which a wall's thickness is taken"),
       number_parameter("extra", 0.2, 0, 1, "the share of the other shared walls that get one too"),
       number_parameter("missing", 0, 0, 1, "the share of the needed ones that are left out, as a fault")},
      add_doors};
}

}  // namespace levelproof::stages
