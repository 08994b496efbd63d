#include "generators/faults/free_ground.h"

#include <map>
#include <numeric>
#include <set>

#include "generators/shapes.h"
#include "level/mesh/polygon.h"

namespace levelproof::faults {
namespace {

constexpr double fill_step_m = 0.5;
// Neighbouring squares of this size overlap by half, and hold the default player with room to spare.
constexpr double square_m = 2 * fill_step_m;
constexpr double headroom_m = 2;
constexpr double max_relief_m = 0.6;
constexpr double max_kerb_m = 0.25;
constexpr double min_ground_normal_y = 0.82;
constexpr double walkway_m = 0.8;
// A marker may hang this far over its floor.
constexpr double max_marker_height_m = 1.5;
constexpr std::size_t max_squares_from_a_start = 4000;
constexpr int max_tries = 3000;
constexpr double bucket_m = 2;
constexpr double largest_bucketed_m = 100;

using Corners = std::array<Vec3, 3>;
using Bucket = std::pair<long, long>;

struct Face {
  Corners corners;
  Box bounds;
  bool is_solid;  // stops bodies and is not a door
};

// The ground and the ceiling within an outline.
struct HeightSample {
  double lowest = infinity;  // of the ground
  double highest = -infinity;
  double ceiling = infinity;
  double ground_area = 0;
};

template <typename Visit>
void for_each_bucket(const Box& box, const Visit& visit) {
  for (long x = std::lround(box.min.x / bucket_m); x <= std::lround(box.max.x / bucket_m); ++x) {
    for (long z = std::lround(box.min.z / bucket_m); z <= std::lround(box.max.z / bucket_m); ++z) visit(Bucket{x, z});
  }
}

class HeightProbe {
 public:
  explicit HeightProbe(const Level& level) {
    for (const Mesh& mesh : level.meshes) add(mesh.shape, mesh.surface.stops_bodies && mesh.door < 0);
    for (const Volume& volume : level.volumes) {
      if (volume.kind == VolumeKind::Kill) add(volume.shape, false);
    }
  }

  // Empty unless ground near `near_height` covers the whole outline and has `headroom` above it.
  [[nodiscard]] std::optional<HeightSample> sample(std::span<const Vec3> outline, double near_height,
                                                   double headroom) const {
    std::vector<Plane> planes = sides_of(outline);
    planes.push_back({up(-1), max_relief_m - near_height});
    HeightSample found;
    double highest_other = -infinity;
    for (const int index : faces_near(box_around(outline))) {
      const Face& face = faces_[index];
      std::vector<Vec3> part(face.corners.begin(), face.corners.end());
      for (const Plane& plane : planes) part = part_behind(part, plane);
      if (part.size() < 3) continue;
      const Box bounds = box_around(part);
      const Vec3 area = area_vector_of(part);
      if (bounds.min.y > near_height + max_relief_m) {
        found.ceiling = std::min(found.ceiling, bounds.min.y);
      } else if (face.is_solid && area.y > min_ground_normal_y * length(area)) {
        found.lowest = std::min(found.lowest, bounds.min.y);
        found.highest = std::max(found.highest, bounds.max.y);
        found.ground_area += area.y;
      } else {
        highest_other = std::max(highest_other, bounds.max.y + (face.is_solid ? -max_kerb_m : 0));
      }
    }
    const bool is_covered = found.ground_area >= signed_area_xz(outline) - 1e-6;
    const bool is_level = found.highest - found.lowest <= max_relief_m && highest_other <= found.lowest;
    return is_covered && is_level && found.ceiling >= found.highest + headroom ? std::optional(found) : std::nullopt;
  }

 private:
  void add(const Shape& shape, bool is_solid) {
    for (const auto& [a, b, c] : shape.triangles) {
      const Corners corners{shape.vertices[a], shape.vertices[b], shape.vertices[c]};
      const auto index = static_cast<int>(faces_.size());
      const Box& bounds = faces_.emplace_back(Face{corners, box_around(corners), is_solid}).bounds;
      if (length(horizontal(bounds.size())) > largest_bucketed_m) {
        large_.push_back(index);
      } else {
        for_each_bucket(bounds, [&](const Bucket& bucket) { buckets_[bucket].push_back(index); });
      }
    }
  }

  [[nodiscard]] std::vector<int> faces_near(const Box& plan) const {
    std::vector<int> near = large_;
    for_each_bucket(plan, [&](const Bucket& bucket) {
      if (const auto found = buckets_.find(bucket); found != buckets_.end())
        near.insert(near.end(), found->second.begin(), found->second.end());
    });
    std::erase_if(near, [&](int face) { return !faces_[face].bounds.overlaps(plan.grown(up(infinity))); });
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    return near;
  }

  std::vector<Face> faces_;
  std::map<Bucket, std::vector<int>> buckets_;
  std::vector<int> large_;
};

// Returns the centres, on the ground, of the free squares that are connected to the marker.
std::vector<Vec3> flood_fill_from(const HeightProbe& probe, const Vec3& marker) {
  std::vector<Vec3> walked;
  std::set<Bucket> seen;
  const auto step_to = [&](const Vec3& point) {
    const Bucket square{std::lround((point.x - marker.x) / fill_step_m),
                        std::lround((point.z - marker.z) / fill_step_m)};
    if (seen.contains(square)) return;
    const std::optional<HeightSample> ground =
        probe.sample(rectangle_at(point, square_m, square_m, 0), point.y, headroom_m);
    if (ground) walked.push_back(horizontal(point) + up(std::midpoint(ground->lowest, ground->highest)));
    if (!walked.empty()) seen.insert(square);
  };
  for (int paces = 0; paces * fill_step_m <= max_marker_height_m && walked.empty(); ++paces)
    step_to(marker - up(paces * fill_step_m));
  for (std::size_t next = 0; next < walked.size() && walked.size() < max_squares_from_a_start; ++next) {
    const Vec3 from = walked[next];
    for (const Vec3& direction : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}})
      step_to(from + direction * fill_step_m);
  }
  return walked;
}

std::vector<Vec3> walkable_ground(const Level& level, std::span<const MarkerKind> starts, const HeightProbe& probe) {
  std::vector<Vec3> walked;
  for (const MarkerKind kind : starts) {
    const auto first = std::ranges::find_if(
        level.markers, [&](const Marker& marker) { return marker.kind == kind && marker.body == player_body; });
    if (first == level.markers.end()) continue;
    const std::vector<Vec3> more = flood_fill_from(probe, first->position);
    walked.insert(walked.end(), more.begin(), more.end());
  }
  return walked;
}

bool is_taken(const Level& level, std::span<const Vec3> outline, const Box& space) {
  const auto is_inside = [&](const Marker& marker) {
    return space.contains(marker.position) && encloses(outline, marker.position);
  };
  const auto is_in_the_way = [&](const Volume& volume) {
    return volume.kind != VolumeKind::Room && bounds_of(volume.shape).overlaps(space);
  };
  return std::ranges::any_of(level.markers, is_inside) || std::ranges::any_of(level.volumes, is_in_the_way);
}

}  // namespace

std::vector<Plane> sides_of(std::span<const Vec3> outline) {
  std::vector<Plane> sides;
  for_each_side(outline, [&](const Vec3& from, const Vec3& to) {
    sides.push_back(Plane::through(from, -normalized(left_of(to - from))));
  });
  return sides;
}

std::optional<FreeGround> find_free_ground(const Level& level, std::span<const MarkerKind> starts, const Vec3& size,
                                           double depth, Random& random) {
  const HeightProbe probe(level);
  const std::vector<Vec3> walked = walkable_ground(level, starts, probe);
  for (int tries = 0; tries < max_tries && !walked.empty(); ++tries) {
    const Vec3 shift{random.uniform(-fill_step_m, fill_step_m), 0, random.uniform(-fill_step_m, fill_step_m)};
    const Vec3 centre = random.pick(walked) + shift;
    const double bearing = random.uniform(0, full_turn);
    const std::vector<Vec3> whole = rectangle_at(centre, size.x + 2 * walkway_m, size.z + 2 * walkway_m, bearing);
    const std::optional<HeightSample> ground = probe.sample(whole, centre.y, std::max(size.y, headroom_m));
    if (!ground) continue;
    Box space = box_around(whole);
    space.min.y = ground->lowest - depth;
    space.max.y = ground->highest + std::max(size.y, headroom_m);
    if (is_taken(level, whole, space)) continue;
    return FreeGround{horizontal(centre) - heading_of(bearing) * (size.x / 2) + up(ground->highest), bearing,
                      ground->highest - ground->lowest};
  }
  return std::nullopt;
}

}  // namespace levelproof::faults
