// A height field over triangles, so that squares and polygons are raised by the same stages.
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
  // They lie at x and z of 0 and more. `pitch` is about the size of a facet or less.
  HeightField(std::vector<Vec3> points, std::vector<Facet> triangles, double pitch);

  // Only their heights may change.
  std::vector<Vec3> vertices;
  std::vector<Facet> facets;

  // The nearest, for a point beyond the border.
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
