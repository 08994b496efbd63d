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
  const std::optional<Route> route = short_route(survey, navmesh, start, goal, taut_passes);
  return route ? PathResult{answer, length_of(ground.walker(), *route)} : PathResult{Answer::Undecided};
}

}  // namespace

std::optional<Route> short_route(Survey& survey, Navmesh& navmesh, int start, int goal, int passes) {
  Walker& walker = survey.ground().walker();
  const std::optional<Route> found = survey.travel({start}, goal);
  if (!found) return std::nullopt;
  const Route route = shortened(walker, *found, passes);

  const NavmeshPath path = navmesh.find_path(route.legs.front().start.feet, replay(walker, route).back().feet);
  if (path.outcome != NavmeshPath::Outcome::Found) return route;
  std::optional<Route> proposed = follow_corners(survey.ground(), walker, start, path.corners, goal);
  if (!proposed) return route;
  proposed = shortened(walker, *proposed, passes);
  return length_of(walker, *proposed) < length_of(walker, route) ? *proposed : route;
}

std::vector<PathResult> find_paths(Workspace& workspace, const std::string& body,
                                   const std::vector<std::pair<Vec3, Vec3>>& pairs) {
  Survey& survey = workspace.survey(body);
  add_links(workspace.level(), survey);
  std::vector<Vec3> focus;
  for (const auto& [from, to] : pairs) focus.insert(focus.end(), {from, to});
  Navmesh& navmesh = workspace.navmesh(body, focus);
  std::vector<PathResult> results;
  results.reserve(pairs.size());
  for (const auto& [from, to] : pairs) results.push_back(find_path(survey, navmesh, from, to));
  return results;
}

}  // namespace levelproof
