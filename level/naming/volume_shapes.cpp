#include "level/naming/volume_shapes.h"

#include "level/mesh/convex_hull.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"

namespace levelproof {
namespace {

// A sheet is thickened by this on each side, so that one that lies on a floor is touched.
constexpr double sheet_margin_m = 0.01;
constexpr double deepest_water_sheet_m = 0.3;  // waves included
constexpr double unit_scale_tolerance = 0.01;

Vec3 normal_of(const Shape& shape, const std::array<std::uint32_t, 3>& corners) {
  const Vec3& first = shape.vertices[corners[0]];
  return normalized(cross(shape.vertices[corners[1]] - first, shape.vertices[corners[2]] - first));
}

// A copy of each triangle on both sides of it.
Shape thickened(const Shape& sheet) {
  Shape both;
  for (const auto& corners : sheet.triangles) {
    for (const double side : {-sheet_margin_m, sheet_margin_m}) {
      const auto first = static_cast<std::uint32_t>(both.vertices.size());
      for (const std::uint32_t corner : corners)
        both.vertices.push_back(sheet.vertices[corner] + normal_of(sheet, corners) * side);
      both.triangles.push_back({first, first + 1, first + 2});
    }
  }
  return both;
}

// Moves each vertex of a closed shell inwards, along its normal or, if `side` is -1, against it.
Shape shrunk_shell(Shape shell, double side) {
  std::vector<Vec3> normals(shell.vertices.size());
  for (const auto& corners : shell.triangles) {
    for (const std::uint32_t corner : corners) normals[corner] += normal_of(shell, corners);
  }
  for (std::size_t i = 0; i < normals.size(); ++i) {
    const Vec3 way = normalized(normals[i]) * side;
    shell.vertices[i] += {way.x * hazard_inset_m.x, way.y * hazard_inset_m.y, way.z * hazard_inset_m.z};
  }
  return shell;
}

}  // namespace

std::vector<Shape> kill_shapes_of(const Shape& mesh) {
  if (is_closed_and_convex(mesh)) return {mesh};
  std::vector<Shape> shapes;
  Shape surfaces;
  for (Shape& piece : connected_parts_of(mesh)) {
    if (is_closed_and_convex(piece)) {
      shapes.push_back(std::move(piece));
      continue;
    }
    const Shells shells = find_shells(piece);
    const bool has_inside =
        shells.volumes.size() == 1 && std::abs(shells.volumes[0]) > area_of(piece) * hazard_inset_m.y;
    append(surfaces, has_inside ? shrunk_shell(piece, std::copysign(1.0, -shells.volumes[0])) : thickened(piece));
  }
  if (area_of(surfaces) > 0) shapes.push_back(std::move(surfaces));
  return shapes;
}

std::vector<Shape> hurt_shapes_of(const std::vector<Shape>& meshes) {
  std::vector<Shape> pieces;
  for (const Shape& mesh : meshes) std::ranges::move(kill_shapes_of(mesh), std::back_inserter(pieces));
  std::vector<Shape> shapes(1);
  for (Shape& shape : pieces) {
    if (is_closed_and_convex(shape)) {
      if (faces_inwards(shape)) flip_winding(shape);
      append(shapes.front(), shape);
    } else {
      shapes.push_back(std::move(shape));
    }
  }
  if (shapes.front().triangles.empty()) shapes.erase(shapes.begin());
  return shapes;
}

Shape enclosing_shape_of(const Shape& mesh) {
  if (is_closed_and_convex(mesh)) return mesh;
  Shape hull = convex_hull_of(welded(mesh).vertices);
  return is_closed_and_convex(hull) ? hull : convex_hull_of(thickened(hull).vertices);
}

std::vector<Shape> convex_shapes_of(const Shape& mesh, VolumeKind kind, double bottom) {
  if (is_closed_and_convex(mesh)) return {mesh};
  std::vector<Shape> shapes;
  // The rungs and rails of a ladder are often apart.
  for (Shape& piece : kind == VolumeKind::Ladder ? std::vector{mesh} : connected_parts_of(mesh)) {
    if (kind == VolumeKind::Water && bounds_of(piece).size().y < deepest_water_sheet_m) {
      std::vector<Vec3> corners = piece.vertices;
      for (const Vec3& corner : piece.vertices) corners.push_back({corner.x, bottom, corner.z});
      piece = convex_hull_of(corners);
    }
    if (Shape hull = enclosing_shape_of(piece); !hull.triangles.empty()) shapes.push_back(std::move(hull));
  }
  return shapes;
}

Shape scaled_box_of(const SceneNode& node, double extent) {
  const auto is_unit = [](const Vec3& axis) { return std::abs(length(axis) - 1) < unit_scale_tolerance; };
  const auto& [x, y, z] = node.axes;
  if (!node.origin || std::ranges::all_of(node.axes, is_unit)) return {};
  Shape box = box_shape(Box{{}, {}}.grown(extent));
  for (Vec3& corner : box.vertices) corner = *node.origin + x * corner.x + y * corner.y + z * corner.z;
  return enclosing_shape_of(box);
}

bool faces_inwards(const Shape& mesh) {
  const std::vector<double> volumes = find_shells(welded(mesh)).volumes;
  return volumes.size() == 1 && volumes[0] < 0;
}

}  // namespace levelproof
