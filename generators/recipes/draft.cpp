#include "generators/recipes/draft.h"

#include "generators/shapes.h"

namespace levelproof::stages {
namespace {

constexpr double usual_plot_m = 4;

std::int64_t floor_of(double value) { return static_cast<std::int64_t>(std::floor(value)); }

HeightField relief_of_squares(const Draft& draft) {
  std::vector<Vec3> vertices;
  for (int row = 0; row <= draft.rows; ++row) {
    for (int column = 0; column <= draft.columns; ++column)
      vertices.push_back({column * draft.cell_size, 0, row * draft.cell_size});
  }
  std::vector<Facet> facets;
  for (int cell = 0; cell < draft.cells(); ++cell) {
    const int first = cell + cell / draft.columns;
    const int below = first + draft.columns + 1;
    facets.push_back({{first, below, below + 1}, cell});
    facets.push_back({{first, below + 1, first + 1}, cell});
  }
  return {std::move(vertices), std::move(facets), draft.cell_size};
}

HeightField relief_of_polygons(const Draft& draft) {
  std::vector<Vec3> vertices = draft.polygons->corners;
  std::vector<Facet> facets;
  for (int cell = 0; cell < draft.cells(); ++cell) {
    const std::vector<int>& corners = draft.polygons->cells[cell].corners;
    for (std::size_t i = 0; i < corners.size(); ++i)
      facets.push_back({{static_cast<int>(vertices.size()), corners[i], corners[(i + 1) % corners.size()]}, cell});
    vertices.push_back(draft.centre_of(cell));
  }
  return {std::move(vertices), std::move(facets), draft.cell_size};
}

}  // namespace

void Draft::reset_cells() {
  tiles.assign(polygons ? polygons->cells.size() : static_cast<std::size_t>(columns) * rows, Tile::Open);
  zone_of.assign(tiles.size(), -1);
  zones.clear();
  doorways.clear();
  sockets.clear();
  relief.reset();
}

std::vector<int> Draft::cells_in(const CellRect& part) const {
  std::vector<int> found;
  for (int row = part.row; row < part.end_row(); ++row) {
    for (int column = part.column; column < part.end_column(); ++column) found.push_back(cell_at(column, row));
  }
  return found;
}

Vec3 Draft::centre_of(int cell) const {
  if (!polygons) {
    const int row = cell / columns;
    return Vec3{cell % columns + 0.5, 0, row + 0.5} * cell_size;
  }
  Vec3 sum;
  const std::vector<int>& corners = polygons->cells[cell].corners;
  for (const int index : corners) sum += polygons->corners[index];
  return sum / static_cast<double>(corners.size());
}

std::vector<int> Draft::neighbours_of(int cell) const {
  if (polygons) return polygons->cells[cell].neighbours;
  std::vector<int> found;
  for (int side = 0; side < 4; ++side) {
    if (beside(cell, side) >= 0) found.push_back(beside(cell, side));
  }
  return found;
}

bool Draft::is_on_border(int cell) const {
  return polygons ? polygons->cells[cell].is_on_border : neighbours_of(cell).size() < 4;
}

void Draft::require_grid() const {
  if (polygons) throw InputError("it works on squares, so it cannot follow `voronoi`");
}

HeightField& Draft::ground() {
  return relief ? *relief : relief.emplace(polygons ? relief_of_polygons(*this) : relief_of_squares(*this));
}

HeightField& Draft::ground_to_change() {
  if (is_ground_built) throw InputError("it must come before `ground`, which builds the mesh");
  return ground();
}

Vec3 Draft::on_ground(const Vec3& point) const { return horizontal(point) + up(relief ? relief->height_at(point) : 0); }

double Draft::plot_size() const {
  return chunk_size > 0 ? chunk_size / std::max(1.0, std::floor(chunk_size / usual_plot_m)) : usual_plot_m;
}

std::vector<Plot> Draft::free_plots() const {
  constexpr double rounding = 1e-9;
  const double size = plot_size();
  const std::int64_t first_x = std::llround(corner.x / size);
  const std::int64_t first_z = std::llround(corner.z / size);
  std::vector<Plot> plots;
  for (int row = 0; row < floor_of(extent().z / size + rounding); ++row) {
    for (int column = 0; column < floor_of(extent().x / size + rounding); ++column) {
      if (!taken_plots.contains({column, row}))
        plots.push_back({first_x + column, first_z + row, Vec3{column + 0.5, 0, row + 0.5} * size});
    }
  }
  return plots;
}

void Draft::take_plots(const Vec3& point, double radius) {
  const double size = plot_size();
  for (auto z = floor_of((point.z - radius) / size); z <= floor_of((point.z + radius) / size); ++z) {
    for (auto x = floor_of((point.x - radius) / size); x <= floor_of((point.x + radius) / size); ++x)
      taken_plots.emplace(x, z);
  }
}

std::string Draft::numbered(const std::string& stem) { return stem + '_' + std::to_string(++name_counts[stem]); }

int Draft::add_node(const std::string& name, const std::string& category, const Vec3& origin, int parent) {
  scene.nodes.push_back({.name = name, .parent = parent, .origin = snapped(origin), .extras = {.category = category}});
  return static_cast<int>(scene.nodes.size()) - 1;
}

int Draft::add_mesh(const std::string& name, const std::string& category, Shape shape, MaterialKind material,
                    int parent) {
  if (shape.triangles.empty()) return -1;
  const Box bounds = bounds_of(shape);
  const int node = add_node(name, category, horizontal(bounds.centre()) + up(bounds.min.y), parent);
  add_part(node, std::move(shape), material);
  return node;
}

void Draft::add_part(int node, Shape shape, MaterialKind material) {
  if (shape.triangles.empty()) return;
  for (Vec3& vertex : shape.vertices) vertex = snapped(vertex);
  scene.nodes[node].parts.push_back({std::move(shape), material_in(scene, material)});
}

}  // namespace levelproof::stages
