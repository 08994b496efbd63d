// The sides of an arena, what they fight for, and the ways between them. Threads may share it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agents/bots/path_follower.h"
#include "core/random.h"

namespace levelproof {

// A team, or one spawn of a level that has none.
struct Camp {
  std::string name;
  std::vector<const Marker*> spawns{};
  std::vector<Post> posts{};  // one for each spawn
};

class Battlefield {
 public:
  // A team's goal is one that it guards, and that the others go for.
  Battlefield(const Arena& arena, std::vector<Camp> camps, bool has_teams, std::vector<const Marker*> goals,
              int threads);

  [[nodiscard]] const Arena& arena() const { return arena_; }
  [[nodiscard]] bool has_teams() const { return has_teams_; }
  [[nodiscard]] const std::vector<Camp>& camps() const { return camps_; }
  [[nodiscard]] int sides() const { return static_cast<int>(camps_.size()); }
  [[nodiscard]] const std::vector<const Marker*>& goals() const { return goals_; }
  [[nodiscard]] bool guards(int side, int goal) const { return has_teams_ && goals_[goal]->team == camps_[side].name; }

  [[nodiscard]] const ArenaField& towards_side(int side) const { return *fields_[side]; }
  [[nodiscard]] const ArenaField& towards_goal(int goal) const { return *fields_[sides() + goal]; }
  [[nodiscard]] const ArenaField& from_post(int side, int post) const { return *fields_[first_post_[side] + post]; }
  // m from the nearest of the side's spawns, or infinity.
  [[nodiscard]] double cost_from(int side, int spot) const;
  // The side's post that has the shortest way.
  [[nodiscard]] int nearest_post(int side, const ArenaField& towards) const;
  [[nodiscard]] double cost_of(int side, const ArenaField& towards) const {
    return towards.cost(camps_[side].posts[nearest_post(side, towards)].spot);
  }

  // From the post, by some place that is not far out of the way, as players spread over a map. Empty if there is none.
  [[nodiscard]] Itinerary some_way(int side, int post, const ArenaField& towards, Random& random) const;

 private:
  void lure_to_doorstep(int side);

  const Arena& arena_;
  std::vector<Camp> camps_;
  bool has_teams_;
  std::vector<const Marker*> goals_;
  std::vector<int> first_post_;                    // by side: index into the fields
  std::vector<std::optional<ArenaField>> fields_;  // towards each side, towards each goal, and from each post
};

}  // namespace levelproof
