// A nav grid is precomputed for one body: where it fits, how much clearance it has there, and in which room that is. It
// proposes paths and proves nothing; it leaves out jumps, drops and the very tightest gaps. Threads may share it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "agents/character/proxy_body.h"
#include "agents/navigation/lattice_lists.h"
#include "level/room_index.h"
#include "sim/collision/world.h"
#include "sim/navigation/column.h"

namespace levelproof {

// A point where the body stands, or flies at its altitude. Nodes lie on a square lattice, or a little beside it.
struct NavNode {
  Vec3 feet{};
  Heights free{};        // of the feet
  Vec3 away{};           // horizontal direction from the nearest wall or drop
  Vec3 also_away{};      // from the nearest that faces another way, as in a corner
  double clearance = 0;  // m from the body to the first
  double second_clearance = infinity;
  double width = infinity;  // m between that wall and one that faces it
  int room = -1;
  int part = -1;  // nodes with the same number are connected
  int first_edge = 0;
  int edge_count = 0;
};

// The straight line to a neighbouring node. Each edge has a twin that runs back.
struct NavEdge {
  int to;
  float length;  // m
  float low;     // heights of the feet at which a flier gets through
  float high;
};

// What a straight line over the nav grid asks of a flier.
struct StraightRun {
  Heights free{-infinity, infinity};  // of the feet, all along
  double leeway = infinity;           // m for which its present height will do
  bool passes_low_gate = false;       // within the first few metres, it goes under a low ceiling or comes out
};

class NavGrid {
 public:
  // A flier keeps this far from floors and ceilings, where it can.
  static constexpr double flying_margin_m = 0.5;

  struct Seeds {
    std::vector<Vec3> starts;  // feet; the nav grid spreads from each
    std::vector<Vec3> more{};  // the same, but only while the nav grid is small
  };

  struct Scope {
    double min_pitch = 0.5;  // m
    std::size_t max_nodes = 150'000;
    // Called whenever the grid has stopped spreading, with each node that lacks an edge and the direction of that edge.
    // It returns more seeds.
    std::function<std::vector<Vec3>(const NavGrid&, std::span<const std::pair<int, Vec3>>)> beyond_borders{};
  };

  NavGrid(const World& world, const WorldState& state, const Body& body, const RoomIndex& rooms, const Seeds& seeds);
  NavGrid(const World& world, const WorldState& state, const Body& body, const RoomIndex& rooms, const Seeds& seeds,
          const Scope& scope);

  // The parts of this one that hold the starts, as a nav grid for another body. Nothing unless that body fits and walks
  // exactly where this one's does.
  [[nodiscard]] std::optional<NavGrid> parts_for(const Body& body, const std::vector<Vec3>& starts) const;

  [[nodiscard]] const Body& body() const { return body_; }
  [[nodiscard]] double pitch() const { return pitch_; }
  // The nearest lattice point, in whole pitches.
  [[nodiscard]] Vec3 lattice_point(const Vec3& point) const {
    const auto [x, z] = cell_of(point);
    return {1.0 * x, 0, 1.0 * z};
  }
  // False if it stopped spreading because the level is very large.
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  [[nodiscard]] const std::vector<NavNode>& nodes() const { return nodes_; }
  [[nodiscard]] const NavNode& operator[](int node) const { return nodes_[node]; }
  [[nodiscard]] std::span<const NavEdge> edges_of(int node) const {
    return std::span(edges_).subspan(nodes_[node].first_edge, nodes_[node].edge_count);
  }

  // The nearest node within `range` horizontally that is on the same floor as the feet, or -1.
  [[nodiscard]] int node_near(const Vec3& feet, double range) const;
  // All that are within `range` horizontally, at any height.
  [[nodiscard]] std::vector<int> nodes_around(const Vec3& point, double range) const;
  // Like `node_near`, for a body that was at node `last`. It follows the edges, so it never slips through a wall.
  [[nodiscard]] int track(int last, const Vec3& feet) const;
  // A flier cannot keep its altitude here.
  [[nodiscard]] bool is_low(int node) const;
  // Whether a flier has hardly any room above or below, so that it should not be sent there.
  [[nodiscard]] bool is_nook(int node) const;

  // The body's clearance at a point close to the node.
  [[nodiscard]] double clearance_at(int node, const Vec3& point) const {
    const NavNode& here = nodes_[node];
    return std::min(here.clearance + dot(here.away, point - here.feet),
                    here.second_clearance + dot(here.also_away, point - here.feet));
  }
  // Nothing unless the body can go straight from the feet, which are at `from`, to the point, which is at `to`.
  [[nodiscard]] std::optional<StraightRun> straight_run(int from, const Vec3& feet, int to, const Vec3& point) const;
  // Whether it can turn by `angle` on a circle, to the left if that is positive, and then go `run` straight on.
  [[nodiscard]] bool has_room_to_turn(int node, Vec3 feet, double heading, double angle, double run = 0) const;

 private:
  friend class NavGridBuilder;

  struct NearWall {
    double apart;  // m from the middle of the tile to its bounds
    const Triangle* triangle;
  };

  NavGrid(const Body& body, double pitch) : body_(body), pitch_(pitch) {}
  // A node on the other side of a wall is further off than this.
  [[nodiscard]] double own_side() const { return std::min(pitch_, 2 * body_.radius - height_tolerance_m); }

  [[nodiscard]] LatticeLists::Cell cell_of(const Vec3& point) const {
    const auto nearest = [&](double at) { return static_cast<int>(at / pitch_ + std::copysign(0.5, at)); };
    return {nearest(point.x), nearest(point.z)};
  }
  // The heights that count as the node's own.
  [[nodiscard]] Heights heights_of(const NavNode& node) const {
    return body_.moves == Locomotion::Fly ? node.free : Heights{node.feet.y, node.feet.y};
  }
  void add_node(const NavNode& node);
  template <typename Visit>
  void for_each_node_around(const Vec3& point, int cells, double rise, const Visit& visit) const;
  [[nodiscard]] double height_off(int node, double y) const;
  [[nodiscard]] int nearest_by_edges(int node, const Vec3& point, bool minds_height) const;
  [[nodiscard]] const NavEdge* edge_along(int node, const Vec3& feet, const Vec3& direction, const Heights& free) const;
  void measure_walls(const World& world, const WorldState& state);
  void measure_walls_at(int index, std::span<const NearWall> walls, double off_middle);
  [[nodiscard]] bool goes_on_past(int index, const Triangle& triangle, const Contact& contact) const;
  void measure_drops();

  Body body_;
  double pitch_;  // m
  bool is_whole_ = true;
  std::vector<NavNode> nodes_;
  std::vector<NavEdge> edges_;
  LatticeLists nodes_by_cell_;
};

}  // namespace levelproof
