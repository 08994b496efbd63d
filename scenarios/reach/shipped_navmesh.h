// Holds the navmesh that a level ships against physics. Each part has a file of its own.
#pragma once

#include "core/disjoint_sets.h"
#include "scenarios/reach/stages.h"
#include "sim/collision/triangle_index.h"

namespace levelproof {

// A baked navmesh follows stairs and rough ground only loosely, and often hovers by a cell or two.
inline double navmesh_height_leeway(const Body& body) { return body.height / 2; }

// The navmesh as pieces, within each of which an agent finds its way.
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
  // In plan, of what lies within `range` and at about the point's height; on the given piece, if there is one.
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
  double area = 0;  // m^2 that it concerns
  std::optional<Cause> cause{};
  std::vector<Vec3> spots{};  // all over it, if it is navmesh on which the body cannot stand
};

// Navmesh on which the body cannot stand, and ways over it that the body cannot walk.
[[nodiscard]] std::vector<NavmeshFault> false_promises_of(const Reach& reach, const NavmeshPieces& navmesh);
// Ground and targets that the body walks to, and that the navmesh leaves out or cuts off. Ground under the `known`
// faults is left to them.
[[nodiscard]] std::vector<NavmeshFault> omissions_of(const Reach& reach, const NavmeshPieces& navmesh,
                                                     const std::vector<NavmeshFault>& known);

// Whether a solid lies between the two points.
[[nodiscard]] bool is_solid_between(const CharacterController& controller, const Vec3& from, const Vec3& to);

void check_shipped_navmesh(Reach& reach);  // navmesh-mismatch

}  // namespace levelproof
