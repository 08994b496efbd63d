// Puts down the spawns, goals and items that the level does not have yet.
#include "generators/recipes/regions.h"
#include "generators/recipes/stage.h"
#include "level/naming/naming.h"
#include "level/naming/node_tree.h"

namespace levelproof::stages {
namespace {

constexpr int spawns_of_a_team = 4;

// The cells that have only open neighbours, or the whole region if there are none.
std::vector<int> roomy_cells_of(const Draft& draft, const std::vector<int>& region) {
  std::vector<int> roomy;
  std::ranges::copy_if(region, std::back_inserter(roomy), [&](int cell) {
    return !draft.is_on_border(cell) &&
           std::ranges::all_of(draft.neighbours_of(cell), [&](int next) { return draft.is_open(next); });
  });
  return roomy.empty() ? region : roomy;
}

class MarkerPlacer {
 public:
  MarkerPlacer(Draft& draft, Random& random) : draft_(draft), random_(random) {
    for (const std::vector<int>& region : open_regions_of(draft)) {
      regions_.push_back(roomy_cells_of(draft, region));
      cells_.insert(cells_.end(), regions_.back().begin(), regions_.back().end());
    }
    if (cells_.empty()) throw InputError("no cell is open");
    for (const SceneNode& node : draft.scene.nodes) keep(node);
  }

  void place(const StageSettings& settings) {
    if (!kinds_.contains(MarkerKind::Spawn) && settings.is("teams", "on")) {
      place_teams();
    } else if (!kinds_.contains(MarkerKind::Spawn)) {
      put("spawn", far_end());
    }
    if (!kinds_.contains(MarkerKind::Goal)) {
      const std::vector<int> farthest = spread_among(draft_, cells_, points_, 1);
      if (farthest.empty()) throw InputError("there is no room for a goal; try another seed, or a larger size");
      put("goal", farthest.front());
    }
    if (kinds_.contains(MarkerKind::Item)) return;
    // An island or a cave that nothing leads to would otherwise go unnoticed.
    for (const std::vector<int>& region : regions_) {
      if (regions_.size() > 1 && settings.count("items") > 0) put_items(region, 1);
    }
    put_items(cells_, settings.count("items") - draft_.name_counts["item"]);
  }

 private:
  void keep(const SceneNode& node) {
    const std::optional<Marker> marker = read_name(role_or_name_of(node), {}).marker;
    if (!marker || !node.origin || !node.parts.empty() || marker->body != player_body) return;
    kinds_.insert(marker->kind);
    points_.push_back(*node.origin);
  }

  // A cell at a far end of the largest region.
  int far_end() {
    const int any = random_.pick(regions_.front());
    const std::vector<int> farthest = spread_among(draft_, regions_.front(), {draft_.centre_of(any)}, 1);
    return farthest.empty() ? any : farthest.front();
  }

  void place_teams() {
    int base = far_end();
    for (const std::string team : {"red", "blue"}) {
      std::vector<int> nearest = regions_.front();
      std::erase_if(nearest, [&](int cell) { return used_.contains(cell); });
      if (std::ssize(nearest) <= spawns_of_a_team) throw InputError("there is no room for two teams");
      std::ranges::stable_sort(nearest, {},
                               [&](int cell) { return distance(draft_.centre_of(cell), draft_.centre_of(base)); });
      put("goal_team_" + team, nearest.front());
      for (int i = 1; i <= spawns_of_a_team; ++i) put(draft_.numbered("spawn_team_" + team), nearest[i]);
      base = nearest.back();
    }
    kinds_.insert(MarkerKind::Goal);
  }

  void put_items(const std::vector<int>& cells, int count) {
    for (const int cell : spread_among(draft_, cells, points_, count)) put(draft_.numbered("item"), cell);
  }

  void put(const std::string& name, int cell) {
    used_.insert(cell);
    points_.push_back(draft_.on_ground(draft_.centre_of(cell)) + up(marker_lift_m));
    draft_.add_node(name, "", points_.back());
    draft_.take_plots(points_.back(), 1 + draft_.body.radius);
  }

  Draft& draft_;
  Random& random_;
  std::vector<std::vector<int>> regions_;  // their roomy cells
  std::vector<int> cells_;                 // all of those
  std::set<int> used_;
  std::set<MarkerKind> kinds_;  // that the level has
  std::vector<Vec3> points_;
};

void place_markers(Draft& draft, const StageSettings& settings, Random& random) {
  MarkerPlacer(draft, random).place(settings);
}

}  // namespace

StageKind markers_stage() {
  return {"markers",
          "puts a spawn, a goal far from it, and items on open cells, unless your own map has them",
          {count_parameter("items", 4, 0, 1000, "how many; each open region gets at least one"),
           choice_parameter("teams", {"off", "on"}, "a red and a blue team, each with four spawns and a goal")},
          place_markers,
          Scope::Start};
}

}  // namespace levelproof::stages
