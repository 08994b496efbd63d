#include "generators/shapes.h"

#include "level/mesh/polygon.h"

namespace levelproof {

std::vector<Vec3> regular_polygon(const Vec3& centre, double radius, int sides, double bearing) {
  std::vector<Vec3> corners;
  corners.reserve(sides);
  for (int i = 0; i < sides; ++i) corners.push_back(centre + heading_of(bearing + full_turn * i / sides) * radius);
  return corners;
}

Shape turned_shape(const Vec3& foot, const std::vector<Ring>& rings, int sides, double bearing) {
  std::vector<std::vector<Vec3>> polygons;
  polygons.reserve(rings.size());
  for (const Ring& ring : rings)
    polygons.push_back(regular_polygon(foot + up(ring.height), ring.radius, sides, bearing));
  Shape shape;
  add_solid(shape, polygons);
  return shape;
}

Shape block_shape(const Vec3& foot, const Vec3& size, double bearing, double taper) {
  const auto ring = [&](const Vec3& centre, double scale) {
    const Vec3 along = heading_of(bearing) * (scale * size.x / 2);
    const Vec3 across = left_of(heading_of(bearing)) * (scale * size.z / 2);
    return std::vector{centre + along - across, centre + along + across, centre - along + across,
                       centre - along - across};
  };
  Shape shape;
  add_solid(shape, {ring(foot, 1), ring(foot + up(size.y), taper)});
  return shape;
}

Shape stood_at(Shape model, const Vec3& foot, double bearing, double scale) {
  const Vec3 along = heading_of(bearing);
  for (Vec3& vertex : model.vertices)
    vertex = foot + (along * vertex.x + up(vertex.y) - left_of(along) * vertex.z) * scale;
  return model;
}

}  // namespace levelproof
