// A controller that finds its way over a tactical map.
#pragma once

#include <optional>

#include "agents/bots/distance_field.h"
#include "agents/reach/route.h"

namespace levelproof {

// Where a body starts.
struct SpawnPose {
  BodyState state;
  int node;
};

class PathFollower {
 public:
  PathFollower(const TacticalMap& map, const SpawnPose& spawn_pose)
      : map_(map), controller_(map.controller()), state_(spawn_pose.state), node_(spawn_pose.node) {}

  // It goes by `path` if one is given, and by the shortest once it has left that. The field must outlive the path
  // follower.
  void head_for(const DistanceField& towards, NavPath path = {});
  // Goes on for so many ticks.
  void advance(int ticks);
  // Leaves its way for a point that it can go straight to. True once it is there.
  bool step_to(const Vec3& point, int ticks);

  [[nodiscard]] const BodyState& state() const { return state_; }
  [[nodiscard]] int node() const { return node_; }
  // Also if there is no way.
  [[nodiscard]] bool has_arrived() const { return !path_.empty() && aim_ == std::ssize(path_); }
  // It must not be turned aside now.
  [[nodiscard]] bool is_on_link() const { return link_progress_.has_value(); }
  // It has been held up again and again at one place.
  [[nodiscard]] bool is_stuck() const;

  // The run from the post to the field's source, if the body gets there.
  [[nodiscard]] static std::optional<Route> travel(const TacticalMap& map, const SpawnPose& spawn_pose,
                                                   const DistanceField& towards);

 private:
  void find_path();
  void look_ahead();
  void reach_aim();
  void traverse_link(int& ticks);
  bool walk(const Vec3& point, int& ticks);
  bool glide(const Vec3& point, int& ticks);
  void check_headway(int ticks);

  const TacticalMap& map_;
  CharacterController controller_;
  BodyState state_;
  int node_;
  const DistanceField* towards_ = nullptr;
  NavPath path_;
  int aim_ = 0;            // index into the way
  int careful_until_ = 0;  // up to this index, it goes from node to node
  std::optional<LinkProgress> link_progress_;
  Vec3 mark_{infinity, 0, 0};  // where it was when its headway was last checked
  int ticks_since_mark_ = 0;
  int hold_ups_ = 0;
  Vec3 held_up_at_{infinity, 0, 0};
  Route* log_ = nullptr;
};

}  // namespace levelproof
