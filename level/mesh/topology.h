// Analyses mesh topology: welds vertices, and finds shared edges, closed shells, connected parts and convex regions.
#pragma once

#include <vector>

#include "level/level.h"

namespace levelproof {

void append(Shape& whole, const Shape& part);

// The shape with equal vertices merged, and without triangles that use a vertex twice.
[[nodiscard]] Shape welded(const Shape& shape);

// One side of a triangle of a welded shape: it runs from corner `side` to the next corner.
struct HalfEdge {
  std::uint32_t low_vertex;
  std::uint32_t high_vertex;
  int triangle;
  int side;
  bool ascending;  // it runs from the low vertex to the high one
};

[[nodiscard]] std::vector<HalfEdge> sorted_half_edges(const Shape& welded_shape);

// Calls `visit(first, last)` for each run of half-edges that lie on the same edge.
template <typename Visit>
void for_each_edge(const Shape& welded_shape, const Visit& visit) {
  const std::vector<HalfEdge> halves = sorted_half_edges(welded_shape);
  for (auto first = halves.begin(); first != halves.end();) {
    const auto last = std::find_if(first, halves.end(), [&](const HalfEdge& half) {
      return half.low_vertex != first->low_vertex || half.high_vertex != first->high_vertex;
    });
    visit(first, last);
    first = last;
  }
}

// The closed, consistently wound pieces of a welded shape.
struct Shells {
  std::vector<int> of_triangle;  // -1 where the triangle's piece is open
  std::vector<double> volumes;   // m^3, negative where the shell faces inwards
};
[[nodiscard]] Shells find_shells(const Shape& welded_shape);

// Whether the shape is watertight, has a volume and is convex, whichever way its faces are wound.
[[nodiscard]] bool is_closed_and_convex(const Shape& shape);

// The inside of a closed, convex shape.
class ConvexRegion {
 public:
  explicit ConvexRegion(const Shape& shape);

  // With a margin, every face is first moved outwards by that much.
  [[nodiscard]] bool contains(const Vec3& point, double margin = 0) const;
  // The part of the vertical line through `point` that is inside; low > high if there is none.
  [[nodiscard]] std::pair<double, double> heights_at(const Vec3& point, double sideways_margin) const;
  [[nodiscard]] const Box& bounds() const { return bounds_; }

 private:
  std::vector<Plane> planes_;  // facing outwards
  Box bounds_;
};

// The welded pieces of a shape that share no vertex with each other.
[[nodiscard]] std::vector<Shape> connected_parts_of(const Shape& object);

}  // namespace levelproof
