#include "sim/collision/chunk.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr double degenerate_area_m2 = 1e-12;
constexpr double rise_tolerance_m = 1e-4;
// A kill volume often lies flush with a floor or a wall, which must stay safe to touch.
constexpr double kill_inset_m = 0.005;

void add_triangles(const Shape& shape, const std::vector<int>& shells, bool kills, std::vector<Triangle>& triangles) {
  assert(shells.empty() || shells.size() == shape.triangles.size());
  for (std::size_t i = 0; i < shape.triangles.size(); ++i) {
    const auto corner = [&](int at) { return shape.vertices[shape.triangles[i][at]]; };
    if (length(cross(corner(1) - corner(0), corner(2) - corner(0))) < degenerate_area_m2) continue;
    Triangle& triangle = triangles.emplace_back(make_triangle(corner(0), corner(1), corner(2)));
    assert(std::abs(length_squared(triangle.normal) - 1) < 1e-9);
    triangle.shell = shells.empty() ? -1 : shells[i];
    triangle.kills = kills;
  }
}

void add_object(const Shape& object, std::vector<Triangle>& triangles, std::vector<double>& shell_volumes) {
  const Shape joined = welded(object);
  Shells shells = find_shells(joined);
  for (int& shell : shells.of_triangle) {
    if (shell >= 0) shell += static_cast<int>(shell_volumes.size());
  }
  shell_volumes.insert(shell_volumes.end(), shells.volumes.begin(), shells.volumes.end());
  add_triangles(joined, shells.of_triangle, false, triangles);
}

Shape inset(Shape shape) {
  const Box bounds = bounds_of(shape);
  const auto shrunk = [](double offset, double size) { return offset * std::max(0.5, 1 - 2 * kill_inset_m / size); };
  for (Vec3& vertex : shape.vertices) {
    const Vec3 offset = vertex - bounds.centre();
    const Vec3 size = bounds.size();
    vertex = bounds.centre() + Vec3{shrunk(offset.x, size.x), shrunk(offset.y, size.y), shrunk(offset.z, size.z)};
  }
  return shape;
}

template <typename Halves>
void mark_edge(std::vector<Triangle>& triangles, Halves first, Halves last) {
  const Vec3 from = triangles[first->triangle].corners[first->side];
  const Vec3 along = normalized(triangles[first->triangle].edge_end(first->side) - from);
  const Vec3 max_upward = normalized(up(1) - along * along.y);
  bool crest = true;
  std::array<bool, 2> level_on_side{};
  for (auto half = first; half != last; ++half) {
    const Triangle& triangle = triangles[half->triangle];
    const Vec3 across = triangle.corners[(half->side + 2) % 3] - from;
    crest = crest && dot(across, max_upward) <= rise_tolerance_m;
    if (triangle.is_level()) level_on_side[cross(along, across).y > 0 ? 1 : 0] = true;
  }
  for (auto half = first; half != last; ++half) {
    if (crest) triangles[half->triangle].crests |= 1U << half->side;
    if (level_on_side[0] && level_on_side[1]) triangles[half->triangle].inner_edges |= 1U << half->side;
  }
}

// Meshes meet each other, so the edges are matched over the whole chunk.
void mark_features(std::vector<Triangle>& triangles) {
  Shape soup;
  for (const Triangle& triangle : triangles) {
    const auto first = static_cast<std::uint32_t>(soup.vertices.size());
    soup.vertices.insert(soup.vertices.end(), triangle.corners.begin(), triangle.corners.end());
    soup.triangles.push_back({first, first + 1, first + 2});
  }
  const Shape joined = welded(soup);
  assert(joined.triangles.size() == triangles.size());
  for_each_edge(joined, [&](auto first, auto last) { mark_edge(triangles, first, last); });

  // A corner with a neighbour at its own height is the end of a crest, which covers it.
  std::vector<bool> is_peak(joined.vertices.size(), true);
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    const auto& corners = triangles[i].corners;
    for (int at = 0; at < 3; ++at) {
      if (corners[at].y <= std::max(corners[(at + 1) % 3].y, corners[(at + 2) % 3].y))
        is_peak[joined.triangles[i][at]] = false;
    }
  }
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (unsigned at = 0; at < 3; ++at) {
      if (is_peak[joined.triangles[i][at]]) triangles[i].peaks |= 1U << at;
    }
  }
}

}  // namespace

std::shared_ptr<const Chunk> build_chunk(const ChunkSource& source, const RayDevice& device) {
  std::vector<Triangle> triangles;
  std::vector<double> shell_volumes;
  Shape object;
  Shape opaque;
  for (std::size_t i = 0; i < source.meshes.size(); ++i) {
    const Mesh& mesh = *source.meshes[i];
    if (mesh.surface.stops_sight) append(opaque, mesh.shape);
    if (mesh.surface.stops_bodies) append(object, mesh.shape);
    if (mesh.object < 0 || i + 1 == source.meshes.size() || source.meshes[i + 1]->object != mesh.object) {
      add_object(object, triangles, shell_volumes);
      object = {};
    }
  }
  std::vector<ConvexRegion> kill_regions;
  for (const Volume* volume : source.kill_volumes) {
    if (!is_closed_and_convex(volume->shape)) {
      add_triangles(volume->shape, {}, true, triangles);
      continue;
    }
    const Shape shape = inset(volume->shape);
    kill_regions.emplace_back(shape);
    add_triangles(shape, {}, true, triangles);
  }
  mark_features(triangles);

  Box bounds = bounds_of(opaque);
  for (const Triangle& triangle : triangles) bounds.add(triangle.bounds);
  const Vec3 origin = bounds.empty() ? Vec3{} : bounds.centre();
  // NOLINTNEXTLINE(modernize-make-shared): it cannot build an aggregate whose members do not move.
  return std::shared_ptr<const Chunk>(new Chunk{source.door, bounds, std::move(shell_volumes), std::move(kill_regions),
                                                TriangleIndex(std::move(triangles), origin),
                                                RayScene(device, opaque, origin)});
}

}  // namespace levelproof
