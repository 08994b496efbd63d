// Stores the ground as a height field over triangles, so that the same stages can raise square and polygonal cells.
#pragma once

#include <vector>

#include "generators/recipes/materials.h"
#include "level/geometry.h"

namespace levelproof::stages {

struct Facet {
  std::array<int, 3> corners;  // counter-clockwise from above
  int cell;
  MaterialKind finish = MaterialKind::Grass;
};

class HeightField {
 public:
  // The points have x and z of 0 or more. `pitch` is about the size of a facet, or less.
  HeightField(std::vector<Vec3> points, std::vector<Facet> triangles, double pitch);

  // Only the heights of the vertices may change.
  std::vector<Vec3> vertices;
  std::vector<Facet> facets;

  // For a point beyond the border, this is the nearest facet.
  [[nodiscard]] const Facet& facet_at(const Vec3& point) const;
  [[nodiscard]] double height_at(const Vec3& point) const;
  [[nodiscard]] Vec3 middle_of(const Facet& facet) const;
  // In degrees.
  [[nodiscard]] double slope_of(const Facet& facet) const;
  // For each vertex, those that an edge joins it to.
  [[nodiscard]] std::vector<std::vector<int>> links() const;

 private:
  [[nodiscard]] std::array<double, 3> weights_of(const Facet& facet, const Vec3& point) const;
  [[nodiscard]] int bucket_along(double position, int count) const;

  double pitch_;
  int columns_ = 1;
  int rows_ = 1;
  std::vector<std::vector<int>> buckets_;
};

}  // namespace levelproof::stages
