#include "generators/shapes.h"

#include "level/mesh/polygon.h"

namespace levelproof {

Box box_around(std::span<const Vec3> points) {
  Box bounds;
  for (const Vec3& point : points) bounds.add(point);
  return bounds;
}

std::vector<Vec3> rectangle_at(const Vec3& centre, double length, double width, double bearing) {
  const Vec3 along = heading_of(bearing) * (length / 2);
  const Vec3 across = left_of(heading_of(bearing)) * (width / 2);
  return {centre + along - across, centre + along + across, centre - along + across, centre - along - across};
}

std::vector<Vec3> regular_polygon(const Vec3& centre, double radius, int sides, double bearing) {
  std::vector<Vec3> corners;
  corners.reserve(sides);
  for (int i = 0; i < sides; ++i) corners.push_back(centre + heading_of(bearing + full_turn * i / sides) * radius);
  return corners;
}

Shape lathe_shape(const Vec3& foot, const std::vector<Ring>& rings, int sides, double bearing) {
  std::vector<std::vector<Vec3>> polygons;
  polygons.reserve(rings.size());
  for (const Ring& ring : rings)
    polygons.push_back(regular_polygon(foot + up(ring.height), ring.radius, sides, bearing));
  Shape shape;
  add_solid(shape, polygons);
  return shape;
}

Shape block_shape(const Vec3& foot, const Vec3& size, double bearing, double taper) {
  Shape shape;
  add_solid(shape, {rectangle_at(foot, size.x, size.z, bearing),
                    rectangle_at(foot + up(size.y), taper * size.x, taper * size.z, bearing)});
  return shape;
}

Shape placed_shape(Shape model, const Vec3& foot, double bearing, double scale) {
  const Vec3 along = heading_of(bearing);
  for (Vec3& vertex : model.vertices)
    vertex = foot + (along * vertex.x + up(vertex.y) - left_of(along) * vertex.z) * scale;
  return model;
}

}  // namespace levelproof
