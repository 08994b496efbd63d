// Holds the sides and goals of a match on a tactical map, with distance fields to each. Threads may share it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/bots/path_follower.h"
#include "core/random.h"

namespace levelproof {

// One side of a match: a team or, in a level without teams, a single spawn. A `side` is an index into groups().
struct SpawnGroup {
  std::string name;
  std::vector<const Marker*> spawns{};
  std::vector<SpawnPose> spawn_poses{};  // one for each spawn
};

class Battlefield {
 public:
  // A team's goal is one that it guards, and that the others go for.
  Battlefield(const TacticalMap& map, std::vector<SpawnGroup> groups, bool has_teams, std::vector<const Marker*> goals,
              int threads);

  [[nodiscard]] const TacticalMap& map() const { return map_; }
  [[nodiscard]] bool has_teams() const { return has_teams_; }
  [[nodiscard]] const std::vector<SpawnGroup>& groups() const { return groups_; }
  [[nodiscard]] int sides() const { return static_cast<int>(groups_.size()); }
  [[nodiscard]] const std::vector<const Marker*>& goals() const { return goals_; }
  [[nodiscard]] bool guards(int side, int goal) const { return has_teams_ && goals_[goal]->team == groups_[side].name; }

  [[nodiscard]] const DistanceField& towards_side(int side) const { return *fields_[side]; }
  [[nodiscard]] const DistanceField& towards_goal(int goal) const { return *fields_[sides() + goal]; }
  [[nodiscard]] const DistanceField& from_spawn_pose(int side, int spawn_pose) const {
    return *fields_[first_spawn_field_[side] + spawn_pose];
  }
  // The length of the path from the side's nearest spawn to a node of the map, in m. Infinity if there is none.
  [[nodiscard]] double cost_from(int side, int node) const;
  // The index of the side's spawn pose that has the shortest path to the field's target, and the length of that path.
  [[nodiscard]] int nearest_spawn_pose(int side, const DistanceField& towards) const;
  [[nodiscard]] double cost_of(int side, const DistanceField& towards) const {
    return towards.cost(groups_[side].spawn_poses[nearest_spawn_pose(side, towards)].node);
  }

  // A path from the spawn pose with a small random detour, as players spread over a map. Empty if there is none.
  [[nodiscard]] NavPath random_path(int side, int spawn_pose, const DistanceField& towards, Random& random) const;

 private:
  // If some side cannot get to this one's spawns, it heads for the ground that this one gets to instead.
  void retarget_unreachable_side(int side);

  const TacticalMap& map_;
  std::vector<SpawnGroup> groups_;
  bool has_teams_;
  std::vector<const Marker*> goals_;
  std::vector<int> first_spawn_field_;  // by side: index into the fields
  std::vector<std::optional<DistanceField>>
      fields_;  // to each side, to each goal, and from each spawn pose; filled in parallel
};

}  // namespace levelproof
