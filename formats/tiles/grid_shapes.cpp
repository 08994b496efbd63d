#include "formats/tiles/grid_shapes.h"

#include <fmt/core.h>

#include "core/polygon_2d.h"
#include "level/mesh/polygon.h"
#include "level/profile/grid_limits.h"

namespace levelproof {
namespace {

Vec3 point_at(int column, int row) { return {static_cast<double>(column), 0, static_cast<double>(row)}; }

// The corners of all rectangles that lie on this one's perimeter, counter-clockwise from its first cell. Skipping one
// would leave a T-junction, and the solid would not count as closed.
std::vector<Vec3> rim_of(const CellRect& cells, const CellMask& corners) {
  std::vector<Vec3> rim;
  const auto visit = [&](int column, int row) {
    if (corners.has(column, row)) rim.push_back(point_at(column, row));
  };
  for (int row = cells.row; row < cells.end_row(); ++row) visit(cells.column, row);
  for (int column = cells.column; column < cells.end_column(); ++column) visit(column, cells.end_row());
  for (int row = cells.end_row(); row > cells.row; --row) visit(cells.end_column(), row);
  for (int column = cells.end_column(); column > cells.column; --column) visit(column, cells.row);
  return rim;
}

// Zips the two halves of the perimeter together, from its first corner to the opposite one. No triangle is degenerate.
void add_top_and_bottom(Shape& shape, const std::vector<Vec3>& rim, double low, double high) {
  const auto first = static_cast<std::uint32_t>(shape.vertices.size());
  for (const Vec3& point : rim) shape.vertices.insert(shape.vertices.end(), {point + up(high), point + up(low)});
  const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    shape.triangles.push_back({first + 2 * a, first + 2 * b, first + 2 * c});
    shape.triangles.push_back({first + 2 * a + 1, first + 2 * c + 1, first + 2 * b + 1});
  };
  const auto progress = [&](std::uint32_t at) { return rim[at].x + rim[at].z; };
  std::uint32_t left = 1;
  auto right = static_cast<std::uint32_t>(rim.size() - 1);
  add(0, left, right);
  while (left + 1 < right) {
    if (progress(left + 1) <= progress(right - 1)) {
      add(left, left + 1, right);
      ++left;
    } else {
      add(left, right - 1, right);
      --right;
    }
  }
}

}  // namespace

CellRect cells_under(const Box& box) {
  if (box.empty()) return {};
  for (const double value : {box.min.x, box.min.z, box.max.x, box.max.z}) {
    if (!(std::abs(value) <= max_cell_coordinate))
      throw InputError(fmt::format("something lies more than {:.0f} cells from the origin", max_cell_coordinate));
  }
  const auto column = static_cast<int>(std::floor(box.min.x));
  const auto row = static_cast<int>(std::floor(box.min.z));
  return {column, row, static_cast<int>(std::ceil(box.max.x)) - column, static_cast<int>(std::ceil(box.max.z)) - row};
}

Box box_over(const CellRect& cells, double low, double high) {
  return {point_at(cells.column, cells.row) + up(low), point_at(cells.end_column(), cells.end_row()) + up(high)};
}

std::vector<Vec3> footprint_corners(const Box& box) {
  return {{box.min.x, 0, box.min.z}, {box.min.x, 0, box.max.z}, {box.max.x, 0, box.max.z}, {box.max.x, 0, box.min.z}};
}

CellMask::CellMask(const CellRect& area) : area_(area) {
  require_within(cell_limit, static_cast<double>(area.columns) * area.rows);
  cells_.resize(static_cast<std::size_t>(area.columns) * area.rows);
}

void CellMask::fill(const CellRect& cells, bool is_in) {
  const int column = std::max(cells.column, area_.column);
  const int columns = std::min(cells.end_column(), area_.end_column()) - column;
  for (int row = std::max(cells.row, area_.row); columns > 0 && row < std::min(cells.end_row(), area_.end_row()); ++row)
    std::fill_n(&cells_[index(column, row)], columns, is_in ? 1 : 0);
}

std::vector<CellRect> rectangles_of(CellMask mask) {
  const CellRect area = mask.area();
  const auto run_from = [&](int column, int row, int most) {
    int run = 0;
    while (run < most && mask.has(column + run, row)) ++run;
    return run;
  };
  std::vector<CellRect> rectangles;
  for (int row = area.row; row < area.end_row(); ++row) {
    for (int column = area.column; column < area.end_column(); ++column) {
      if (!mask.has(column, row)) continue;
      CellRect cells{column, row, run_from(column, row, area.columns), 1};
      while (run_from(column, cells.end_row(), cells.columns) == cells.columns) ++cells.rows;
      mask.fill(cells, false);
      rectangles.push_back(cells);
    }
  }
  return rectangles;
}

double estimate_extruded_triangles(const CellMask& mask) {
  // Two for a side, and about one each above and below.
  constexpr double triangles_per_outline_corner = 4;
  const CellRect& area = mask.area();
  std::int64_t corners = 0;
  for (int row = area.row; row <= area.end_row(); ++row) {
    int before = 0;
    for (int column = area.column; column <= area.end_column(); ++column) {
      const int edge = static_cast<int>(mask.has(column, row)) - static_cast<int>(mask.has(column, row - 1));
      corners += std::abs(edge - before);
      before = edge;
    }
  }
  return triangles_per_outline_corner * static_cast<double>(corners);
}

Shape extrude_cells(const CellMask& mask, double low, double high) {
  require_within(triangle_limit, estimate_extruded_triangles(mask));
  const std::vector<CellRect> rectangles = rectangles_of(mask);
  const CellRect& area = mask.area();
  CellMask corners({area.column, area.row, area.columns + 1, area.rows + 1});
  for (const CellRect& cells : rectangles) {
    for (const int column : {cells.column, cells.end_column()}) {
      for (const int row : {cells.row, cells.end_row()}) corners.set(column, row);
    }
  }
  Shape shape;
  for (const CellRect& cells : rectangles) {
    const std::vector<Vec3> rim = rim_of(cells, corners);
    add_top_and_bottom(shape, rim, low, high);
    for_each_side(rim, [&](const Vec3& from, const Vec3& to) {
      const Vec3 along = normalized(to - from);
      const Vec3 outside = from + (along - left_of(along)) / 2;
      if (!mask.has(static_cast<int>(std::floor(outside.x)), static_cast<int>(std::floor(outside.z))))
        add_upright_face(shape, from, to, low, high);
    });
  }
  return shape;
}

Shape extrude_outline(std::vector<Vec3> outline, double low, double high) {
  outline.erase(std::unique(outline.begin(), outline.end()), outline.end());
  if (outline.size() > 1 && outline.front() == outline.back()) outline.pop_back();
  const double area = signed_area_xz(outline);
  if (area == 0) return extrude_polyline(outline, low, high);
  if (area < 0) std::ranges::reverse(outline);
  Shape shape;
  for (Vec3& point : outline) point.y = high;
  add_face(shape, outline);
  // The bottom is the top flipped, so that both are triangulated alike.
  const auto count = static_cast<std::uint32_t>(outline.size());
  for (const Vec3& point : outline) shape.vertices.push_back(horizontal(point) + up(low));
  for (const auto& [a, b, c] : std::vector(shape.triangles))
    shape.triangles.push_back({a + count, c + count, b + count});
  for_each_side(outline, [&](const Vec3& from, const Vec3& to) { add_upright_face(shape, from, to, low, high); });
  return shape;
}

Shape extrude_polyline(std::span<const Vec3> line, double low, double high) {
  Shape shape;
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (line[i - 1] == line[i]) continue;
    add_upright_face(shape, line[i - 1], line[i], low, high);
    add_upright_face(shape, line[i], line[i - 1], low, high);
  }
  return shape;
}

void add_upright_face(Shape& shape, const Vec3& from, const Vec3& to, double low, double high) {
  const auto first = static_cast<std::uint32_t>(shape.vertices.size());
  shape.vertices.insert(shape.vertices.end(),
                        {{from.x, low, from.z}, {to.x, low, to.z}, {to.x, high, to.z}, {from.x, high, from.z}});
  shape.triangles.insert(shape.triangles.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
}

}  // namespace levelproof
