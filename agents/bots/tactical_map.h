// The tactical map is what bots know of the ground that the player can reach from its spawns: a nav grid, its off-mesh
// links, and the cover at each node. Threads may share it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "agents/navigation/off_mesh_links.h"
#include "core/point_grid.h"
#include "sim/visibility/sightlines.h"

namespace levelproof {

// Both heights are measured from the feet.
struct EyeHeights {
  double standing;  // m
  double crouching;

  [[nodiscard]] static EyeHeights of(const Profile& profile);
};

// An off-mesh link, or a nav edge that does not fit in its node's ring of neighbours.
struct ExtraEdge {
  int from;
  int to;
  float cost;  // m
  int link;    // -1 for a plain edge
};

class TacticalMap {
 public:
  // A node's neighbours in order around it, from +x; -1 where it has none. The even ones lie along the axes.
  static constexpr int ring_size = 8;
  using Ring = std::array<int, ring_size>;

  // The controller and the sightlines must outlive it.
  TacticalMap(const Level& level, const CharacterController& controller, const Sightlines& lines,
              const EyeHeights& eyes, const std::vector<Vec3>& starts, int threads);

  [[nodiscard]] const CharacterController& controller() const { return controller_; }
  [[nodiscard]] const Sightlines& lines() const { return lines_; }
  [[nodiscard]] const EyeHeights& eyes() const { return eyes_; }
  [[nodiscard]] const NavGrid& nav_grid() const { return nav_grid_; }
  [[nodiscard]] int size() const { return static_cast<int>(feet_.size()); }
  // The area of one node, in m^2.
  [[nodiscard]] double node_area() const { return square(nav_grid_.pitch()); }
  [[nodiscard]] const Vec3& feet(int node) const { return feet_[node]; }
  [[nodiscard]] const Ring& ring(int node) const { return rings_[node]; }
  [[nodiscard]] const OffMeshLink& link(int index) const { return links_[index]; }
  [[nodiscard]] std::span<const ExtraEdge> extra_edges_from(int node) const;
  [[nodiscard]] std::span<const ExtraEdge> extra_edges_to(int node) const;
  // Whether the node has all eight neighbours, at its own height.
  [[nodiscard]] bool is_level(int node) const { return is_level_[node]; }

  // Cover for a crouching body. An obstacle with no ground behind it, such as the level's outer wall, does not count.
  [[nodiscard]] CoverBits cover(int node) const { return cover_[node]; }
  // Appends the nodes with cover that are within the horizontal range.
  void find_cover_nodes(const Vec3& point, double range, std::vector<int>& found) const;

  // The nodes from which the body is within a pitch of touching the marker, on its feet or in a jump.
  [[nodiscard]] std::vector<int> nodes_touching(const Marker& marker) const { return touching(nav_grid_, marker); }

 private:
  [[nodiscard]] NavGrid nav_grid_of(const Level& level, const CharacterController& rider,
                                    const std::vector<Vec3>& starts, int threads);
  [[nodiscard]] std::vector<int> touching(const NavGrid& nav_grid, const Marker& marker) const;
  void find_rings();
  void connect_links();
  void find_cover(int threads);

  CharacterController controller_;
  const Sightlines& lines_;
  EyeHeights eyes_;
  std::vector<OffMeshLink> links_;
  NavGrid nav_grid_;
  std::vector<Vec3> feet_;  // a compact copy of the nav grid's, so that searches stay in the cache
  std::vector<Ring> rings_;
  std::vector<bool> is_level_;
  std::vector<ExtraEdge> by_start_;
  std::vector<ExtraEdge> by_end_;
  std::vector<bool> has_extra_edge_;
  std::vector<CoverBits> cover_;
  PointGrid<int> shelters_;
};

}  // namespace levelproof
