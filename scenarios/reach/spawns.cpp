// Stands the player at each spawn, and reports `spawn-blocked` and `spawn-overlap`. It guesses a spawn if there is
// none.
#include <fmt/core.h>

#include "metrics/findings/lack_of_room.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// Ground whose front side is down is mostly the top of a ceiling, but a whole level may be wound that way.
constexpr double back_side_weight = 0.01;

struct SpawnedBody {
  const Marker* marker;
  Vec3 feet;
};

void report_unusable(const Reach& reach, const Marker& spawn, const std::optional<BodyState>& state) {
  const auto add = [&](const std::string& code, const std::string& why) -> Finding& {
    return reach.add_finding(code, Severity::Error, spawn.name, spawn.position,
                             fmt::format("{} cannot be used: {}", spawn.name, why));
  };
  if (!state) {
    const Cause cause = cause_of_blocked_spawn(reach.workspace.world(), reach.doors(), reach.controller().body(),
                                               spawn.position, reach.level(), player_body);
    add("spawn-blocked", cause.description).cause = cause;
  } else if (state->fate == Fate::Abandoned) {
    reach.output.doubts.push_back({"spawn-blocked", spawn.name, spawn.position,
                                   fmt::format("your controller cannot stand on what {} is on", spawn.name),
                                   DoubtKind::Unsupported});
  } else if (state->fate == Fate::FellOut) {
    add(reach.workspace.has_open_edges() ? "spawn-blocked" : "fall-out", "there is no floor under it");
  } else {
    add("spawn-blocked", fmt::format("the body dies, or finds no footing, at {}", reach.at(state->feet)));
  }
}

// The distance between the axes of two bodies. They intersect if it is less than their width.
double axes_apart(const Body& body, const Vec3& offset) {
  const double above = std::max(0.0, std::abs(offset.y) - (body.height - 2 * body.radius));
  return is_box(body) ? std::max({std::abs(offset.x), std::abs(offset.z), above})
                      : std::hypot(length(horizontal(offset)), above);
}

// Where the game picks a free spawn from a pool, two at one place only waste one, so all of them are one warning.
void report_overlaps(const Reach& reach, const std::vector<SpawnedBody>& spawns) {
  const Body& body = reach.controller().body();
  const bool is_pooled = reach.level().has_spawn_pool;
  std::vector<std::string> others;
  const std::size_t first_finding = reach.output.findings.size();
  for (auto second = spawns.begin(); second != spawns.end(); ++second) {
    // Spawns with different IDs belong to different modes of play.
    const auto first = std::find_if(spawns.begin(), second, [&](const SpawnedBody& other) {
      return other.marker->id == second->marker->id &&
             axes_apart(body, other.feet - second->feet) < 2 * body.radius - height_tolerance_m;
    });
    if (first == second) continue;
    if (is_pooled && reach.output.findings.size() > first_finding) {
      others.push_back(second->marker->name);
      continue;
    }
    const double apart = axes_apart(body, first->feet - second->feet);
    const std::string text = fmt::format("{} and {} are {:.2f} m apart, two bodies need {:.2f} m", first->marker->name,
                                         second->marker->name, apart, 2 * body.radius);
    reach
        .add_finding("spawn-overlap", is_pooled ? Severity::Warning : Severity::Error, second->marker->name,
                     second->marker->position, is_pooled ? text + ", so the game uses one of them at a time" : text)
        .cause = Cause{CauseKind::TooNarrow, lerp(first->feet, second->feet, 0.5), apart, 2 * body.radius, text};
  }
  if (!others.empty()) reach.output.findings.back().message += "; also doubled: " + first_few(others);
}

// Whether a good part of the component is open to the sky and has a floor beneath it. Eaves and wall tops have none.
bool is_roof(const Reach& reach, int component) {
  const ReachModel& model = reach.solver->model();
  const SpaceGrid& grid = model.grid();
  std::map<int, double> covered;  // m^2, by the component beneath
  model.graph().for_each_node_of(component, [&](int index) {
    const Node& node = model.graph().nodes()[index];
    const Span& span = grid.spans()[grid.footholds()[node.foothold].span];
    if (span.high < infinity) return;
    grid.for_each_foothold(span.cell, [&](int foothold) {
      const int below = model.node_on(foothold);
      if (below >= 0 && below != index && model.graph().nodes()[below].faces_up)
        covered[model.graph().component_of(below)] += node.area;
    });
  });
  double area = 0;
  for (const auto& [below, share] : covered) area += below != component && is_in_open_air(reach, below) ? share : 0;
  return area > model.graph().area_of(component) / 3;
}

void guess_spawn(Reach& reach) {
  const MoveGraph& graph = reach.solver->graph();
  std::map<int, double> weights;
  for (int node = 0; node < std::ssize(graph.nodes()); ++node) {
    const Node& pose = graph.nodes()[node];
    if (pose.area > 0) weights[graph.component_of(node)] += pose.area * (pose.faces_up ? 1 : back_side_weight);
  }
  std::vector<std::pair<int, double>> components(weights.begin(), weights.end());
  std::ranges::stable_sort(components, std::greater(), &std::pair<int, double>::second);
  for (const auto& [component, weight] : components) {
    const int start = graph.middle_of(component);
    if (!is_in_open_air(reach, start) || is_roof(reach, component)) continue;
    reach.starts.push_back(start);
    reach.spawns.emplace_back();
    reach.details.guessed_spawn = graph.nodes()[start].feet;
    reach.output.doubts.push_back(
        {.position = reach.details.guessed_spawn,
         .message = fmt::format("the level has no spawn, so the player starts on the largest walkable "
                                "region, at {}; name a node `spawn` or give --spawn X,Y,Z",
                                reach.at(graph.nodes()[start].feet)),
         .kind = DoubtKind::NoSpawn});
    return;
  }
  reach.output.doubts.push_back(
      {.message = "the level has no spawn, and nowhere for the player to stand; are --scale and --up right?",
       .kind = DoubtKind::NoSpawn});
}

}  // namespace

void place_spawns(std::span<Reach> teams) {
  Reach& reach = teams.front();
  std::vector<SpawnedBody> usable;
  bool has_spawn = false;
  for (const Marker& spawn : reach.level().markers) {
    if (spawn.kind != MarkerKind::Spawn || spawn.body != player_body) continue;
    has_spawn = true;
    const auto own = std::ranges::find(teams, spawn.team, &Reach::team);
    Reach& team = own != teams.end() ? *own : *std::ranges::find(teams, "", &Reach::team);
    const std::optional<BodyState> state = team.controller().settle(spawn.position);
    const bool is_usable = state && state->is_standing();
    const int result = static_cast<int>(reach.output.targets.size());
    reach.output.targets.push_back({spawn.name, "spawn", spawn.body, spawn.position, is_usable});
    if (!is_usable) {
      report_unusable(team, spawn, state);
      continue;
    }
    usable.push_back({&spawn, state->feet});
    team.starts.push_back(team.solver->model().add_pose(*state));
    team.spawns.push_back({result, spawn.team});
  }
  report_overlaps(reach, usable);
  if (!has_spawn) guess_spawn(reach);
  if (has_spawn && usable.empty())
    reach.output.doubts.push_back(
        {.message = "no spawn can be used, so no route was sought", .kind = DoubtKind::Blocked});
}

}  // namespace levelproof
