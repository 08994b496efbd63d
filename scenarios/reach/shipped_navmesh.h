// Compares the navmesh that a level ships with what the character controller can do. shipped_navmesh_promises.cpp finds
// navmesh that cannot be walked, and shipped_navmesh_omissions.cpp finds ground that the navmesh lacks.
#pragma once

#include "core/disjoint_sets.h"
#include "scenarios/reach/stages.h"
#include "sim/collision/triangle_index.h"

namespace levelproof {

// A baked navmesh follows stairs and rough ground only loosely, and often hovers by a cell or two.
inline double navmesh_height_leeway(const Body& body) { return body.height / 2; }

// The navmesh, split into connected pieces.
class NavmeshPieces {
 public:
  struct Nearest {
    int piece;
    Vec3 point;
  };

  NavmeshPieces(const Shape& navmesh, const Body& body);

  [[nodiscard]] const std::vector<Triangle>& faces() const { return index_.triangles(); }
  // A piece is named by one of its faces.
  [[nodiscard]] int piece_of(int face) const { return pieces_.find(face); }
  // The horizontally nearest point within `range` and at about the point's height; on `piece`, unless that is -1.
  [[nodiscard]] std::optional<Nearest> nearest(const Vec3& point, double range, int piece = -1) const;

 private:
  void join_along(int face, int edge, double step);

  TriangleIndex index_;
  DisjointSets pieces_;
  double leeway_;
};

struct NavmeshFault {
  Vec3 position{};
  std::string message{};
  double area = 0;  // m^2 that is affected
  std::optional<Cause> cause{};
  std::vector<Vec3> spots{};  // samples that cover it, if it is navmesh on which the body cannot stand
};

// Navmesh on which the body cannot stand, and paths over it that the body cannot walk.
[[nodiscard]] std::vector<NavmeshFault> false_promises_of(const Reach& reach, const NavmeshPieces& navmesh);
// Ground and targets that the body walks to, and that the navmesh leaves out or cuts off. Ground under the `known`
// faults is not reported again.
[[nodiscard]] std::vector<NavmeshFault> omissions_of(const Reach& reach, const NavmeshPieces& navmesh,
                                                     const std::vector<NavmeshFault>& known);

[[nodiscard]] bool is_solid_between(const CharacterController& controller, const Vec3& from, const Vec3& to);

void check_shipped_navmesh(Reach& reach);  // navmesh-mismatch

}  // namespace levelproof
