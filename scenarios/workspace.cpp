#include "scenarios/workspace.h"

#include <fmt/core.h>
#include <omp.h>

namespace levelproof {

DoorLock lock_of(const Level& level, const Marker& door) {
  const auto opens_it = [&](const Marker& key) { return key.kind == MarkerKind::Key && key.id == door.id; };
  if (std::ranges::any_of(level.markers, opens_it)) return DoorLock::HasKey;
  return door.locked ? DoorLock::MissingKey : DoorLock::None;
}

Workspace::Workspace(const Level& level, const Profile& profile, int threads)
    : level_(level), profile_(profile), threads_(threads > 0 ? threads : omp_get_max_threads()) {
  for (const Marker& marker : level.markers) {
    doors_.open_doors.push_back(marker.kind == MarkerKind::Door && lock_of(level, marker) == DoorLock::None);
  }
}

const World& Workspace::world() { return world_ ? *world_ : world_.emplace(level_); }

Survey& Workspace::survey(const std::string& body) {
  std::unique_ptr<Survey>& survey = surveys_[body];
  if (!survey) survey = std::make_unique<Survey>(world(), doors_, profile_.bodies.at(body), world().bounds(), threads_);
  return *survey;
}

Navmesh& Workspace::navmesh(const std::string& body, const std::vector<Vec3>& focus) {
  std::unique_ptr<Navmesh>& navmesh = navmeshes_[body];
  if (!navmesh) {
    navmesh = std::make_unique<Navmesh>(world(), doors_, profile_.bodies.at(body), profile_.navmesh_cell_size, focus,
                                        threads_);
  }
  return *navmesh;
}

std::vector<std::string> add_links(const Level& level, Survey& survey) {
  std::vector<std::string> problems;
  Ground& ground = survey.ground();
  for (const Marker& entrance : level.markers) {
    if (entrance.kind != MarkerKind::Link) continue;
    bool is_paired = false;
    for (const Marker& exit : level.markers) {
      if (exit.kind != MarkerKind::Link || exit.id != entrance.id || exit.far_end == entrance.far_end) continue;
      is_paired = true;
      if ((entrance.far_end && exit.one_way) || !ground.grid().covers(exit.position)) continue;
      const std::optional<BodyState> arrival = ground.walker().settle(exit.position);
      if (arrival && arrival->is_standing()) {
        const int from = ground.add_target(Target::of(entrance));
        survey.add_teleport(from, ground.add_pose(*arrival));
      } else {
        problems.push_back(
            fmt::format("{} is not taken, because the body cannot stand at {}", entrance.name, exit.name));
      }
    }
    if (!is_paired) problems.push_back(fmt::format("{} is not taken, because it has no other end", entrance.name));
  }
  return problems;
}

}  // namespace levelproof
