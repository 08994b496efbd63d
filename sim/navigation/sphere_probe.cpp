#include "sim/navigation/sphere_probe.h"

namespace levelproof {
namespace {

constexpr int max_slides = 3;
constexpr double min_voxel_m = 0.2;
// A voxel is free if the sphere has this many voxel sides to spare at its centre, so that a path does not graze.
constexpr double voxel_margin = 0.25;
constexpr std::int64_t max_voxels_searched = 1500;
constexpr std::size_t max_voxels_kept = 200'000;

}  // namespace

const std::vector<const Triangle*>& SphereProbe::triangles_in(const Box& box) {
  found_.clear();
  world_.gather(box, state_, found_);
  std::erase_if(found_, [](const Triangle* triangle) { return triangle->kills; });
  return found_;
}

double SphereProbe::gap_at(const Vec3& centre, double most) {
  double gap = most;
  for (const Triangle* triangle : triangles_in(Box{centre, centre}.grown(radius_ + most)))
    gap = std::min(gap, distance(nearest_point(*triangle, centre), centre) - radius_);
  return gap;
}

std::optional<SweepHit> SphereProbe::first_hit(const Vec3& from, const Vec3& to) {
  ++work_.sweeps;
  const Box box = segment_bounds(from, to).grown(radius_);
  return sweep_all(triangles_in(box), {radius_, 2 * radius_}, from - up(radius_), to - from);
}

bool SphereProbe::sees(const Vec3& from, const Vec3& to) {
  ++work_.rays;
  return world_.in_sight(from, to, state_);
}

Vec3 SphereProbe::slide(Vec3 centre, Vec3 motion) {
  for (int i = 0; i < max_slides && length(motion) > contact_tolerance_m; ++i) {
    const std::optional<SweepHit> hit = first_hit(centre, centre + motion);
    if (!hit) return centre + motion;
    centre += motion * hit->share;
    motion = (motion - hit->contact.normal * dot(motion, hit->contact.normal)) * (1 - hit->share);
  }
  return centre;
}

Vec3 SphereProbe::centre_of(const Voxel& voxel) const {
  return world_.bounds().min +
         Vec3{voxel[0] + 0.5, voxel[1] + 0.5, voxel[2] + 0.5} * std::max(2 * radius_, min_voxel_m);
}

bool SphereProbe::is_free(const Voxel& voxel) {
  const auto [entry, is_new] = voxels_.try_emplace(key_of(voxel));
  if (!is_new) return entry->second;
  const double side = std::max(2 * radius_, min_voxel_m);
  const double margin = side * (0.5 + voxel_margin) - radius_;
  return entry->second = gap_at(centre_of(voxel), margin) >= margin;
}

// The nearest free one of the eight around the point that the sphere can go straight to.
std::optional<Voxel> SphereProbe::voxel_near(const Vec3& point) {
  const Vec3 at = (point - centre_of({})) / std::max(2 * radius_, min_voxel_m);
  const auto below = [](double value) { return static_cast<int>(std::floor(value)); };
  std::optional<Voxel> nearest;
  for (int corner = 0; corner < 8; ++corner) {
    const Voxel voxel{below(at.x) + corner % 2, below(at.y) + corner / 2 % 2, below(at.z) + corner / 4};
    if (nearest && distance(centre_of(*nearest), point) <= distance(centre_of(voxel), point)) continue;
    if (is_free(voxel) && can_go(point, centre_of(voxel))) nearest = voxel;
  }
  return nearest;
}

std::vector<Vec3> SphereProbe::find_path(const Vec3& from, const Vec3& to) {
  if (voxels_.size() > max_voxels_kept) voxels_.clear();
  const std::optional<Voxel> start = voxel_near(from);
  const std::optional<Voxel> goal = voxel_near(to);
  if (!start || !goal) return {};
  const GridPath path = find_grid_path(
      *start, *goal, [&](const Voxel& voxel) { return is_free(voxel); }, max_voxels_searched);
  work_.voxels += path.expanded;
  if (path.voxels.empty()) return {};
  std::vector<Vec3> corners;
  for (std::size_t i = 0; i < path.voxels.size(); ++i) {
    const Vec3 next = i + 1 < path.voxels.size() ? centre_of(path.voxels[i + 1]) : to;
    if (!can_go(corners.empty() ? from : corners.back(), next)) corners.push_back(centre_of(path.voxels[i]));
  }
  corners.push_back(to);
  return corners;
}

}  // namespace levelproof
