// A room graph describes a level's rooms and the portals between them. Outlines run counter-clockwise when seen from
// above.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "level/geometry.h"

namespace levelproof {

// The points for which dot(normal, point) is `offset`.
struct Plane {
  Vec3 normal{0, 1, 0};  // unit length
  double offset = 0;     // m

  [[nodiscard]] static Plane through(const Vec3& point, const Vec3& normal) { return {normal, dot(normal, point)}; }
  // Negative behind it.
  [[nodiscard]] double distance_to(const Vec3& point) const { return dot(normal, point) - offset; }
  // Where the vertical line through the point meets it.
  [[nodiscard]] double height_at(const Vec3& point) const { return point.y - distance_to(point) / normal.y; }
  friend bool operator==(const Plane&, const Plane&) = default;
};

// A box that is rotated about the vertical axis.
struct OrientedBox {
  Vec3 centre{};
  Vec3 axis{1, 0, 0};  // horizontal, along its longer side
  Vec3 half_size{};    // m: along the axis, upwards, and across
  friend bool operator==(const OrientedBox&, const OrientedBox&) = default;
};

struct Sphere {
  Vec3 centre{};
  double radius = 0;  // m
  friend bool operator==(const Sphere&, const Sphere&) = default;
};

// A straight segment of wall. Openings are not part of any wall.
struct Wall {
  Vec3 from{};  // at its foot
  Vec3 to{};
  Plane plane{};  // faces the room
  friend bool operator==(const Wall&, const Wall&) = default;
};

struct Pillar {
  Vec3 foot{};        // the middle of its base
  double radius = 0;  // m, of a cylinder that holds it
  double height = 0;  // m
  friend bool operator==(const Pillar&, const Pillar&) = default;
};

struct Tread {
  std::vector<Vec3> outline{};
  Plane plane{};
  friend bool operator==(const Tread&, const Tread&) = default;
};

// One straight staircase. All of its planes face up.
struct Stairs {
  std::vector<Tread> steps{};  // from the bottom up
  Plane incline{};             // along the steps' front edges
  Plane lower_base{};
  Plane upper_base{};
  Plane lower_transition{};  // halfway between a base and the incline, through the line where they meet
  Plane upper_transition{};
  friend bool operator==(const Stairs&, const Stairs&) = default;
};

// The floor heights of a room, on a square grid. Columns run along +x and rows along +z.
struct HeightMap {
  Vec3 origin{};         // the corner of the first square
  double cell_size = 0;  // m
  int columns = 0;
  std::vector<std::optional<double>> heights{};  // m above the origin, row by row; empty where there is no floor

  [[nodiscard]] std::optional<double> height_at(const Vec3& point) const;
  friend bool operator==(const HeightMap&, const HeightMap&) = default;
};

// Tunnels and stairs are passages. Bodies move through them like any room, but they are not targets to reach.
enum class RoomKind : std::uint8_t { Chamber, Tunnel, Stairs };

struct Room {
  std::string name{};
  int volume = -1;  // index into Level::volumes; -1 for an inferred room
  RoomKind kind = RoomKind::Chamber;
  std::vector<Vec3> outline{};  // on the floor; it may be concave
  Plane floor{};                // faces up
  Plane ceiling{{0, -1, 0}};    // faces down
  std::vector<Wall> walls{};
  std::vector<Pillar> pillars{};
  std::vector<Stairs> stairs{};
  HeightMap height_map{};
  std::vector<int> portals{};  // indices into RoomGraph::portals
  Box bounds{};
  OrientedBox box{};
  Sphere sphere{};
  friend bool operator==(const Room&, const Room&) = default;
};

// A gate, or any other opening between rooms.
struct Portal {
  std::string name{};
  int volume = -1;              // index into Level::volumes; -1 unless the level has a portal_* volume for it
  std::vector<int> rooms{};     // indices into RoomGraph::rooms of the rooms that it touches
  std::vector<Vec3> polygon{};  // flat and convex
  Plane plane{};                // faces away from its first room
  std::string door{};           // the name of the door that shuts it
  friend bool operator==(const Portal&, const Portal&) = default;
};

struct RoomGraph {
  std::vector<Room> rooms{};
  std::vector<Portal> portals{};
  bool is_inferred = false;  // from the geometry, because the level declares none
  friend bool operator==(const RoomGraph&, const RoomGraph&) = default;
};

}  // namespace levelproof
