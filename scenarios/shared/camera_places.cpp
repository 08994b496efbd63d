#include "scenarios/shared/camera_places.h"

#include "agents/camera/rig.h"
#include "scenarios/shared/patch_points.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

constexpr double head_storey_m = 2;

SphereProbe probe_of(Workspace& workspace) {
  // A camera that is wider than the player would be stuck at its head.
  const double radius = std::min(hull_radius_of(workspace.profile().camera), 0.9 * workspace.profile().player().radius);
  return {workspace.world(), workspace.doors(Doors::Unlocked), radius};
}

}  // namespace

CameraPlaces::CameraPlaces(Workspace& workspace)
    : workspace_(workspace), patches_(reachable_ground(workspace).patches), probe_(probe_of(workspace)) {
  const Camera& camera = workspace.profile().camera;
  const Body player = workspace.unlocked_setup().body;
  const bool follows = camera.rig != Rig::FirstPerson;
  head_height_ = player.height - player.radius;
  range_ = follows ? camera.max_distance : 0;
  usual_rise_ = follows ? camera.altitude - head_height_ : 0;
  const double jump = player.flies ? workspace.bounds().size().y : player.jump_height;
  rises_ = {std::min(0.0, usual_rise_), std::max(0.0, usual_rise_) + jump};
  for (const GroundPatch& patch : patches_) area_ += is_reached(patch) ? square(patch.size) : 0;
}

// In each square of an XZ grid, takes the point of the ground that is nearest to the square's centre.
std::vector<Vec3> CameraPlaces::heads(double pitch) const {
  assert(pitch > 0);
  std::unordered_map<std::uint64_t, std::size_t> squares;
  std::vector<std::tuple<double, Vec3, const GroundPatch*>> nearest;
  for (const GroundPatch& patch : patches_) {
    if (!is_reached(patch)) continue;
    const auto first = [&](double at) { return static_cast<int>(std::lround((at - patch.size / 2) / pitch)); };
    const bool is_small = patch.size < pitch / 2;
    const int count = is_small ? 1 : static_cast<int>(patch.size / pitch) + 2;
    for (int i = 0; i < count * count; ++i) {
      const Vec3 centre = is_small ? patch.centre + Vec3{1, 0, 1} * (patch.size / 2.0) : patch.centre;
      const Voxel key{first(centre.x) + i % count, static_cast<int>(std::floor(centre.y / head_storey_m)),
                      first(centre.z) + i / count};
      const Vec3 middle{key[0] * pitch, patch.centre.y, key[2] * pitch};
      // Only a large patch is known to hold the player everywhere.
      const Vec3 point = is_small ? patch.centre : clamp_to({horizontal(patch.centre), patch.size}, middle);
      const double off = std::max(std::abs(point.x - middle.x), std::abs(point.z - middle.z));
      if (off > pitch / 2 + height_tolerance_m) continue;
      const auto [entry, is_new] = squares.try_emplace(key_of(key), nearest.size());
      if (is_new) nearest.emplace_back(infinity, point, &patch);
      if (off < std::get<double>(nearest[entry->second])) nearest[entry->second] = {off, point, &patch};
    }
  }
  return mapped(nearest, [&](const auto& entry) {
    const auto& [off, point, patch] = entry;
    return feet_on(*patch, point, workspace_.world(), workspace_.doors(Doors::Unlocked),
                   workspace_.profile().player()) +
           up(head_height_);
  });
}

Vec3 CameraPlaces::towards(const Vec3& head, const Vec3& point) {
  const Vec3 end =
      head + clamp_length(horizontal(point - head), range_) + up(std::clamp(point.y - head.y, rises_.low, rises_.high));
  if (end == head) return head;
  const std::optional<SweepHit> hit = probe_.first_hit(head, end);
  return hit ? lerp(head, end, hit->share) : end;
}

}  // namespace levelproof
