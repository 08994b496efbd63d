#include "formats/quake/bsp_shapes.h"

#include <fmt/core.h>

namespace levelproof {
namespace {

// Twice the size of the largest map.
constexpr double beyond_all_units = 262'144;
// The planes are single-precision, so corners that were drawn as one come out this far apart.
constexpr double same_corner_units = 0.02;
constexpr double on_plane_units = 1e-6;
// The game's own collision may be 16 units off the curve.
constexpr double patch_error_units = 2;

using Winding = std::vector<Vec3>;

Winding whole_plane(const Plane& plane) {
  const Vec3 across = normalized(cross(std::abs(plane.normal.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}, plane.normal));
  const Vec3 a = across * beyond_all_units;
  const Vec3 b = cross(plane.normal, a);
  const Vec3 middle = plane.normal * plane.offset;
  return {middle - a - b, middle + a - b, middle + a + b, middle - a + b};
}

Winding part_behind(const Winding& winding, const Plane& plane) {
  Winding kept;
  for (std::size_t i = 0; i < winding.size(); ++i) {
    const Vec3& next = winding[(i + 1) % winding.size()];
    const double before = dot(plane.normal, winding[i]) - plane.offset;
    const double next_before = dot(plane.normal, next) - plane.offset;
    if (before <= on_plane_units) kept.push_back(winding[i]);
    if (std::min(before, next_before) < -on_plane_units && std::max(before, next_before) > on_plane_units)
      kept.push_back(lerp(winding[i], next, before / (before - next_before)));
  }
  return kept;
}

// Maps are drawn on a grid. Putting the corners back on it makes neighbouring brushes flush again.
std::uint32_t corner_in(Shape& shape, Vec3 point) {
  for (double* value : {&point.x, &point.y, &point.z}) {
    if (std::abs(*value - std::round(*value)) < same_corner_units / 2) *value = std::round(*value);
  }
  const auto is_same = [&](const Vec3& other) { return distance(other, point) < same_corner_units; };
  const auto index = std::ranges::find_if(shape.vertices, is_same) - shape.vertices.begin();
  if (index == std::ssize(shape.vertices)) shape.vertices.push_back(point);
  return static_cast<std::uint32_t>(index);
}

void add_face(Shape& shape, const Winding& winding) {
  std::vector<std::uint32_t> corners;
  for (const Vec3& point : winding) {
    const std::uint32_t corner = corner_in(shape, point);
    if (std::ranges::find(corners, corner) == corners.end()) corners.push_back(corner);
  }
  for (std::size_t i = 2; i < corners.size(); ++i) shape.triangles.push_back({corners[0], corners[i - 1], corners[i]});
}

// Tessellates each row of curves at the same parameters, and returns the result transposed.
std::vector<Winding> flattened_columns(const std::vector<Winding>& rows) {
  std::vector<Winding> columns;
  for (std::size_t first = 0; first + 2 < rows.front().size(); first += 2) {
    double bulge = 0;
    for (const Winding& row : rows)
      bulge = std::max(bulge, length(row[first] - row[first + 1] * 2 + row[first + 2]) / 4);
    const auto steps =
        static_cast<int>(std::clamp<double>(std::ceil(std::sqrt(bulge / patch_error_units)), 1, max_patch_steps));
    for (int step = first == 0 ? 0 : 1; step <= steps; ++step) {
      const double share = 1.0 * step / steps;
      Winding& column = columns.emplace_back();
      for (const Winding& row : rows)
        column.push_back(
            lerp(lerp(row[first], row[first + 1], share), lerp(row[first + 1], row[first + 2], share), share));
    }
  }
  return columns;
}

}  // namespace

// Many planes are bevels for the game's collision sweeps. They only touch an edge, and give no face.
Shape brush_shape(const BspBrush& brush) {
  Shape shape;
  for (auto plane = brush.planes.begin(); plane != brush.planes.end(); ++plane) {
    if (std::find(brush.planes.begin(), plane, *plane) != plane) continue;
    Winding winding = whole_plane(*plane);
    for (const Plane& other : brush.planes) winding = part_behind(winding, other);
    if (std::ranges::any_of(winding, [](const Vec3& point) { return length(point) >= beyond_all_units; })) return {};
    if (winding.size() >= 3) add_face(shape, winding);
  }
  return shape.triangles.size() >= 4 ? shape : Shape{};
}

Shape patch_shape(std::span<const Vec3> controls, std::int64_t columns, std::int64_t rows) {
  if (columns < 3 || rows < 3 || columns % 2 == 0 || rows % 2 == 0 || columns * rows != std::ssize(controls))
    throw InputError(fmt::format("a patch of {} by {} has {} control points", columns, rows, controls.size()));
  std::vector<Winding> grid;
  grid.reserve(rows);
  for (auto row = controls.begin(); row != controls.end(); row += columns) grid.emplace_back(row, row + columns);
  grid = flattened_columns(flattened_columns(grid));

  Shape shape;
  const auto width = static_cast<std::uint32_t>(grid.front().size());
  for (const Winding& row : grid) shape.vertices.insert(shape.vertices.end(), row.begin(), row.end());
  for (std::uint32_t at = 0; at + width < shape.vertices.size(); ++at) {
    if ((at + 1) % width == 0) continue;
    shape.triangles.push_back({at, at + 1, at + width});
    shape.triangles.push_back({at + 1, at + width + 1, at + width});
  }
  return shape;
}

}  // namespace levelproof
