#include "level/mesh/polygon.h"

#include "core/polygon_2d.h"

namespace levelproof {

// Ear clipping. tinyobjloader's triangulation drops triangles of some polygons, and covers the notches of others.
void add_polygon(Shape& shape, std::vector<std::uint32_t> corners) {
  const auto at = [&](std::size_t i) { return shape.vertices[corners[i % corners.size()]]; };
  Vec3 normal;
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) normal += cross(at(i) - at(0), at(i + 1) - at(0));
  const auto turn = [&](const Vec3& a, const Vec3& b, const Vec3& c) { return dot(cross(b - a, c - a), normal); };
  const auto is_ear = [&](std::size_t tip) {
    const Vec3 a = at(tip - 1);
    const Vec3 b = at(tip);
    const Vec3 c = at(tip + 1);
    const double area = turn(a, b, c);
    return area == 0 || (area > 0 && std::ranges::none_of(corners, [&](std::uint32_t corner) {
                           const Vec3& point = shape.vertices[corner];
                           return point != a && point != b && point != c && turn(a, b, point) >= 0 &&
                                  turn(b, c, point) >= 0 && turn(c, a, point) >= 0;
                         }));
  };

  for (std::size_t tip = 1; corners.size() >= 3;) {
    // A self-intersecting polygon may have no ear. The search then ends where it began.
    const std::size_t count = corners.size();
    for (std::size_t tries = 0; count > 3 && tries < count && !is_ear(tip); ++tries) tip = tip % count + 1;
    shape.triangles.push_back({corners[tip - 1], corners[tip % count], corners[(tip + 1) % count]});
    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip % count));
    tip = std::min(tip, count - 1);
  }
}

void add_face(Shape& shape, std::span<const Vec3> corners) {
  std::vector<std::uint32_t> indices;
  for (const Vec3& corner : corners) {
    indices.push_back(static_cast<std::uint32_t>(shape.vertices.size()));
    shape.vertices.push_back(corner);
  }
  add_polygon(shape, std::move(indices));
}

void add_strip(Shape& shape, std::span<const Vec3> first, std::span<const Vec3> second) {
  for (std::size_t i = 0; i + 1 < first.size(); ++i)
    add_face(shape, std::array{first[i], first[i + 1], second[i + 1], second[i]});
}

void add_solid(Shape& shape, const std::vector<std::vector<Vec3>>& rings) {
  const auto closed = [](std::vector<Vec3> ring) {
    ring.push_back(ring.front());
    return ring;
  };
  add_face(shape, std::vector(rings.front().rbegin(), rings.front().rend()));
  for (std::size_t i = 1; i < rings.size(); ++i) add_strip(shape, closed(rings[i - 1]), closed(rings[i]));
  add_face(shape, rings.back());
}

void flip_winding(Shape& shape) {
  for (auto& corners : shape.triangles) std::swap(corners[1], corners[2]);
}

Vec3 area_vector_of(std::span<const Vec3> polygon) {
  Vec3 sum;
  for (std::size_t i = 2; i < polygon.size(); ++i) sum += cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]);
  return sum / 2;
}

std::vector<Vec3> part_behind(std::span<const Vec3> polygon, const Plane& plane) {
  std::vector<Vec3> part;
  part_behind(polygon, plane, part);
  return part;
}

void part_behind(std::span<const Vec3> polygon, const Plane& plane, std::vector<Vec3>& part) {
  part.clear();
  for_each_side(polygon, [&](const Vec3& from, const Vec3& to) {
    const double before = plane.distance_to(from);
    const double after = plane.distance_to(to);
    if (before <= 0) part.push_back(from);
    if (before * after < 0) part.push_back(lerp(from, to, before / (before - after)));
  });
}

Vec3 centroid_of(const Shape& shape) {
  Vec3 sum;
  for (const auto& [a, b, c] : shape.triangles) {
    const std::array corners{shape.vertices[a], shape.vertices[b], shape.vertices[c]};
    sum += mean_of(corners) * length(area_vector_of(corners));
  }
  return sum / area_of(shape);
}

Vec3 mean_of(std::span<const Vec3> points) {
  Vec3 sum;
  for (const Vec3& point : points) sum += point;
  return sum / static_cast<double>(points.size());
}

}  // namespace levelproof
