#include "generators/recipes/height_field.h"

#include "core/polygon_2d.h"

namespace levelproof::stages {
namespace {

constexpr double facets_across_a_bucket = 4;

}  // namespace

HeightField::HeightField(std::vector<Vec3> points, std::vector<Facet> triangles, double pitch)
    : vertices(std::move(points)), facets(std::move(triangles)), pitch_(pitch * facets_across_a_bucket) {
  for (const Vec3& vertex : vertices) {
    columns_ = std::max(columns_, static_cast<int>(std::ceil(vertex.x / pitch_)));
    rows_ = std::max(rows_, static_cast<int>(std::ceil(vertex.z / pitch_)));
  }
  buckets_.resize(static_cast<std::size_t>(columns_) * rows_);
  for (int facet = 0; facet < std::ssize(facets); ++facet) {
    Box bounds;
    for (const int corner : facets[facet].corners) bounds.add(vertices[corner]);
    for (int row = bucket_along(bounds.min.z, rows_); row <= bucket_along(bounds.max.z, rows_); ++row) {
      for (int at = bucket_along(bounds.min.x, columns_); at <= bucket_along(bounds.max.x, columns_); ++at)
        buckets_[row * columns_ + at].push_back(facet);
    }
  }
}

int HeightField::bucket_along(double position, int count) const {
  return std::clamp(static_cast<int>(position / pitch_), 0, count - 1);
}

std::array<double, 3> HeightField::weights_of(const Facet& facet, const Vec3& point) const {
  const Vec3& a = vertices[facet.corners[0]];
  const Vec3& b = vertices[facet.corners[1]];
  const Vec3& c = vertices[facet.corners[2]];
  const double whole = turn_of(a, b, c);
  return {turn_of(point, b, c) / whole, turn_of(a, point, c) / whole, turn_of(a, b, point) / whole};
}

const Facet& HeightField::facet_at(const Vec3& point) const {
  std::pair<double, int> deepest{-infinity, 0};
  for (const int facet : buckets_[bucket_along(point.z, rows_) * columns_ + bucket_along(point.x, columns_)]) {
    const double depth = std::ranges::min(weights_of(facets[facet], point));
    if (depth > deepest.first) deepest = {depth, facet};
  }
  return facets[deepest.second];
}

double HeightField::height_at(const Vec3& point) const {
  const Facet& facet = facet_at(point);
  const std::array<double, 3> weights = weights_of(facet, point);
  double height = 0;
  for (int i = 0; i < 3; ++i) height += weights.at(i) * vertices[facet.corners.at(i)].y;
  return height;
}

Vec3 HeightField::middle_of(const Facet& facet) const {
  return (vertices[facet.corners[0]] + vertices[facet.corners[1]] + vertices[facet.corners[2]]) / 3;
}

double HeightField::slope_of(const Facet& facet) const {
  const Vec3& first = vertices[facet.corners[0]];
  const Vec3 normal = cross(vertices[facet.corners[1]] - first, vertices[facet.corners[2]] - first);
  return degrees(std::atan2(length(horizontal(normal)), normal.y));
}

std::vector<std::vector<int>> HeightField::links() const {
  std::vector<std::vector<int>> all(vertices.size());
  for (const Facet& facet : facets) {
    for (const int from : facet.corners) {
      for (const int to : facet.corners) {
        if (from != to && std::ranges::find(all[from], to) == all[from].end()) all[from].push_back(to);
      }
    }
  }
  return all;
}

}  // namespace levelproof::stages
