#include "metrics/findings/objects.h"

#include <tuple>

#include "core/lists.h"
#include "level/mesh/topology.h"
#include "level/naming/naming.h"
#include "sim/collision/triangle.h"

namespace levelproof {
namespace {

// A measured point is this near to the surface that it was measured on.
constexpr double on_surface_m = 0.03;
// Surfaces whose distances from a point differ by less than this both pass through it.
constexpr double flush_m = 0.002;

struct NamedSolid {
  const std::string* name;
  Box bounds;
  bool is_architecture = false;

  [[nodiscard]] double size() const { return length(bounds.size()); }
};

// Calls `visit(mesh, bounds of the mesh, triangle)` for each solid triangle whose bounds overlap the box.
template <typename Visit>
void for_each_solid_triangle(const Level& level, const Box& box, const Visit& visit) {
  for (const Mesh& mesh : level.meshes) {
    const Box bounds = mesh.surface.stops_bodies ? bounds_of(mesh.shape) : Box{};
    if (!bounds.overlaps(box)) continue;
    const std::vector<Vec3>& vertices = mesh.shape.vertices;
    for (const auto& [a, b, c] : mesh.shape.triangles) {
      Box own = segment_bounds(vertices[a], vertices[b]);
      own.add(vertices[c]);
      if (own.overlaps(box) && cross(vertices[b] - vertices[a], vertices[c] - vertices[a]) != Vec3{})
        visit(mesh, bounds, make_triangle(vertices[a], vertices[b], vertices[c]));
    }
  }
}

std::optional<NamedSolid> merged_object_at(const Level& level, const Vec3& point) {
  std::optional<NamedSolid> smallest;
  for (const MergedObject& object : level.merged_objects) {
    const NamedSolid solid{&object.name, object.bounds};
    if (object.bounds.grown(flush_m).contains(point) && (!smallest || solid.size() < smallest->size()))
      smallest = solid;
  }
  return smallest;
}

// A door's leaf touches its frame even where it is taken to be open, so the frame comes first.
std::optional<NamedSolid> solid_at(const Level& level, const Vec3& point) {
  if (const std::optional<NamedSolid> merged = merged_object_at(level, point)) return merged;
  std::optional<NamedSolid> best;
  std::tuple<long, bool, double> best_rank;
  const auto consider = [&](const Mesh& mesh, const Box& bounds, const Triangle& triangle) {
    const double gap = distance(nearest_point(triangle, point), point);
    const std::tuple rank{std::lround(gap / flush_m), mesh.door >= 0, length(bounds.size())};
    if (gap > on_surface_m || (best && rank >= best_rank)) return;
    best = {&mesh.name, bounds, is_architecture(mesh.name, mesh.category)};
    best_rank = rank;
  };
  for_each_solid_triangle(level, Box{point, point}.grown(on_surface_m), consider);
  return best;
}

}  // namespace

bool is_architecture(const std::string& name, const std::string& category) {
  const auto says_so = [](const std::string& word) {
    return is_among(word,
                    "wall walls floor ground ceiling roof terrain stairs doorway doorframe frame jamb lintel corner");
  };
  return says_so(category) || std::ranges::any_of(words_in_name(asset_of(name)), says_so);
}

std::vector<std::string> objects_at(const Level& level, std::span<const Vec3> points) {
  std::vector<NamedSolid> solids;
  for (const Vec3& point : points) {
    if (const std::optional<NamedSolid> solid = solid_at(level, point)) solids.push_back(*solid);
  }
  std::ranges::stable_sort(solids, {}, [&](const NamedSolid& solid) {
    const auto is_within = [&](const Vec3& point) { return solid.bounds.grown(flush_m).contains(point); };
    return std::tuple(solid.is_architecture, std::ranges::all_of(points, is_within), solid.size());
  });
  std::vector<std::string> names;
  for (const NamedSolid& solid : solids) {
    if (!solid.name->empty() && !has(names, *solid.name)) names.push_back(*solid.name);
  }
  return names;
}

// A concave one has no inside, and only its surface counts.
std::string hazard_at(const Level& level, const Vec3& point) {
  const auto is_near = [&](const Triangle& face) {
    return distance(nearest_point(face, point), point) <= on_surface_m;
  };
  for (const Volume& volume : level.volumes) {
    if (volume.kind != VolumeKind::Kill || !bounds_of(volume.shape).grown(on_surface_m).contains(point)) continue;
    if ((is_closed_and_convex(volume.shape) && ConvexRegion(volume.shape).contains(point)) ||
        std::ranges::any_of(triangles_of(volume.shape), is_near))
      return volume.name;
  }
  return {};
}

// From inside a solid, the first of its faces overhead looks upwards.
std::vector<std::string> objects_around(const Level& level, const Vec3& point) {
  if (const std::optional<NamedSolid> merged = merged_object_at(level, point)) return {*merged->name};
  struct Roof {
    double height = infinity;
    bool faces_up = false;
    double size = 0;
  };
  std::map<std::string, Roof> roofs;
  const auto consider = [&](const Mesh& mesh, const Box& bounds, const Triangle& triangle) {
    double height = 0;
    if (!bounds.contains(point) || !height_at(triangle, point.x, point.z, height) || height < point.y) return;
    if (Roof& roof = roofs[mesh.name]; height < roof.height)
      roof = {height, triangle.normal.y > 0, length(bounds.size())};
  };
  for_each_solid_triangle(level, {point, horizontal(point) + up(infinity)}, consider);
  std::erase_if(roofs, [](const auto& entry) { return !entry.second.faces_up || entry.first.empty(); });
  if (roofs.empty()) return {};
  return {std::ranges::min_element(roofs, {}, [](const auto& entry) { return entry.second.size; })->first};
}

}  // namespace levelproof
