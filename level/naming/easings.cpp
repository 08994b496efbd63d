#include "level/naming/easings.h"

#include <fmt/core.h>

#include "level/motion.h"

namespace levelproof {
namespace {

constexpr double track_spacing_m = 0.5;
constexpr double max_track_points = 64;

// A crate climbs nothing, so its top is never higher than now, unless a mover lifts it. A ladder that fills
// the level up to there stands for the crate in every place.
void ease_crates(const std::map<std::string, std::vector<int>>& crates, Level& level) {
  Box world;
  double lifted = -infinity;
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.surface.stops_bodies) continue;
    const Box bounds = bounds_of(mesh.shape);
    world.add(mesh.mover < 0 ? bounds : space_swept_by(level.movers[mesh.mover], bounds));
    if (mesh.mover >= 0) lifted = std::max(lifted, space_swept_by(level.movers[mesh.mover], bounds).max.y);
  }
  for (const auto& [name, meshes] : crates) {
    Box crate;
    for (const int mesh : meshes) crate.add(bounds_of(level.meshes[mesh].shape));
    if (crate.empty()) continue;
    Box space = world;
    space.max.y = std::max(crate.max.y, lifted + crate.size().y);
    level.easings.push_back(
        {.doubt = {"", name, crate.centre(),
                   fmt::format("{} may open a way, though no route was played that pushes it so", name),
                   DoubtKind::Unsupported},
         .meshes = meshes,
         .other_volumes = {{name, VolumeKind::Ladder, box_shape(space)}}});
  }
}

// The target may be touched anywhere on its track.
void ease_carried(int index, const Mover& mover, Level& level) {
  Marker marker = level.markers[index];
  const std::vector<Vec3> track = track_of(mover, marker.position);
  double whole = 0;
  for (std::size_t i = 1; i < track.size(); ++i) whole += distance(track[i - 1], track[i]);
  const double spacing = std::max(track_spacing_m, whole / max_track_points);
  const std::size_t own_points = marker.outline.size();
  double due = spacing;
  for (std::size_t i = 1; i < track.size(); ++i) {
    const double stretch = distance(track[i - 1], track[i]);
    for (; due < stretch; due += spacing) marker.outline.push_back(lerp(track[i - 1], track[i], due / stretch));
    due -= stretch;
    if (stretch > spacing) marker.outline.push_back(track[i]);
  }
  if (marker.outline.size() == own_points) return;
  const Doubt doubt{"", marker.name, marker.position,
                    fmt::format("{} is taken to stay where it is, but may be within reach as it moves", marker.name),
                    DoubtKind::Unsupported};
  level.easings.push_back({.doubt = doubt, .markers = {index}, .other_markers = {std::move(marker)}});
}

}  // namespace

void add_easings(const std::map<std::string, std::vector<int>>& crates, const std::vector<CarriedMarker>& carried,
                 Level& level) {
  if (!crates.empty()) ease_crates(crates, level);
  for (const auto& [marker, mover] : carried) ease_carried(marker, mover, level);
}

}  // namespace levelproof
