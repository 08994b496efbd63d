// Finds leaks: lines of sight between rooms that pass through no portal, so that a portal renderer misses them.
#pragma once

#include "sim/visibility/portal_graph.h"

namespace levelproof {

// Positions that the camera gets to, by room.
class Viewpoints {
 public:
  Viewpoints(const PortalGraph& graph, const std::vector<Vec3>& eyes);

  [[nodiscard]] const std::vector<Vec3>& in(int room) const { return by_room_[room]; }
  // Whether one of the room's nearest viewpoints sees the point. With `side`, only those behind that plane count.
  [[nodiscard]] bool see(int room, const Vec3& point, const std::optional<Plane>& side = {}) const;

 private:
  const DrawnScene& scene_;
  std::vector<std::vector<Vec3>> by_room_;
};

struct Leak {
  Vec3 position;  // where the line leaves the rooms that the renderer knows it to be in
  Vec3 direction;
  int from;  // room
  int to;    // room, or outdoors
  int mesh;  // that is seen
};

// An opening has a rim, so rays are cast just past every edge near the border of a room, and all round from each
// viewpoint. A ray counts only if a whole bundle, 1 cm wide, goes through.
[[nodiscard]] std::vector<Leak> find_leaks(const PortalGraph& graph, const Viewpoints& viewpoints, int threads,
                                           const StopFlag& stop_flag);

}  // namespace levelproof
