// Reports where the player can fall, jump or fly out of the world: `fall-out`.
#include <fmt/core.h>

#include "scenarios/reach/stages.h"
#include "scenarios/shared/cause_search.h"

namespace levelproof {
namespace {

// Falls that are nearer to each other than this are one hole.
constexpr double hole_spacing_m = 2;
constexpr int max_holes = 10;

// What one solver says about leaving the world.
struct WayOut {
  ReachSolver& solver;
  std::vector<int> starts;
  int void_node;
  Answer answer;
  std::optional<Vec3> doubtful_edge;
};

// Returns false if the body does not repeat the fall when it comes from a spawn.
bool report_fall(Reach& reach, const WayOut& way_out, int move) {
  const Move fall = way_out.solver.graph().moves()[move];
  std::optional<Route> route = way_out.solver.travel(way_out.starts, fall.from);
  if (!route) return false;
  route = shortened(reach.controller(), *route, 1);
  std::ranges::copy(fall.inputs, std::back_inserter(route->legs.back().inputs));
  const std::vector<BodyState> states = replay(reach.controller(), *route);
  if (states.back().fate != Fate::FellOut) return false;

  const BodyState& brink = *std::find_if(states.rbegin(), states.rend(), [](const BodyState& s) {
    return s.is_standing() || s.mode == MovementMode::Flying;
  });
  const Vec3 position = horizontal(brink.feet) + up(brink.ground);
  const auto is_same_hole = [&](const Finding& other) {
    return other.code == "fall-out" && distance(other.position, position) < hole_spacing_m;
  };
  if (std::ranges::any_of(reach.output.findings, is_same_hole)) return true;
  std::optional<Trail> trail = trail_in_play(reach, *route);
  if (!trail) return false;
  const bool jumps = std::ranges::any_of(fall.inputs, &Input::jump);
  const bool flies = way_out.solver.model().body().flies;
  const std::string_view verb = fall.kind == MoveKind::Fly ? "fly" : jumps ? "jump" : "fall";
  reach
      .add_finding("fall-out", flies ? Severity::Warning : reach.severity_from_spawn(), "", position,
                   fmt::format("{} can {} out of the world from {}, and no kill volume catches it", player_body, verb,
                               reach.at(position)))
      .trail = std::move(*trail);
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
    for (const int move : way_out.solver.find_falls(way_out.starts, hole_spacing_m, max_holes))
      reported += report_fall(reach, way_out, move) ? 1 : 0;
    if (reported == 0 && first_fall >= 0) reported += report_fall(reach, way_out, first_fall) ? 1 : 0;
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
