// Arranges a level's declared rooms as a portal renderer does: cells that hold meshes, joined by gates (the portals).
// Threads may share it.
#pragma once

#include <unordered_map>

#include "sim/visibility/drawn_scene.h"

namespace levelproof {

class PortalGraph {
 public:
  struct Gate {
    std::vector<int> cells;  // the rooms that it joins; one with a single room leads outdoors
    Plane plane;
    std::vector<Vec3> polygon;
    std::vector<Vec3> corners;  // of its volume, if it has one
    double half_depth = 0;      // m
    bool is_shut = false;
  };

  // `doors` says which gates are shut. The level must declare rooms.
  PortalGraph(const DrawnScene& scene, const WorldState& doors, int threads = 1);

  [[nodiscard]] const DrawnScene& scene() const { return scene_; }
  [[nodiscard]] const RoomGraph& rooms() const { return rooms_; }
  // Cells are numbered like the rooms, and this one comes after them.
  [[nodiscard]] int outdoors() const { return static_cast<int>(rooms_.rooms.size()); }
  // Numbered like the portals.
  [[nodiscard]] const std::vector<Gate>& gates() const { return gates_; }
  [[nodiscard]] const std::vector<int>& gates_of(int cell) const { return gates_of_[cell]; }
  [[nodiscard]] const std::vector<int>& meshes_in(int cell) const { return meshes_in_[cell]; }
  [[nodiscard]] const std::vector<int>& cells_of(int mesh) const { return cells_of_[mesh]; }
  // Meshes that lie in no room. Only the frustum culls them.
  [[nodiscard]] const std::vector<int>& roomless_meshes() const { return roomless_meshes_; }

  // Sets `cells` to the rooms that hold the point, or else those within a wall's thickness, or else outdoors, sorted. A
  // point in a gate is in the rooms on both sides.
  void cells_at(const Vec3& point, std::vector<int>& cells) const;
  // 0 inside the room.
  [[nodiscard]] double distance_to(int room, const Vec3& point) const;
  [[nodiscard]] bool holds(int room, const Vec3& point) const { return distance_to(room, point) <= 0; }
  // Whether `cells_at` is sure to list the room. It is much quicker.
  [[nodiscard]] bool is_in(int room, const Vec3& point) const;
  [[nodiscard]] bool is_in_gate(int gate, const Vec3& point) const;
  // The cells that a portal renderer would find on a line of sight.
  [[nodiscard]] std::vector<int> cells_along(const Vec3& eye, const Vec3& end) const;

 private:
  [[nodiscard]] bool passes(const Gate& gate, const Vec3& from, const Vec3& to) const;
  void add_gate(const Portal& portal, const WorldState& doors);
  [[nodiscard]] bool lies_only_in(const Box& box, const std::vector<int>& cells) const;
  [[nodiscard]] std::vector<int> cells_of_mesh(const Mesh& mesh) const;
  [[nodiscard]] int tile_of(double coordinate) const { return static_cast<int>(std::floor(coordinate / tile_size_)); }

  const DrawnScene& scene_;
  const RoomGraph& rooms_;
  double tile_size_;  // m
  std::unordered_map<std::uint64_t, std::vector<int>> rooms_by_tile_;
  std::vector<Gate> gates_;
  std::vector<std::vector<Plane>> rims_;  // by gate: through its edges and square to it, facing outwards
  std::vector<Box> gate_bounds_;          // of all that `is_in_gate`
  std::vector<std::vector<int>> gates_of_;
  std::vector<std::vector<int>> meshes_in_;
  std::vector<std::vector<int>> cells_of_;
  std::vector<int> roomless_meshes_;
};

// Inferred rooms are too rough to cull by, even once they are stored.
[[nodiscard]] inline bool declares_rooms(const Level& level) {
  return level.room_graph && !level.room_graph->is_inferred && !level.room_graph->rooms.empty();
}
[[nodiscard]] inline bool has_portals(const Level& level) {
  return declares_rooms(level) && !level.room_graph->portals.empty();
}

}  // namespace levelproof
