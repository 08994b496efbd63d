// Steers a character controller along paths over a tactical map, including its off-mesh links. Bots move with it.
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

  // It follows `path` if one is given, and the shortest path once it has left that. The field must outlive it.
  void head_for(const DistanceField& towards, NavPath path = {});
  void advance(int ticks);
  // Leaves its path for a point that it can walk straight to. Returns true once it is there.
  bool step_to(const Vec3& point, int ticks);

  [[nodiscard]] const BodyState& state() const { return state_; }
  [[nodiscard]] int node() const { return node_; }
  // Also true if there is no path.
  [[nodiscard]] bool has_arrived() const { return !path_.empty() && aim_ == std::ssize(path_); }
  // While this is true, it must not be redirected.
  [[nodiscard]] bool is_on_link() const { return link_progress_.has_value(); }
  // Whether it has been blocked repeatedly at one position.
  [[nodiscard]] bool is_stuck() const;

  // The route from the spawn pose to the field's source, if the body gets there.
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
  int aim_ = 0;            // index into the path
  int careful_until_ = 0;  // up to this index, it goes from node to node
  std::optional<LinkProgress> link_progress_;
  Vec3 mark_{infinity, 0, 0};  // where it was when its headway was last checked
  int ticks_since_mark_ = 0;
  int hold_ups_ = 0;
  Vec3 held_up_at_{infinity, 0, 0};
  Route* log_ = nullptr;
};

}  // namespace levelproof
