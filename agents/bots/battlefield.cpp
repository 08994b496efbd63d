#include "agents/bots/battlefield.h"

#include "core/parallel.h"

namespace levelproof {
namespace {

// As shares of the shortest path.
constexpr double min_detour = 0.02;
constexpr double max_detour = 0.35;
constexpr int max_detours_drawn = 40;
// A metre nearer to the spawns is worth this many metres of the attacker's own path.
constexpr double pull_of_spawns = 3;

}  // namespace

Battlefield::Battlefield(const TacticalMap& map, std::vector<SpawnGroup> groups, bool has_teams,
                         std::vector<const Marker*> goals, int threads)
    : map_(map), groups_(std::move(groups)), has_teams_(has_teams), goals_(std::move(goals)) {
  std::vector<std::vector<DistanceField::Source>> sources;
  for (const SpawnGroup& group : groups_) {
    auto& own = sources.emplace_back();
    for (const SpawnPose& spawn_pose : group.spawn_poses)
      own.push_back({spawn_pose.node, distance(spawn_pose.state.feet, map.feet(spawn_pose.node))});
  }
  for (const Marker* goal : goals_) {
    auto& own = sources.emplace_back();
    for (const int node : map.nodes_touching(*goal))
      own.push_back({node, horizontal_distance(map.feet(node), goal->position)});
  }
  const auto first_from = static_cast<int>(sources.size());
  for (int side = 0; side < sides(); ++side) {
    first_spawn_field_.push_back(static_cast<int>(sources.size()));
    for (const DistanceField::Source& spawn_pose : std::vector(sources[side])) sources.push_back({spawn_pose});
  }
  fields_.resize(sources.size());
  parallel_for(static_cast<int>(sources.size()), threads, [&](int index) {
    fields_[index].emplace(map, index < first_from ? DistanceField::Sense::Towards : DistanceField::Sense::From,
                           sources[index]);
  });
  for (int side = 0; side < sides(); ++side) retarget_unreachable_side(side);
}

// If the others cannot reach a side's spawns, as behind a drop, they head for the nearest ground that the side reaches.
void Battlefield::retarget_unreachable_side(int side) {
  const auto gets_there = [&](const SpawnGroup& group) {
    return towards_side(side).reaches(group.spawn_poses.front().node);
  };
  if (std::ranges::all_of(groups_, gets_there)) return;
  std::vector<DistanceField::Source> sources;
  for (int node = 0; node < map_.size(); ++node) {
    if (const double cost = cost_from(side, node); std::isfinite(cost))
      sources.push_back({node, pull_of_spawns * cost});
  }
  fields_[side].emplace(map_, DistanceField::Sense::Towards, sources);
}

double Battlefield::cost_from(int side, int node) const {
  double least = infinity;
  for (int spawn_pose = 0; spawn_pose < std::ssize(groups_[side].spawn_poses); ++spawn_pose)
    least = std::min(least, from_spawn_pose(side, spawn_pose).cost(node));
  return least;
}

int Battlefield::nearest_spawn_pose(int side, const DistanceField& towards) const {
  const std::vector<SpawnPose>& spawn_poses = groups_[side].spawn_poses;
  const auto cost = [&](const SpawnPose& pose) { return towards.cost(pose.node); };
  return static_cast<int>(std::ranges::min_element(spawn_poses, {}, cost) - spawn_poses.begin());
}

NavPath Battlefield::random_path(int side, int spawn_pose, const DistanceField& towards, Random& random) const {
  const int start = groups_[side].spawn_poses[spawn_pose].node;
  if (!towards.reaches(start)) return {};
  const DistanceField& from = from_spawn_pose(side, spawn_pose);
  const double longest = towards.cost(start) * (1 + random.uniform(min_detour, max_detour));
  for (int draw = 0; draw < max_detours_drawn; ++draw) {
    const int place = random.below(map_.size());
    if (from.cost(place) + towards.cost(place) > longest) continue;
    NavPath path = from.path_of(place);
    const NavPath onward = towards.path_of(place);
    // Nobody walks into a dead end only to turn around.
    auto next = onward.begin() + 1;
    for (; path.size() > 1 && next != onward.end() && next->node == path[path.size() - 2].node; ++next) path.pop_back();
    path.insert(path.end(), next, onward.end());
    return path;
  }
  return towards.path_of(start);
}

}  // namespace levelproof
