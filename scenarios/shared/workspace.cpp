#include "scenarios/shared/workspace.h"

#include <fmt/core.h>
#include <omp.h>

#include "agents/moves/links.h"
#include "sim/rooms/room_inference.h"

namespace levelproof {

Workspace::Workspace(const Level& level, const Profile& profile, int threads)
    : level_(level), profile_(profile), threads_(threads > 0 ? threads : omp_get_max_threads()), locks_(level) {}

ReachSetup Workspace::setup_of(const ProgressState& progress) const {
  return {{locks_.state_of(progress).open_doors}, locks_.body_with(profile_.player(), locks_.abilities_of(progress))};
}

WorldState Workspace::all_shut() const {
  WorldState state = locks_.state_of(locks_.nothing_done());
  for (const int barrier : locks_.barriers()) state.open_doors[barrier] = false;
  return state;
}

const World& Workspace::world() { return world_ ? *world_ : world_.emplace(level_); }

const Rooms& Workspace::rooms() {
  const std::scoped_lock lock(rooms_mutex_);
  return rooms_ ? *rooms_ : rooms_.emplace(rooms_of(level_, world(), profile_.player()));
}

Box Workspace::bounds() {
  if (bounds_) return *bounds_;
  Box box = world().bounds();
  for (const Marker& marker : level_.markers) box.add(Target::of(marker).bounds());
  for (const Volume& volume : level_.volumes) box.add(bounds_of(volume.shape));
  return bounds_.emplace(box);
}

ReachSolver& Workspace::solver(const ReachSetup& setup) {
  const std::scoped_lock lock(solvers_mutex_);
  const auto found = std::ranges::find(solvers_, setup, &ReachSolver::setup);
  if (found != solvers_.end()) return **found;
  return *solvers_.emplace_back(std::make_unique<ReachSolver>(world(), setup.doors, setup.body, bounds(), threads_));
}

Navmesh& Workspace::navmesh(const ReachSetup& setup, const std::vector<Vec3>& focus, Navmesh::Baking baking) {
  for (const auto& [its_setup, its_baking, navmesh] : navmeshes_) {
    if (its_setup == setup && its_baking == baking) return *navmesh;
  }
  auto navmesh =
      std::make_unique<Navmesh>(world(), setup.doors, setup.body, profile_.navmesh_cell_size, focus, threads_, baking);
  return *std::get<std::unique_ptr<Navmesh>>(navmeshes_.emplace_back(setup, baking, std::move(navmesh)));
}

std::vector<std::string> add_links(const Level& level, ReachSolver& solver) {
  std::vector<std::string> problems;
  ReachModel& model = solver.model();
  for (const Marker& entrance : level.markers) {
    // A link that has a zone acts on the body by itself.
    if (entrance.kind != MarkerKind::Link || !entrance.zone.triangles.empty()) continue;
    bool is_paired = false;
    for (const Marker& exit : level.markers) {
      if (!are_two_ends(entrance, exit)) continue;
      is_paired = true;
      if (!leads_to(entrance, exit) || !model.grid().covers(exit.position)) continue;
      const std::optional<BodyState> arrival = step_off(model.controller(), exit.position);
      if (arrival && model.grid().covers(arrival->feet)) {
        const int from = model.add_target(Target::of(entrance));
        solver.add_teleport(from, model.add_pose(*arrival));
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
