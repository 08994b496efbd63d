// Reports where the player can fall, jump or fly out of the world: `fall-out`.
#include <fmt/core.h>

#include "agents/reach/nodes.h"
#include "core/lists.h"
#include "scenarios/reach/stages.h"

namespace levelproof {
namespace {

// Falls that are nearer to each other than this are one hole.
constexpr double hole_spacing_m = 2;
constexpr int max_holes = 10;
constexpr std::array hole_ranges_m{0.5, 1.0, 2.0, 3.0, 4.5, 6.0};

// What one solver says about leaving the world.
struct WayOut {
  ReachSolver& solver;
  std::vector<int> starts;
  int void_node;
  Answer answer;
  std::optional<Vec3> doubtful_edge;
};

// Whether something solid lies on every side of the point, as seen from above.
bool is_in_a_hole(const World& world, const WorldState& doors, const Vec3& point) {
  constexpr int sides = 8;
  for (int side = 0; side < sides; ++side) {
    const auto has_solid = [&](double range) {
      const double bearing = radians(360) * side / sides;
      const Vec3 at = point + Vec3{std::cos(bearing), 0, std::sin(bearing)} * range;
      std::vector<const Triangle*> column;
      world.gather(Box{at, at}.grown({0, infinity, 0}), doors, column);
      double height = 0;
      return std::ranges::any_of(column, [&](const Triangle* one) { return height_at(*one, at.x, at.z, height); });
    };
    if (std::ranges::none_of(hole_ranges_m, has_solid)) return false;
  }
  return true;
}

bool has_noted_open_edge(const Reach& reach) {
  return std::ranges::any_of(reach.output.notes, [](const Note& note) { return has(note.codes, "fall-out"); });
}

// A file without a spawn is mostly a piece of scenery, whose game fences it or respawns whoever falls off it.
void note_open_edge(Reach& reach, const Vec3& position) {
  if (has_noted_open_edge(reach)) return;
  reach.output.notes.push_back(
      {NoteKind::LeftOut,
       fmt::format("the level's edge is open, as at {}; with a spawn that is a fall-out error, "
                   "unless a kill volume lies below or world.open_edges is true",
                   reach.at(position)),
       {"fall-out"}});
}

// Returns false if the body does not repeat the fall when it comes from a spawn.
bool report_fall(Reach& reach, const WayOut& way_out, int move, const std::optional<Vec3>& hole = {}) {
  const Move fall = way_out.solver.graph().moves()[move];
  std::optional<Route> route = way_out.solver.travel(way_out.starts, fall.from);
  if (!route) return false;
  std::ranges::copy(fall.inputs, std::back_inserter(route->legs.back().inputs));
  const std::vector<BodyState> states = replay(reach.controller(), *route);
  if (states.back().fate != Fate::FellOut) return false;

  const BodyState& brink = *std::find_if(states.rbegin(), states.rend(), [](const BodyState& s) {
    return s.is_standing() || s.mode == MovementMode::Flying;
  });
  const Vec3 position = horizontal(brink.feet) + up(brink.ground);
  if (reach.details.guessed_spawn && !is_in_a_hole(reach.workspace.world(), reach.doors(), states.back().feet)) {
    note_open_edge(reach, position);
    return true;
  }
  // Jumps from one strip of floor may go down two holes.
  const Vec3 exit =
      std::find_if(&brink, &states.back(), [&](const BodyState& s) { return s.feet.y < position.y - 1; })->feet;
  const auto is_same_hole = [&](const Vec3& other) { return distance(other, exit) < hole_spacing_m; };
  if (std::ranges::any_of(reach.fall_exits, is_same_hole)) return true;
  std::optional<Trail> trail = trail_in_play(reach, *route);
  if (!trail) return false;
  const bool jumps = std::ranges::any_of(fall.inputs, &Input::jump);
  const bool flies = way_out.solver.model().body().flies;
  const std::string_view verb = fall.kind == MoveKind::Fly ? "fly" : jumps ? "jump" : "fall";
  Finding& finding =
      reach.add_finding("fall-out", flies ? Severity::Warning : reach.severity_from_spawn(), "", position,
                        fmt::format("{} can {} out of the world from {}, and no kill volume catches it", player_body,
                                    verb, reach.at(position)));
  finding.trail = std::move(*trail);
  if (hole) finding.identity = coarse_position(*hole + up(position.y));
  reach.fall_exits.push_back(exit);
  return true;
}

int first_fall_of(const WayOut& way_out) {
  const std::vector<Hop> path = find_path(way_out.solver.graph(), way_out.starts, way_out.void_node);
  return path.empty() ? -1 : path.back().move;
}

void report_falls(Reach& reach, const WayOut& way_out) {
  if (way_out.answer == Answer::Impossible) return;
  int reported = 0;
  if (way_out.answer == Answer::Proven) {
    const int first_fall = first_fall_of(way_out);
    for (const auto& [move, hole] : way_out.solver.find_falls(way_out.starts, hole_spacing_m, max_holes))
      reported += report_fall(reach, way_out, move, hole) ? 1 : 0;
    if (reported == 0 && first_fall >= 0) reported += report_fall(reach, way_out, first_fall) ? 1 : 0;
  }
  // Whatever catches a fall over the edge catches one through a hole too.
  if (reach.details.guessed_spawn && has_noted_open_edge(reach)) {
    std::erase_if(reach.output.findings, [](const Finding& finding) { return finding.code == "fall-out"; });
    return;
  }
  if (reported == max_holes)
    reach.output.notes.push_back({NoteKind::Truncated,
                                  fmt::format("only the first {} ways out of the world are listed", max_holes),
                                  {"fall-out"}});
  if (reported == 0) {
    reach.output.doubts.push_back(
        {"fall-out", "", way_out.doubtful_edge,
         fmt::format("the body found no way out of the world, but one{} could not be ruled out",
                     way_out.doubtful_edge ? " at " + reach.at(*way_out.doubtful_edge) : ""),
         DoubtKind::Unproven});
  }
}

WayOut way_out_on_foot(Reach& reach) {
  ReachSetup setup = reach.solver->setup();
  setup.body.flies = false;
  ReachSolver& solver = reach.workspace.solver(setup);
  add_links(reach.level(), solver);
  const std::vector<int> starts = copy_nodes(reach.solver->model(), reach.starts, solver.model());
  const int void_node = solver.model().add_target(Target::the_void());
  const Outcome outcome = solver.ask({starts, {void_node}, Question::Extent::Everywhere});
  return {solver, starts, void_node, outcome.answers.front(), outcome.doubtful_points.front()};
}

}  // namespace

// A flying player can leave any level that has an open sky, but only by choice, so that gets one warning. The errors
// are the holes that the player meets without taking off.
void check_falls(Reach& reach) {
  if (reach.can_fall_out == Answer::Impossible) return;
  const WayOut way_out{*reach.solver, reach.starts, reach.void_node, reach.can_fall_out, reach.doubtful_edge};
  if (!reach.controller().body().flies) return report_falls(reach, way_out);
  const std::size_t findings = reach.output.findings.size();
  report_falls(reach, way_out_on_foot(reach));
  if (reach.output.findings.size() > findings) return;
  const int flight = first_fall_of(way_out);
  if (flight < 0 || !report_fall(reach, way_out, flight))
    reach.output.notes.push_back(
        {NoteKind::LeftOut, "a way to fly out of the world was neither flown nor ruled out", {"fall-out"}});
}

}  // namespace levelproof
