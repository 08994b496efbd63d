// Answers spatial queries on a room graph: which room holds a point, the clearance there, and paths between rooms.
// Threads may share an index.
#pragma once

#include <map>
#include <vector>

#include "level/room_graph.h"

namespace levelproof {

struct Clearance {
  double distance = infinity;  // m, horizontal; negative inside a column
  Vec3 nearest{};
  bool is_pillar = false;
};

class RoomIndex {
 public:
  // The graph must outlive the index.
  explicit RoomIndex(const RoomGraph& graph);

  // The room that holds the point, or -1. Where rooms overlap, it is the one whose floor is highest.
  [[nodiscard]] int room_at(const Vec3& point) const;
  // The same for a body that was in room `last`, which is tried first, and then its neighbours.
  [[nodiscard]] int track(int last, const Vec3& point) const;

  // The nearest wall or column of the room, or of a room next to it.
  [[nodiscard]] Clearance clearance(int room, const Vec3& point) const;

  // For each room, the portal where its shortest path to room `goal` leaves it; -1 for the goal, or if there is no
  // path.
  [[nodiscard]] std::vector<int> gates_towards(int goal) const;
  // The waypoints of a short path through the room to the portal's threshold that stays `radius` away from walls and
  // columns. It is empty if there is none.
  [[nodiscard]] std::vector<Vec3> way_to_gate(int room, const Vec3& from, int portal, double radius) const;

 private:
  const RoomGraph& graph_;
  double cell_size_ = 1;  // m
  std::map<std::pair<long, long>, std::vector<int>> rooms_by_cell_;
};

}  // namespace levelproof
