// Finds coplanar faces that overlap: `z-fighting` and `module-overlap`.
#include <fmt/core.h>

#include <numeric>

#include "core/parallel.h"
#include "core/point_clusters.h"
#include "core/text.h"
#include "level/mesh/oriented_box.h"
#include "level/mesh/polygon.h"
#include "scenarios/geometry/flaws.h"
#include "sim/collision/footing.h"

namespace levelproof {
namespace {

constexpr double fighting_gap_m = 0.001;
constexpr double min_parallel = 0.9999;
// Flush joins share slivers, by rounding.
constexpr double min_width_m = 0.004;
// A square of 1.8 degrees, which is 6 cm at 2 m.
constexpr double min_fighting_sr = 0.001;
constexpr double widest_seam_m = 0.04;
constexpr double same_overlap_m = 4;
constexpr std::size_t max_patches_tried = 24;
constexpr int triangles_per_task = 2048;

constexpr double min_module_m = 1.5;
constexpr double max_size_ratio = 4;
constexpr double same_place_m = 0.03;
// An overlap that is narrower than this is a trim, or the thickness of a wall.
constexpr double min_floor_width_m = 0.75;
constexpr double min_floor_area_m2 = 1;
constexpr double min_floor_share = 0.1;
constexpr double copy_share = 0.9;

// What two triangles have in common.
struct Patch {
  int first;
  int second;
  std::vector<Vec3> corners;
  double area;
};

// The part of `b` that lies over `a`, within `gap` of its plane.
std::vector<Vec3> shared_part(const Triangle& a, const Triangle& b, double gap) {
  std::vector<Vec3> part(b.corners.begin(), b.corners.end());
  for (const double side : {1, -1})
    part = part_behind(part, Plane::through(a.corners[0] + a.normal * (side * gap), a.normal * side));
  for (int edge = 0; edge < 3; ++edge)
    part = part_behind(
        part, Plane::through(a.corners[edge], normalized(cross(a.edge_end(edge) - a.corners[edge], a.normal))));
  return part;
}

// `gap_of(a)` is how far to search around triangle a, or negative to skip it. `pairs(a, b)` is how near b must be.
template <typename Gap, typename Pairs>
std::vector<Patch> find_patches(const GeometryContext& context, const Gap& gap_of, const Pairs& pairs) {
  const Scenery& scenery = context.scenery;
  const std::vector<Triangle>& triangles = scenery.triangles();
  const auto count = static_cast<int>(triangles.size());
  std::vector<std::vector<Patch>> found((count + triangles_per_task - 1) / triangles_per_task);
  parallel_for(static_cast<int>(found.size()), context.workspace.threads(), [&](int task) {
    for (int a = task * triangles_per_task; a < std::min(count, (task + 1) * triangles_per_task); ++a) {
      if (!scenery.mesh_of(a).drawn || gap_of(a) < 0) continue;
      for (const int b : scenery.triangles_in(triangles[a].bounds.grown(gap_of(a)))) {
        if (b <= a || std::abs(dot(triangles[a].normal, triangles[b].normal)) < min_parallel ||
            !scenery.mesh_of(b).drawn)
          continue;
        const std::optional<double> gap = pairs(a, b);
        std::vector<Vec3> corners = gap ? shared_part(triangles[a], triangles[b], *gap) : std::vector<Vec3>{};
        const double area = length(area_vector_of(corners));
        double perimeter = 0;
        for_each_side(corners, [&](const Vec3& from, const Vec3& to) { perimeter += distance(from, to); });
        if (2 * area > min_width_m * perimeter) found[task].push_back({a, b, std::move(corners), area});
      }
    }
  });
  std::vector<Patch> patches;
  for (std::vector<Patch>& some : found) std::ranges::move(some, std::back_inserter(patches));
  return patches;
}

std::map<std::pair<int, int>, std::vector<Patch>> by_objects(const Scenery& scenery, std::vector<Patch> patches) {
  std::map<std::pair<int, int>, std::vector<Patch>> groups;
  for (Patch& patch : patches)
    groups[{scenery.object_of(patch.first), scenery.object_of(patch.second)}].push_back(std::move(patch));
  return groups;
}

double area_of(const std::vector<Patch>& patches) {
  double area = 0;
  for (const Patch& patch : patches) area += patch.area;
  return area;
}

Vec3 centre_of(const std::vector<Patch>& patches) {
  Shape shape;
  for (const Patch& patch : patches) add_face(shape, patch.corners);
  return centroid_of(shape);
}

// The steradians that it fills at best, judged at its middle and towards each corner.
double apparent_size_of(const Scenery& scenery, const Patch& patch, const Vec3& facing) {
  const Vec3 middle = mean_of(patch.corners);
  double sum = scenery.prominence_of(middle, facing);
  for (const Vec3& corner : patch.corners) sum += scenery.prominence_of(lerp(middle, corner, 0.8), facing);
  return patch.area * sum / static_cast<double>(patch.corners.size() + 1);
}

// The same, from a side from which both faces are drawn.
double apparent_size_of_both(const Scenery& scenery, const Patch& patch) {
  const Vec3& normal = scenery.triangles()[patch.first].normal;
  const double front = apparent_size_of(scenery, patch, normal);
  const bool has_back = scenery.is_double_sided(patch.first) && scenery.is_double_sided(patch.second);
  return has_back ? std::max(front, apparent_size_of(scenery, patch, -normal)) : front;
}

std::string material_name(const Level& level, const Mesh& mesh) {
  if (mesh.material < 0) return "no material";
  const std::string& name = level.materials[mesh.material].name;
  return name.empty() ? fmt::format("material {}", mesh.material) : name;
}

// "Rug (cloth)". A mesh may be named after its material.
std::string with_material(const Level& level, const Mesh& mesh) {
  const std::string material = material_name(level, mesh);
  return material == mesh.asset || material == mesh.name ? mesh.name : fmt::format("{} ({})", mesh.name, material);
}

// Of the two objects, the smaller is the likelier to be misplaced.
std::pair<int, int> smaller_first(const Scenery& scenery, const Patch& patch) {
  const auto size = [&](int triangle) { return length(scenery.objects()[scenery.object_of(triangle)].bounds.size()); };
  return size(patch.first) < size(patch.second) ? std::pair{patch.first, patch.second}
                                                : std::pair{patch.second, patch.first};
}

// Whether they are only a thin line, such as where a trim overlaps a floor, or a curve is not quite flush.
bool is_seam(const std::vector<Patch>& patches, double area) {
  Box whole;
  for (const Patch& patch : patches) {
    Box own;
    for (const Vec3& corner : patch.corners) own.add(corner);
    if (patch.area > widest_seam_m * length(own.size())) return false;
    whole.add(own);
  }
  return area < widest_seam_m * length(whole.size());
}

std::optional<Flaw> fighting_in(const GeometryContext& context, std::vector<Patch> patches) {
  const Scenery& scenery = context.scenery;
  std::vector<Patch> seen;
  std::vector<double> sizes;
  const std::size_t stride = patches.size() / max_patches_tried + 1;
  for (std::size_t i = 0; i < patches.size(); i += stride) {
    const double size = apparent_size_of_both(scenery, patches[i]);
    if (size == 0) continue;
    sizes.push_back(size);
    seen.push_back(std::move(patches[i]));
  }
  const double area = area_of(seen) * static_cast<double>(stride);
  if (std::accumulate(sizes.begin(), sizes.end(), 0.0) * static_cast<double>(stride) < min_fighting_sr ||
      is_seam(seen, area))
    return std::nullopt;
  const Patch& largest = seen[std::ranges::max_element(sizes) - sizes.begin()];
  const Vec3 position = mean_of(largest.corners);
  const auto [small, large] = smaller_first(scenery, largest);
  const Level& level = context.workspace.level();
  return Flaw{&scenery.mesh_of(small), position, area,
              fmt::format("{} lies in the same plane as {} at {}, over {:.3g} m2, and will flicker",
                          with_material(level, scenery.mesh_of(small)), with_material(level, scenery.mesh_of(large)),
                          context.at(position), area)};
}

class Modules {
 public:
  explicit Modules(const GeometryContext& context)
      : context_(context),
        scenery_(context.scenery),
        footing_(context.body()),
        areas_(scenery_.objects().size()),
        floor_areas_(areas_) {
    for (const SceneObject& object : scenery_.objects()) {
      const std::string name = lower_case(object.first_mesh->name);
      is_lower_detail_.push_back(name.find("_lod") != std::string::npos && name.find("_lod0") == std::string::npos);
    }
    for (int triangle = 0; triangle < std::ssize(scenery_.triangles()); ++triangle) {
      const double area = area_of(scenery_.triangles()[triangle]);
      areas_[scenery_.object_of(triangle)] += area;
      if (is_floor(triangle)) floor_areas_[scenery_.object_of(triangle)] += area;
    }
    find_matches_in_size();
  }

  [[nodiscard]] std::vector<Flaw> find() const {
    const auto gap_of = [&](int a) {
      return !is_module(a) ? -1 : is_floor_of_room(a) ? context_.body().step : same_place_m;
    };
    const auto pairs = [&](int a, int b) -> std::optional<double> {
      if (scenery_.object_of(a) == scenery_.object_of(b) ||
          dot(scenery_.triangles()[a].normal, scenery_.triangles()[b].normal) < 0 || !is_module(b) ||
          size_of(a) > max_size_ratio * size_of(b) || size_of(b) > max_size_ratio * size_of(a))
        return std::nullopt;
      return is_floor_of_room(a) && is_floor_of_room(b) ? context_.body().step : same_place_m;
    };
    std::vector<Flaw> flaws;
    for (auto& [objects, patches] : by_objects(scenery_, find_patches(context_, gap_of, pairs))) {
      const auto [small, large] = smaller_first(scenery_, patches.front());
      const bool is_copy = area_of(patches) > copy_share * std::max(areas_[objects.first], areas_[objects.second]);
      if (!is_copy) std::erase_if(patches, [&](const Patch& patch) { return !is_shared_floor(patch); });
      if (!(is_copy || share_a_floor(objects, patches)) || !is_in_play(patches, is_copy)) continue;
      const Vec3 position = centre_of(patches);
      const std::string& name = scenery_.mesh_of(small).name;
      const std::string& other = scenery_.mesh_of(large).name;
      flaws.push_back(
          {&scenery_.mesh_of(small), position, area_of(patches),
           is_copy ? fmt::format("{} and {} are copies in the same place, at {}", name, other, context_.at(position))
                   : fmt::format("{} and {} share {:.1f} m2 of floor round {}", name, other, area_of(patches),
                                 context_.at(position))});
    }
    return flaws;
  }

 private:
  // An object with no other of a similar size, such as a level's one huge mesh, is skipped, which saves a query for
  // each of its triangles.
  void find_matches_in_size() {
    std::vector<std::pair<double, int>> by_size;
    by_size.reserve(areas_.size());
    for (int object = 0; object < std::ssize(areas_); ++object)
      by_size.emplace_back(length(scenery_.objects()[object].bounds.size()), object);
    std::ranges::sort(by_size);
    has_match_.resize(by_size.size());
    for (std::size_t i = 1; i < by_size.size(); ++i) {
      if (by_size[i].first <= max_size_ratio * by_size[i - 1].first)
        has_match_[by_size[i].second] = has_match_[by_size[i - 1].second] = true;
    }
  }

  [[nodiscard]] const Box& bounds_of(int triangle) const {
    return scenery_.objects()[scenery_.object_of(triangle)].bounds;
  }
  [[nodiscard]] double size_of(int triangle) const { return length(bounds_of(triangle).size()); }
  [[nodiscard]] bool is_module(int triangle) const {
    return has_match_[scenery_.object_of(triangle)] && size_of(triangle) >= min_module_m &&
           scenery_.is_opaque(triangle) && !is_lower_detail_[scenery_.object_of(triangle)];
  }
  [[nodiscard]] bool is_floor(int triangle) const { return footing_.is_firm(scenery_.triangles()[triangle].normal.y); }

  // Two rooms overlap even if their floors differ by a step. Two steps of a stair do not.
  [[nodiscard]] bool is_floor_of_room(int triangle) const {
    return is_floor(triangle) &&
           bounds_of(triangle).max.y - scenery_.triangles()[triangle].bounds.max.y > context_.body().height;
  }

  // A rug lies a little above its floor.
  [[nodiscard]] bool is_shared_floor(const Patch& patch) const {
    const Triangle& floor = scenery_.triangles()[patch.first];
    return is_floor(patch.first) &&
           (std::abs(dot(floor.normal, mean_of(patch.corners) - floor.corners[0])) <= fighting_gap_m ||
            (is_floor_of_room(patch.first) && is_floor_of_room(patch.second)));
  }

  // One floor may share strips with another along two sides, so the width is that of the widest piece.
  [[nodiscard]] bool share_a_floor(const std::pair<int, int>& objects, const std::vector<Patch>& patches) const {
    const double least = std::max(
        min_floor_area_m2, min_floor_share * std::min(floor_areas_[objects.first], floor_areas_[objects.second]));
    std::vector<Vec3> corners;
    for (const Patch& patch : patches) std::ranges::copy(patch.corners, std::back_inserter(corners));
    const OrientedBox box = oriented_box_of(corners);
    return area_of(patches) >= std::max(least, 2 * box.half_size.x * min_floor_width_m);
  }

  // A shared floor must be one that the player stands on, and a copy one that it sees.
  [[nodiscard]] bool is_in_play(const std::vector<Patch>& patches, bool is_copy) const {
    for (std::size_t i = 0; i < patches.size(); i += patches.size() / max_patches_tried + 1) {
      const Vec3 middle = mean_of(patches[i].corners);
      const auto is_on_it = [&](const Vec3& feet) { return std::abs(feet.y - middle.y) <= context_.body().step; };
      const auto has_footing = [&](const Vec3& point) {
        return scenery_.footing().any_near(point, min_module_m, is_on_it);
      };
      // The walls of each room may shut the player out of the part that they share.
      if (is_copy ? apparent_size_of(scenery_, patches[i], scenery_.triangles()[patches[i].first].normal) > 0
                  : has_footing(middle) ||
                        (is_floor_of_room(patches[i].first) && std::ranges::any_of(patches[i].corners, has_footing)))
        return true;
    }
    return false;
  }

  const GeometryContext& context_;
  const Scenery& scenery_;
  Footing footing_;
  std::vector<double> areas_;  // by object
  std::vector<double> floor_areas_;
  std::vector<bool> has_match_;
  std::vector<bool> is_lower_detail_;  // a game draws one level of detail at a time
};

}  // namespace

std::vector<Flaw> find_z_fighting(const GeometryContext& context) {
  const Scenery& scenery = context.scenery;
  const Level& level = context.workspace.level();
  if (level.materials.empty()) return {};
  const auto pairs = [&](int a, int b) {
    const bool faces_alike = dot(scenery.triangles()[a].normal, scenery.triangles()[b].normal) > 0;
    const bool can_fight = scenery.mesh_of(a).material != scenery.mesh_of(b).material && faces_alike;
    return can_fight ? std::optional(fighting_gap_m) : std::nullopt;
  };
  std::vector<Flaw> flaws;
  for (auto& [objects, patches] : by_objects(scenery, find_patches(
                                                          context, [](int) { return fighting_gap_m; }, pairs))) {
    const auto is_decal = [&](int triangle) { return is_called(level, scenery.mesh_of(triangle), "decal decals"); };
    std::erase_if(patches, [&](const Patch& patch) { return is_decal(patch.first) || is_decal(patch.second); });
    const std::vector<Vec3> middles = mapped(patches, [](const Patch& patch) { return mean_of(patch.corners); });
    for (const std::vector<int>& chain : cluster_points(middles, same_overlap_m)) {
      std::vector<Patch> together = mapped(chain, [&all = patches](int index) { return all[index]; });
      if (std::optional<Flaw> flaw = fighting_in(context, std::move(together))) flaws.push_back(std::move(*flaw));
    }
  }
  return flaws;
}

std::vector<Flaw> find_module_overlaps(const GeometryContext& context) { return Modules(context).find(); }

}  // namespace levelproof
