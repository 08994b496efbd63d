#include "sim/collision/chunk_mesh.h"

#include "level/naming/volume_shapes.h"

namespace levelproof {
namespace {

constexpr double degenerate_area_m2 = 1e-12;
constexpr double rise_tolerance_m = 1e-4;

Shape inset(Shape shape) {
  const Box bounds = bounds_of(shape);
  const auto shrunk = [&](const Vec3& vertex, double Vec3::*axis) {
    return std::lerp(bounds.centre().*axis, vertex.*axis,
                     std::max(0.5, 1 - 2 * hazard_inset_m.*axis / bounds.size().*axis));
  };
  for (Vec3& vertex : shape.vertices)
    vertex = {shrunk(vertex, &Vec3::x), shrunk(vertex, &Vec3::y), shrunk(vertex, &Vec3::z)};
  return shape;
}

void mark_slivers(ChunkMesh& mesh) {
  for (std::size_t face = 0; face < mesh.traits.size(); ++face) {
    const Vec3& first = mesh.corner(face, 0);
    if (length_squared(cross(mesh.corner(face, 1) - first, mesh.corner(face, 2) - first)) < square(degenerate_area_m2))
      mesh.traits[face].is_sliver = true;
  }
}

// Meshes meet each other, so the edges are matched over the whole chunk.
void mark_edge(ChunkMesh& mesh, std::span<const HalfEdge> halves) {
  const Vec3& from = mesh.shape.vertices[halves.front().low_vertex];
  const Vec3 along = mesh.shape.vertices[halves.front().high_vertex] - from;
  const double squared = length_squared(along);
  const double tolerance = square(rise_tolerance_m) * squared * length_squared(horizontal(along));
  bool is_crest = true;
  std::array<bool, 2> is_covered{};  // on each side, as seen from above
  for (const HalfEdge& half : halves) {
    if (!mesh.traits[half.triangle].is_obstacle()) continue;
    const Vec3 across = mesh.corner(half.triangle, (half.side + 2) % 3) - from;
    const double rise = across.y * squared - along.y * dot(along, across);
    is_crest = is_crest && (rise <= 0 || square(rise) <= tolerance);
    if (const double side = cross(along, across).y; side != 0) is_covered[side > 0 ? 1 : 0] = true;
  }
  for (const HalfEdge& half : halves) {
    if (is_crest) mesh.traits[half.triangle].crests |= 1U << half.side;
    if (is_covered[0] && is_covered[1]) mesh.traits[half.triangle].inner_edges |= 1U << half.side;
  }
}

// A corner with a neighbour at its own height is the end of a crest, which covers it.
void mark_peaks(ChunkMesh& mesh) {
  std::vector<std::uint8_t> is_peak(mesh.shape.vertices.size(), 1);
  for (std::size_t face = 0; face < mesh.traits.size(); ++face) {
    if (!mesh.traits[face].is_obstacle()) continue;
    const std::array heights{mesh.corner(face, 0).y, mesh.corner(face, 1).y, mesh.corner(face, 2).y};
    for (std::size_t at = 0; at < 3; ++at) {
      is_peak[mesh.shape.triangles[face][at]] &=
          heights[at] > std::max(heights[(at + 1) % 3], heights[(at + 2) % 3]) ? 1U : 0U;
    }
  }
  for (std::size_t face = 0; face < mesh.traits.size(); ++face) {
    for (unsigned at = 0; at < 3; ++at) mesh.traits[face].peaks |= is_peak[mesh.shape.triangles[face][at]] << at;
  }
}

// A shell lies within one object, however many others share its edges.
void add_to_shells(const ChunkMesh& mesh, std::span<const HalfEdge> halves, const std::vector<int>& object_of,
                   ShellFinder& shells) {
  for (auto first = halves.begin(); first != halves.end();) {
    const auto last = std::find_if(first + 1, halves.end(), [&](const HalfEdge& half) {
      return object_of[half.triangle] != object_of[first->triangle];
    });
    const ChunkMesh::Traits& traits = mesh.traits[first->triangle];
    if (traits.stops_bodies && !traits.kills) shells.add_edge({first, last});
    first = last;
  }
}

}  // namespace

ChunkMesh weld_chunk(const ChunkSource& source) {
  ChunkMesh whole;
  const auto add = [&](const Shape& shape, const ChunkMesh::Traits& traits, bool is_new_object) {
    if (is_new_object) whole.first_faces.push_back(whole.traits.size());
    append(whole.shape, shape);
    whole.traits.resize(whole.shape.triangles.size(), traits);
  };
  std::array<std::size_t, 2> sizes{};
  for (const Mesh* mesh : source.meshes) {
    if (!mesh->surface.stops_bodies && !mesh->surface.stops_sight) continue;
    sizes = {sizes[0] + mesh->shape.vertices.size(), sizes[1] + mesh->shape.triangles.size()};
  }
  whole.shape.vertices.reserve(sizes[0]);
  whole.shape.triangles.reserve(sizes[1]);

  int object = -1;
  for (const Mesh* mesh : source.meshes) {
    if (!mesh->surface.stops_bodies) continue;
    add(mesh->shape, {true, mesh->surface.stops_sight, false, false}, mesh->object < 0 || mesh->object != object);
    object = mesh->object;
  }
  for (const Mesh* mesh : source.meshes) {
    if (!mesh->surface.stops_bodies && mesh->surface.stops_sight) add(mesh->shape, {false, true, false, false}, true);
  }
  for (const Volume* volume : source.kill_volumes) {
    const bool has_inside = is_closed_and_convex(volume->shape);
    const Shape shape = has_inside ? inset(volume->shape) : volume->shape;
    if (has_inside) whole.kill_regions.emplace_back(shape);
    add(shape, {true, false, true, false}, true);
  }
  merge_equal_vertices(whole.shape);
  mark_slivers(whole);
  return whole;
}

void mark_topology(ChunkMesh& mesh) {
  std::vector<int> object_of;
  object_of.reserve(mesh.traits.size());
  for (int object = 0; object < std::ssize(mesh.first_faces); ++object)
    object_of.resize(object + 1 < std::ssize(mesh.first_faces) ? mesh.first_faces[object + 1] : mesh.traits.size(),
                     object);
  ShellFinder shells(mesh.shape);
  for_each_edge(mesh.shape, [&](auto first, auto last) {
    mark_edge(mesh, {first, last});
    add_to_shells(mesh, {first, last}, object_of, shells);
  });
  mesh.shells = shells.finish();
  mark_peaks(mesh);
}

}  // namespace levelproof
