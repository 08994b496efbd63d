// Extrudes sets of cells and 2D outlines into meshes. A cell is one unit wide: its column is x, and its row is z.
#pragma once

#include <span>
#include <vector>

#include "level/level.h"

namespace levelproof {

struct CellRect {
  int column = 0;
  int row = 0;
  int columns = 0;
  int rows = 0;

  [[nodiscard]] int end_column() const { return column + columns; }
  [[nodiscard]] int end_row() const { return row + rows; }
  [[nodiscard]] bool has(int x, int z) const { return x >= column && x < end_column() && z >= row && z < end_row(); }
};

// The cells that a box covers in the XZ plane. Throws an InputError if it is too far from the origin to index them.
[[nodiscard]] CellRect cells_under(const Box& box);
[[nodiscard]] Box box_over(const CellRect& cells, double low = 0, double high = 0);
[[nodiscard]] std::vector<Vec3> footprint_corners(const Box& box);

// A set of cells within a rectangle. Cells outside the rectangle are never in the set.
class CellMask {
 public:
  // Throws an InputError if the rectangle is past the limit.
  explicit CellMask(const CellRect& area);

  [[nodiscard]] const CellRect& area() const { return area_; }
  [[nodiscard]] bool has(int column, int row) const {
    return area_.has(column, row) && cells_[index(column, row)] != 0;
  }
  void set(int column, int row, bool is_in = true) {
    if (area_.has(column, row)) cells_[index(column, row)] = is_in ? 1 : 0;
  }
  void fill(const CellRect& cells, bool is_in = true);

 private:
  [[nodiscard]] std::size_t index(int column, int row) const {
    return static_cast<std::size_t>(row - area_.row) * area_.columns + (column - area_.column);
  }

  CellRect area_;
  std::vector<std::uint8_t> cells_;
};

// Greedily splits the set into a few disjoint rectangles.
[[nodiscard]] std::vector<CellRect> rectangles_of(CellMask mask);

// About how many triangles `extrude_cells` makes, found without making them.
[[nodiscard]] double estimate_extruded_triangles(const CellMask& mask);

// Both extrusions are closed and face outwards. That of cells has merged faces, and no faces between two cells.
[[nodiscard]] Shape extrude_cells(const CellMask& mask, double low, double high);
[[nodiscard]] Shape extrude_outline(std::vector<Vec3> outline, double low, double high);
// Extrudes a polyline into a two-sided wall without thickness.
[[nodiscard]] Shape extrude_polyline(std::span<const Vec3> line, double low, double high);

// Adds a vertical quad above a segment. Seen from the front, the segment runs to the right.
void add_upright_face(Shape& shape, const Vec3& from, const Vec3& to, double low, double high);

}  // namespace levelproof
