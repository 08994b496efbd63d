// Grows rooms from single cells: as rectangles while they can, and then into L shapes.
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

// Rectangles stop a little short, so that the gaps between them leave something to share out.
constexpr double rectangle_share = 0.9;
constexpr int tries_for_a_start = 30;

class Grower {
 public:
  Grower(Draft& draft, Random& random) : draft_(draft), random_(random) {}

  void plant(int count, double spread) {
    std::vector<int> open;
    for (int cell = 0; cell < draft_.cells(); ++cell) {
      if (draft_.is_open(cell)) open.push_back(cell);
    }
    if (std::ssize(open) < count) throw InputError("there are more rooms than open cells");
    std::vector<double> shares(count);
    for (double& share : shares) share = random_.uniform(1, spread);
    std::ranges::sort(shares, std::greater());
    double total = 0;
    for (const double share : shares) total += share;
    const auto cells = static_cast<double>(open.size());
    for (const double share : shares) {
      const int wanted = std::max(1, static_cast<int>(std::lround(cells * share / total)));
      const int cell = start_among(open, wanted);
      std::erase(open, cell);
      draft_.zones.push_back({{cell % draft_.columns, cell / draft_.columns, 1, 1}, false, wanted});
      sizes_.push_back(0);
      take(static_cast<int>(sizes_.size()) - 1, {cell});
    }
  }

  // The room that is furthest from its size grows next. `grow` says whether it could.
  template <typename Grow>
  void grow_all(const Grow& grow) {
    std::vector<int> growing(sizes_.size());
    for (int room = 0; room < std::ssize(growing); ++room) growing[room] = room;
    while (!growing.empty()) {
      const int room = std::ranges::min(growing, {}, [&](int one) { return fullness_of(one); });
      if (!grow(room)) std::erase(growing, room);
    }
  }

  // Grows the room along its longest wholly free side, which keeps it nearly square.
  bool grow_rectangle(int room) {
    if (fullness_of(room) >= rectangle_share) return false;
    const CellRect& bounds = draft_.zones[room].bounds;
    std::vector<int> best;
    for (const int side : shuffled_sides()) {
      std::vector<int> run = longest_run(room, side);
      if (std::ssize(run) == (side % 2 == 0 ? bounds.columns : bounds.rows) && run.size() > best.size()) best = run;
    }
    return take(room, best);
  }

  // Grows the room by the longest straight run of free cells along any part of its walls.
  bool grow_wing(int room, int min_run) {
    std::vector<int> best;
    for (const int side : shuffled_sides()) {
      if (std::vector<int> run = longest_run(room, side); run.size() > best.size()) best = run;
    }
    return std::ssize(best) >= min_run && take(room, best);
  }

  [[nodiscard]] double fullness_of(int room) const {
    return static_cast<double>(sizes_[room]) / draft_.zones[room].wanted_cells;
  }

 private:
  // Picks the start cell whose distance to the border and to other rooms best matches the space that they will need.
  int start_among(const std::vector<int>& open, int wanted) {
    std::pair<double, int> best{-infinity, 0};
    for (int attempt = 0; attempt < tries_for_a_start; ++attempt) {
      const int cell = random_.pick(open);
      const Vec3 at = draft_.centre_of(cell) / draft_.cell_size;
      const double half = std::sqrt(wanted) / 2;
      double room = std::min({at.x, at.z, draft_.columns - at.x, draft_.rows - at.z}) / half;
      for (const Zone& zone : draft_.zones) {
        const Vec3 apart = box_over(zone.bounds).centre() - at;
        room =
            std::min(room, std::max(std::abs(apart.x), std::abs(apart.z)) / (half + std::sqrt(zone.wanted_cells) / 2));
      }
      // More than it needs would only take from the others.
      best = std::max(best, {-std::abs(room - 1), cell});
    }
    return best.second;
  }

  std::array<int, 4> shuffled_sides() {
    std::array sides{0, 1, 2, 3};
    random_.shuffle(sides);
    return sides;
  }

  [[nodiscard]] std::vector<int> longest_run(int room, int side) const {
    const CellRect& bounds = draft_.zones[room].bounds;
    const bool is_along_x = side % 2 == 0;
    std::vector<int> longest;
    for (int line = 0; line < (is_along_x ? bounds.rows : bounds.columns); ++line) {
      std::vector<int> run;
      for (int at = 0; at < (is_along_x ? bounds.columns : bounds.rows); ++at) {
        const int own = draft_.cell_at(bounds.column + (is_along_x ? at : line), bounds.row + (is_along_x ? line : at));
        const int next = draft_.zone_of[own] == room ? draft_.beside(own, side) : -1;
        if (!draft_.is_open(next) || draft_.zone_of[next] >= 0) {
          run.clear();
          continue;
        }
        run.push_back(next);
        if (run.size() > longest.size()) longest = run;
      }
    }
    return longest;
  }

  bool take(int room, const std::vector<int>& cells) {
    Box bounds = box_over(draft_.zones[room].bounds);
    for (const int cell : cells) {
      draft_.zone_of[cell] = room;
      bounds.add(box_over({cell % draft_.columns, cell / draft_.columns, 1, 1}));
    }
    draft_.zones[room].bounds = cells_under(bounds);
    sizes_[room] += static_cast<int>(cells.size());
    return !cells.empty();
  }

  Draft& draft_;
  Random& random_;
  std::vector<int> sizes_;  // in cells
};

void grow_rooms(Draft& draft, const StageSettings& settings, Random& random) {
  draft.require_grid();
  draft.zones.clear();
  draft.doorways.clear();
  draft.zone_of.assign(draft.cells(), -1);
  Grower grower(draft, random);
  grower.plant(settings.count("rooms"), settings.number("spread"));
  grower.grow_all([&](int room) { return grower.grow_rectangle(room); });
  if (settings.is("wings", "on")) {
    grower.grow_all([&](int room) { return grower.grow_wing(room, 2); });
    grower.grow_all([&](int room) { return grower.grow_wing(room, 1); });
  }
  for (int cell = 0; cell < draft.cells(); ++cell) {
    if (draft.zone_of[cell] < 0) draft.tiles[cell] = Tile::Solid;
  }
}

}  // namespace

StageKind grow_rooms_stage() {
  return {"grow_rooms",
          "grows rooms over the open cells to their target sizes: rectangles, and then L shapes",
          {count_parameter("rooms", 8, 1, 500, "how many"),
           number_parameter("spread", 3, 1, 20, "the largest target size over the smallest, at most"),
           choice_parameter("wings", {"on", "off"},
                            "whether rooms grow past their rectangles; if not, what is left is solid")},
          grow_rooms};
}

}  // namespace levelproof::stages
