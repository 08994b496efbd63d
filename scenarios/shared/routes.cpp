#include "scenarios/shared/routes.h"

#include "core/parallel.h"

namespace levelproof {
namespace {

constexpr int taut_passes = 6;
// On a long route the last passes gain next to nothing, and each costs a run of its whole length.
constexpr std::size_t long_route_ticks = 2400;
constexpr int long_route_passes = 2;
// The routes of one batch are held in memory together.
constexpr std::size_t pairs_at_once = 64;

// A route that the body has travelled, and the corners of another that the navmesh proposes.
struct PathDraft {
  Answer answer = Answer::Undecided;
  Route route{};
  int goal = -1;
  std::vector<Vec3> corners{};
};

PathDraft draft_path(ReachSolver& solver, Navmesh& navmesh, const Vec3& from, const Vec3& to) {
  ReachModel& model = solver.model();
  const std::optional<BodyState> first = model.controller().settle(from);
  const std::optional<BodyState> last = model.controller().settle(to);
  if (!first || !last || !first->is_standing() || !last->is_standing()) return {Answer::Impossible};
  const int start = model.add_pose(*first);
  const int goal = model.add_pose(*last);
  const Answer answer = solver.ask({{start}, {goal}}).any();
  if (answer != Answer::Proven) return {answer};
  std::optional<Route> route = solver.travel({start}, goal);
  if (!route) return {Answer::Undecided};
  NavmeshPath path = navmesh.find_path(first->feet, last->feet);
  if (path.outcome != NavmeshPath::Outcome::Found) path.corners.clear();
  return {answer, std::move(*route), goal, std::move(path.corners)};
}

double shortest_length(const ReachModel& model, const PathDraft& draft) {
  CharacterController controller = model.controller();
  const Route::Leg& leg = draft.route.legs.front();
  const int passes = leg.inputs.size() > long_route_ticks ? long_route_passes : taut_passes;
  const double own = length_of(controller, shortened(controller, draft.route, passes));
  const std::optional<Route> proposed =
      draft.corners.empty() ? std::nullopt : follow_corners(model, controller, leg.start, draft.corners, draft.goal);
  return proposed ? std::min(own, length_of(controller, shortened(controller, *proposed, passes))) : own;
}

}  // namespace

Route tightened(const ReachModel& model, CharacterController& controller, Navmesh& navmesh, const Route& route,
                int goal, int passes) {
  const Route taut = shortened(controller, route, passes);
  const BodyState& start = taut.legs.front().start;
  const NavmeshPath path = navmesh.find_path(start.feet, replay(controller, taut).back().feet);
  std::optional<Route> proposed;
  if (path.outcome == NavmeshPath::Outcome::Found)
    proposed = follow_corners(model, controller, start, path.corners, goal);
  if (proposed) proposed = shortened(controller, *proposed, passes);
  return proposed && length_of(controller, *proposed) < length_of(controller, taut) ? *proposed : taut;
}

std::vector<PathResult> find_paths(Workspace& workspace, const std::string& body,
                                   const std::vector<std::pair<Vec3, Vec3>>& pairs) {
  const ReachSetup setup{workspace.doors(Doors::AtStart), workspace.profile().bodies.at(body)};
  ReachSolver& solver = workspace.own_solver(setup);
  std::vector<Vec3> focus;
  for (const auto& [from, to] : pairs) focus.insert(focus.end(), {from, to});
  Navmesh navmesh(workspace.world(), setup.doors, setup.body, workspace.profile().navmesh_cell_size, focus,
                  workspace.threads(), Navmesh::Baking::AtOnce);
  std::vector<PathResult> results(pairs.size());
  for (std::size_t first = 0; first < pairs.size(); first += pairs_at_once) {
    std::vector<PathDraft> drafts(std::min(pairs_at_once, pairs.size() - first));
    for (std::size_t i = 0; i < drafts.size(); ++i)
      drafts[i] = draft_path(solver, navmesh, pairs[first + i].first, pairs[first + i].second);
    parallel_for(static_cast<int>(drafts.size()), workspace.threads(), [&](int i) {
      const PathDraft& draft = drafts[i];
      results[first + i] = {draft.answer, draft.answer == Answer::Proven ? shortest_length(solver.model(), draft) : 0};
    });
  }
  return results;
}

}  // namespace levelproof
