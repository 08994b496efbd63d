#include "scenarios/routes.h"

namespace levelproof {
namespace {

constexpr int taut_passes = 6;

PathResult find_path(Survey& survey, Navmesh& navmesh, const Vec3& from, const Vec3& to) {
  Ground& ground = survey.ground();
  const std::optional<BodyState> first = ground.walker().settle(from);
  const std::optional<BodyState> last = ground.walker().settle(to);
  if (!first || !last || !first->is_standing() || !last->is_standing()) return {Answer::Impossible};
  const int start = ground.add_pose(*first);
  const int goal = ground.add_pose(*last);
  const Answer answer = survey.ask({{start}, {goal}}).any();
  if (answer != Answer::Proven) return {answer};
  const std::optional<Route> route = survey.travel({start}, goal);
  if (!route) return {Answer::Undecided};
  return {answer, length_of(ground.walker(), tightened(ground, ground.walker(), navmesh, *route, goal, taut_passes))};
}

}  // namespace

Route tightened(const Ground& ground, Walker& walker, Navmesh& navmesh, const Route& route, int goal, int passes) {
  const Route taut = shortened(walker, route, passes);
  const BodyState& start = taut.legs.front().start;
  const NavmeshPath path = navmesh.find_path(start.feet, replay(walker, taut).back().feet);
  std::optional<Route> proposed;
  if (path.outcome == NavmeshPath::Outcome::Found) proposed = follow_corners(ground, walker, start, path.corners, goal);
  if (proposed) proposed = shortened(walker, *proposed, passes);
  return proposed && length_of(walker, *proposed) < length_of(walker, taut) ? *proposed : taut;
}

std::vector<PathResult> find_paths(Workspace& workspace, const std::string& body,
                                   const std::vector<std::pair<Vec3, Vec3>>& pairs) {
  const Setting setting{workspace.setting_of(workspace.locks().nothing_done()).doors,
                        workspace.profile().bodies.at(body)};
  Survey& survey = workspace.survey(setting);
  add_links(workspace.level(), survey);
  std::vector<Vec3> focus;
  for (const auto& [from, to] : pairs) focus.insert(focus.end(), {from, to});
  Navmesh& navmesh = workspace.navmesh(setting, focus);
  std::vector<PathResult> results;
  results.reserve(pairs.size());
  for (const auto& [from, to] : pairs) results.push_back(find_path(survey, navmesh, from, to));
  return results;
}

}  // namespace levelproof
