#include "generators/city/model.h"

#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"

namespace levelproof::city {

Vec3 Placement::of(Vec3 point) const {
  for (int turn = 0; turn < quarter_turns; ++turn) point = {point.z, point.y, -point.x};
  return origin + point;
}

Plot Placement::of(const Plot& plot) const {
  const Vec3 a = of(Vec3{plot.west, 0, plot.north});
  const Vec3 b = of(Vec3{plot.east, 0, plot.south});
  return {std::min(a.x, b.x), std::min(a.z, b.z), std::max(a.x, b.x), std::max(a.z, b.z)};
}

void Model::add_box(MaterialKind material, const Plot& plot, double bottom, double top) {
  add_block(material, material, plot, bottom, top);
}

void Model::add_block(MaterialKind sides, MaterialKind lid, const Plot& plot, double bottom, double top) {
  add_roof(lid, sides, plot, plot, bottom, top);
}

void Model::add_roof(MaterialKind slopes, MaterialKind gables, const Plot& eaves, const Plot& ridge, double bottom,
                     double top) {
  const auto add = [&](std::vector<Vec3> corners) {
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());
    if (corners.front() == corners.back()) corners.pop_back();
    if (corners.size() >= 3) add_face(parts[area_vector_of(corners).y > 0 ? slopes : gables], corners);
  };
  const std::vector<Vec3> below = eaves.ring(bottom);
  const std::vector<Vec3> above = ridge.ring(top);
  add({below.rbegin(), below.rend()});
  for (std::size_t side = 0; side < below.size(); ++side) {
    const std::size_t next = (side + 1) % below.size();
    add({below[side], below[next], above[next], above[side]});
  }
  add(above);
}

void Model::add_shape(MaterialKind material, const Shape& shape) { append(parts[material], shape); }

Box Model::bounds() const {
  Box box;
  for (const auto& part : parts) box.add(bounds_of(part.second));
  return box;
}

Model Model::placed(const Placement& placement) const {
  Model model = *this;
  for (auto& part : model.parts) {
    for (Vec3& vertex : part.second.vertices) vertex = placement.of(vertex);
  }
  for (Plot& plot : model.claims) plot = placement.of(plot);
  for (Plot& plot : model.walls) plot = placement.of(plot);
  for (Vec3& nook : model.nooks) nook = placement.of(nook);
  return model;
}

}  // namespace levelproof::city
