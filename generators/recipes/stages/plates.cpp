// Lays plates (square modules) outwards from the middle, each with sockets (openings) that match its neighbours.
#include <bit>

#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

constexpr int max_attempts = 200;

// `mask` has a bit for each side that is open.
double weight_of(unsigned mask, const StageSettings& settings) {
  const int openings = std::popcount(mask);
  if (openings == 2) return settings.number(mask == 0b0101 || mask == 0b1010 ? "straights" : "turns");
  return settings.number(openings == 1 ? "ends" : "junctions");
}

bool fits(const Draft& draft, int cell, unsigned mask) {
  for (int side = 0; side < 4; ++side) {
    const int next = draft.beside(cell, side);
    const bool is_open = (mask >> side & 1U) != 0;
    if (next < 0 && is_open) return false;
    if (draft.is_open(next) && is_open != (draft.sockets[next].at((side + 2) % 4) != Socket::Shut)) return false;
  }
  return true;
}

// Where only one plate fits, it is taken whatever its weight.
unsigned pick_plate(const Draft& draft, int cell, const StageSettings& settings, Random& random) {
  constexpr double min_weight = 1e-9;
  unsigned picked = 0;
  double total = 0;
  for (unsigned mask = 1; mask < 16; ++mask) {
    if (!fits(draft, cell, mask)) continue;
    const double weight = std::max(min_weight, weight_of(mask, settings));
    total += weight;
    if (random.uniform(0, total) <= weight) picked = mask;
  }
  return picked;
}

// Each plate is laid at an open socket of an earlier one, so all are joined. Returns how many there are.
int lay_plates(Draft& draft, const StageSettings& settings, Random& random) {
  draft.tiles.assign(draft.cells(), Tile::Solid);
  draft.sockets.assign(draft.cells(), Sockets{});
  std::vector<int> pending{draft.cell_at(draft.columns / 2, draft.rows / 2)};
  int laid = 0;
  while (!pending.empty()) {
    std::swap(random.pick(pending), pending.back());
    const int cell = pending.back();
    pending.pop_back();
    if (draft.is_open(cell)) continue;
    const unsigned mask = pick_plate(draft, cell, settings, random);
    draft.tiles[cell] = Tile::Open;
    ++laid;
    for (int side = 0; side < 4; ++side) {
      if ((mask >> side & 1U) == 0) continue;
      draft.sockets[cell].at(side) = Socket::Open;
      pending.push_back(draft.beside(cell, side));
    }
  }
  return laid;
}

// Removes the walls within a block of plates, and puts doors in the passages that lead into it.
void open_hall(Draft& draft, const CellRect& hall) {
  const std::vector<int> cells = draft.cells_in(hall);
  if (!std::ranges::all_of(cells, [&](int cell) { return draft.is_open(cell) && draft.zone_of[cell] < 0; })) return;
  for (const int cell : cells) {
    draft.zone_of[cell] = static_cast<int>(draft.zones.size());
    for (int side = 0; side < 4; ++side) {
      const int next = draft.beside(cell, side);
      const bool is_inner = next >= 0 && std::ranges::find(cells, next) != cells.end();
      if (!is_inner && draft.sockets[cell].at(side) == Socket::Shut) continue;
      draft.sockets[cell].at(side) = draft.sockets[next].at((side + 2) % 4) = is_inner ? Socket::Open : Socket::Door;
    }
  }
  draft.zones.push_back({hall});
}

void lay_out(Draft& draft, const StageSettings& settings, Random& random) {
  draft.require_grid();
  draft.reset_cells();
  for (int attempt = 0; lay_plates(draft, settings, random) < settings.number("cover") * draft.cells(); ++attempt) {
    if (attempt == max_attempts)
      throw InputError("the passages end before they cover enough; lower `cover` or `ends`, or raise `junctions`");
  }
  for (int attempt = 0; attempt < max_attempts && std::ssize(draft.zones) < settings.count("halls"); ++attempt)
    open_hall(draft, {random.below(draft.columns), random.below(draft.rows), 2 + random.below(2), 2 + random.below(2)});
}

}  // namespace

StageKind plates_stage() {
  return {
      "plates",
      "lays a plate on each cell that a passage leads to, with sockets that match its neighbours",
      {number_parameter("straights", 3, 0, 100, "the weight of a straight plate"),
       number_parameter("turns", 1, 0, 100, "of a turn"), number_parameter("junctions", 0.7, 0, 100, "of a junction"),
       number_parameter("ends", 0.4, 0, 100, "of a dead end"),
       number_parameter("cover", 0.6, 0, 0.95, "the least share of the cells that get a plate"),
       count_parameter("halls", 4, 0, 100, "blocks of plates that become one room with doors, if they fit")},
      lay_out};
}

}  // namespace levelproof::stages
