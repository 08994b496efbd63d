#include "scenarios/camera/incidents.h"

#include <fmt/format.h>

#include "core/text.h"
#include "level/naming/naming.h"
#include "level/positions.h"
#include "level/see_through.h"
#include "scenarios/shared/results.h"
#include "sim/collision/ray_scene.h"

namespace levelproof {
namespace {

constexpr double same_spot_m = 3;
constexpr std::size_t max_listed = 20;
constexpr std::size_t max_witnesses = 16;
constexpr int fan_bearings = 24;
// A larger mesh is a part of the level and no asset, so each spot on it is mended by itself.
constexpr double largest_asset_m = 16;
constexpr double largest_bush_m = 5;
constexpr double marker_range_m = 1.5;
constexpr double lead_in_s = 4;
constexpr double lead_out_s = 2;

// In the order of CameraFault.
constexpr std::array camera_codes{"camera-clip", "camera-cramped", "camera-blind", "camera-jitter"};

// Casts rays that tell which mesh they hit.
class MeshPicker {
 public:
  template <typename Counts>
  MeshPicker(const Level& level, const WorldState& doors, const Counts& counts) {
    Shape shape;
    for (const Mesh& mesh : level.meshes) {
      if (doors.is_open(mesh.door) || !counts(mesh)) continue;
      append(shape, mesh.shape);
      meshes_.resize(shape.triangles.size(), &mesh);
    }
    scene_.emplace(RayDevice(), shape, shape.vertices.empty() ? Vec3{} : bounds_of(shape).centre());
  }

  // The mesh that each ray meets first, with its distance. Rays that meet none are left out.
  [[nodiscard]] std::vector<std::pair<double, const Mesh*>> hits(const Vec3& from, std::span<const Vec3> ends) const {
    std::vector<std::pair<double, const Mesh*>> found;
    for (const std::optional<RayHit>& hit : scene_->first_hits(from, ends)) {
      if (hit) found.emplace_back(distance(from, hit->point), meshes_[hit->triangle]);
    }
    return found;
  }

 private:
  std::vector<const Mesh*> meshes_;  // by triangle
  std::optional<RayScene> scene_;
};

std::vector<Vec3> fan_round(const Vec3& centre, double radius, std::initializer_list<double> pitches_deg) {
  std::vector<Vec3> ends;
  for (const double pitch : pitches_deg) {
    for (int i = 0; i < fan_bearings; ++i) {
      const Vec3 direction =
          heading_of(2 * std::numbers::pi * i / fan_bearings) * std::cos(radians(pitch)) + up(std::sin(radians(pitch)));
      ends.push_back(centre + direction * radius);
    }
  }
  return ends;
}

struct Pickers {
  Pickers(const Level& level, const WorldState& doors)
      : solid(level, doors, [](const Mesh& mesh) { return mesh.surface.stops_bodies; }),
        opaque(level, doors,
               [&](const Mesh& mesh) { return mesh.surface.stops_sight && !is_see_through(level, mesh); }) {}

  MeshPicker solid;
  MeshPicker opaque;
};

// The meshes that hem the player in, hide it, or touch the camera. One may be listed several times.
std::vector<const Mesh*> suspects_of(const CameraIncident& incident, const Pickers& pickers, const Camera& camera) {
  using Hit = std::pair<double, const Mesh*>;
  if (incident.fault == CameraFault::Blindness)
    return mapped(pickers.opaque.hits(incident.head, std::array{incident.camera}), &Hit::second);
  if (incident.fault == CameraFault::Cramp) {
    const std::vector<Vec3> fan = fan_round(incident.head, camera.min_distance + hull_radius_of(camera), {0});
    const std::vector<Hit> walls = pickers.solid.hits(incident.head, fan);
    std::vector<Hit> leaves = pickers.opaque.hits(incident.head, fan);
    std::erase_if(leaves, [](const Hit& hit) { return hit.second->surface.stops_bodies; });
    // Where the solids leave some room, it is what is only drawn that takes it away.
    return mapped(walls.size() < fan.size() && !leaves.empty() ? leaves : walls, &Hit::second);
  }
  const std::vector<Hit> hits = pickers.solid.hits(
      incident.camera, fan_round(incident.camera, 2 * hull_radius_of(camera), {-85, -60, -40, -20, 0, 20, 40, 60, 85}));
  if (hits.empty()) return {};
  return {std::ranges::min(hits, {}, &Hit::first).second};
}

// The incidents at one place.
struct TroubleSpot {
  const CameraIncident* worst;
  const Mesh* culprit = nullptr;
  Box bounds{};
};

// The culprit is the likeliest mesh of the asset that is suspected most often.
TroubleSpot spot_of(const std::vector<const CameraIncident*>& incidents, const Pickers& pickers, const Camera& camera) {
  TroubleSpot spot{std::ranges::max(incidents, {}, &CameraIncident::size)};
  for (const CameraIncident* incident : incidents) spot.bounds.add(incident->position);
  std::vector<const Mesh*> suspects;
  for (std::size_t i = 0; i < incidents.size(); i += incidents.size() / max_witnesses + 1)
    std::ranges::copy(suspects_of(*incidents[i], pickers, camera), std::back_inserter(suspects));
  std::map<std::string, int> votes;
  for (const Mesh* mesh : suspects) ++votes[asset_of(mesh->name)];
  const auto suspicion = [&](const Mesh* mesh) {
    return std::pair(votes.at(asset_of(mesh->name)), std::ranges::count(suspects, mesh));
  };
  if (!suspects.empty()) spot.culprit = std::ranges::max(suspects, {}, suspicion);
  return spot;
}

// A bush hides a player who walks through it, which is what bushes are for. It matters where the player must stop.
bool is_passing_bush(const TroubleSpot& spot, const Level& level) {
  const auto is_stop = [&](const Marker& marker) {
    return marker.body == player_body && spot.bounds.grown(marker_range_m).contains(marker.position);
  };
  return spot.worst->fault == CameraFault::Cramp && spot.culprit != nullptr && !spot.culprit->surface.stops_bodies &&
         length(spot.bounds.size()) <= largest_bush_m && std::ranges::none_of(level.markers, is_stop);
}

// The worst first.
std::vector<TroubleSpot> spots_of(const Workspace& workspace, const Pickers& pickers, CameraFault fault,
                                  const std::vector<CameraIncident>& all) {
  std::vector<const CameraIncident*> incidents;
  for (const CameraIncident& incident : all) {
    if (incident.fault == fault) incidents.push_back(&incident);
  }
  std::vector<TroubleSpot> spots;
  for (const std::vector<int>& cluster : cluster_points(mapped(incidents, &CameraIncident::position), same_spot_m))
    spots.push_back(spot_of(mapped(cluster, [&](int i) { return incidents[i]; }), pickers, workspace.profile().camera));
  std::erase_if(spots, [&](const TroubleSpot& spot) { return is_passing_bush(spot, workspace.level()); });
  std::ranges::stable_sort(spots, std::greater(), [](const TroubleSpot& spot) { return spot.worst->size; });
  return spots;
}

// Empty if the spot is a finding of its own. An error always is, so that a known one cannot hide a new one.
std::string asset_at(const TroubleSpot& spot) {
  const bool is_asset = spot.worst->fault != CameraFault::Clip && spot.culprit != nullptr &&
                        length(bounds_of(spot.culprit->shape).size()) <= largest_asset_m;
  return is_asset ? asset_of(spot.culprit->name) : "";
}

std::vector<std::vector<TroubleSpot>> grouped_by_asset(const std::vector<TroubleSpot>& spots) {
  std::vector<std::vector<TroubleSpot>> groups;
  std::map<std::string, std::size_t> by_asset;
  for (const TroubleSpot& spot : spots) {
    const std::string asset = asset_at(spot);
    const std::size_t group = asset.empty() ? groups.size() : by_asset.try_emplace(asset, groups.size()).first->second;
    if (group == groups.size()) groups.emplace_back();
    groups[group].push_back(spot);
  }
  return groups;
}

std::string description_of(const TroubleSpot& spot, const Camera& camera, const Frame& frame) {
  const std::string at = format_position(frame, spot.worst->position);
  const std::string name = spot.culprit == nullptr || spot.culprit->name.empty() ? "the level" : spot.culprit->name;
  const double size = spot.worst->size;
  switch (spot.worst->fault) {
    case CameraFault::Clip:
      return fmt::format("the camera is {:.2f} m inside {} at {}; with its near plane it needs {:.2f} m all round",
                         size, name, at, hull_radius_of(camera));
    case CameraFault::Cramp:
      return fmt::format(
          "{} hems {} in at {}: no camera further off than {:.1f} m sees its head, and camera.min_distance is {} m",
          name, player_body, at, -size, format_number(camera.min_distance));
    case CameraFault::Blindness:
      return fmt::format("{} hides {} from the camera for {:.1f} s at {}", name, player_body, size, at);
    case CameraFault::Jitter:
      return fmt::format("{} makes the camera snap in and ease out {} times in a row, with {} at {}", name, size,
                         player_body, at);
  }
  return "";
}

Finding finding_for(const std::vector<TroubleSpot>& group, const Camera& camera, const Frame& frame) {
  const TroubleSpot& first = group.front();
  Finding finding{.code = camera_codes.at(static_cast<std::size_t>(first.worst->fault)),
                  .severity = Severity::Warning,
                  .subject = asset_at(first),
                  .body = std::string(player_body),
                  .position = first.worst->position,
                  .message = description_of(first, camera, frame),
                  .identity = asset_at(first)};
  if (group.size() == 1) return finding;
  const std::span<const TroubleSpot> others = std::span(group).subspan(1);
  finding.message += fmt::format(
      "; {} does so at {} too: {}", finding.subject, counted(std::ssize(others), "other place"),
      fmt::join(mapped(others, [&](const TroubleSpot& spot) { return format_position(frame, spot.worst->position); }),
                ", "));
  return finding;
}

void add_recording(const Workspace& workspace, const Body& player, const CameraIncident& incident, Finding& finding,
                   CheckResult& output) {
  // A snap lasts one tick, so its recording has every tick and is shorter.
  const bool is_jitter = incident.fault == CameraFault::Jitter;
  const double share = is_jitter ? 0.5 : 1;
  const auto tick = static_cast<int>(incident.tick);
  const Excerpt excerpt = Excerpt::round(tick, incident.take->ticks(), lead_in_s * share, lead_out_s * share,
                                         is_jitter ? 1 : CameraTake::ticks_per_frame);
  finding.motion_hash = incident.take->hash(excerpt);
  if (is_switched_off(workspace.profile(), finding.code)) return;
  finding.recording = static_cast<int>(output.recordings.size());
  finding.moment = excerpt.seconds_to(tick);
  output.recordings.push_back(incident.take->recording(recording_name(finding, workspace.level().frame),
                                                       workspace.profile().camera, player, excerpt));
}

}  // namespace

void report_camera_incidents(Workspace& workspace, const ReachSetup& setup,
                             const std::vector<CameraIncident>& incidents, CheckResult& output) {
  if (incidents.empty()) return;
  const Pickers pickers(workspace.level(), setup.doors);
  for (const CameraFault fault : {CameraFault::Clip, CameraFault::Cramp, CameraFault::Blindness, CameraFault::Jitter}) {
    std::vector<std::vector<TroubleSpot>> groups = grouped_by_asset(spots_of(workspace, pickers, fault, incidents));
    keep_first(groups, max_listed, "worst", camera_codes.at(static_cast<std::size_t>(fault)), output);
    for (const std::vector<TroubleSpot>& group : groups) {
      Finding finding = finding_for(group, workspace.profile().camera, workspace.level().frame);
      if (fault == CameraFault::Clip && !reachable_ground(workspace).is_spawn_guessed)
        finding.severity = Severity::Error;
      add_recording(workspace, setup.body, *group.front().worst, finding, output);
      output.findings.push_back(std::move(finding));
    }
  }
}

}  // namespace levelproof
