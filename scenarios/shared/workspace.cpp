#include "scenarios/shared/workspace.h"

#include <fmt/core.h>
#include <omp.h>

#include "agents/moves/links.h"
#include "core/lists.h"
#include "sim/collision/controller_pool.h"
#include "sim/rooms/room_inference.h"

namespace levelproof {
namespace {

// A copy of the level in which the team's volumes and links act on everybody.
Level level_of_team(Level level, const std::string& team) {
  for (Volume& volume : level.volumes) {
    if (volume.team == team) volume.team.clear();
  }
  for (Marker& marker : level.markers) {
    if (marker.kind == MarkerKind::Link && marker.team == team) marker.team.clear();
  }
  return level;
}

// A jump leaves the ground as fast as before.
Profile under_gravity(Profile profile, const std::optional<double>& gravity) {
  if (!gravity) return profile;
  Body& player = profile.player();
  player.jump_height *= std::exchange(player.gravity, *gravity) / *gravity;
  return profile;
}

}  // namespace

struct Workspace::Team {
  Team(const Workspace& whole, const std::string& name)
      : level(level_of_team(whole.level(), name)), workspace(level, whole.profile(), whole) {}

  Level level;
  Workspace workspace;
};

Workspace::Workspace(const Level& level, const Profile& profile, int threads, StopFlag stop_flag,
                     ControllerFactory controller)
    : shared_(new Shared{level, under_gravity(profile, level.gravity), threads > 0 ? threads : omp_get_max_threads(),
                         std::move(stop_flag), std::move(controller)}) {}

Workspace::Shared& Workspace::requiring(SharedInput input) const {
  constexpr std::array names{"Ground", "Rooms", "Solver"};
  if (has(inputs_, input)) return *shared_;
  throw std::logic_error(fmt::format("a check uses SharedInput::{}, which is not among its `inputs`",
                                     names.at(static_cast<std::size_t>(input))));
}

ReachSetup Workspace::setup_of(const ProgressState& progress) const {
  return {{locks().state_of(progress).open_doors},
          locks().body_with(profile().player(), locks().abilities_of(progress))};
}

const WorldState& Workspace::doors(Doors state) const {
  return shared_->doors.at(static_cast<std::size_t>(state)).get([&] {
    return setup_of(state == Doors::AtStart ? locks().nothing_done() : locks().all_done()).doors;
  });
}

WorldState Workspace::all_shut() const {
  WorldState state = locks().state_of(locks().nothing_done());
  for (const int barrier : locks().barriers()) state.open_doors[barrier] = false;
  return state;
}

const World& Workspace::world() const {
  return shared_->world.get([&] {
    World world(level(), threads());
    world.stop_with(stop_flag());
    if (shared_->controller)
      world.move_player_by(std::make_shared<ControllerPool>(shared_->controller, profile().player(), level()));
    return world;
  });
}

bool Workspace::has_own_world(const std::string& team) const {
  const auto is_its_link = [&](const Marker& marker) { return marker.kind == MarkerKind::Link && marker.team == team; };
  return !team.empty() && (std::ranges::count(level().volumes, team, &Volume::team) > 0 ||
                           std::ranges::any_of(level().markers, is_its_link));
}

Workspace& Workspace::of_team(const std::string& team) {
  if (!has_own_world(team)) return *this;
  const std::scoped_lock lock(shared_->teams_mutex);
  std::shared_ptr<Team>& entry = shared_->teams[team];
  if (!entry) entry = std::make_shared<Team>(*this, team);
  return entry->workspace;
}

const World& Workspace::world_of(const Trail& trail) {
  if (trail.legs.empty() || trail.legs.front().points.empty()) return world();
  const auto apart = [&](const Marker& marker) {
    const bool is_spawn = marker.kind == MarkerKind::Spawn && marker.body == player_body;
    return is_spawn ? distance(marker.position, trail.legs.front().points.front()) : infinity;
  };
  const auto spawn = std::ranges::min_element(level().markers, {}, apart);
  return spawn == level().markers.end() || apart(*spawn) == infinity ? world() : of_team(spawn->team).world();
}

Box Workspace::bounds() const {
  return shared_->bounds.get([&] {
    Box box = world().bounds();
    for (const Marker& marker : level().markers) box.add(Target::of(marker).bounds());
    for (const Volume& volume : level().volumes) box.add(bounds_of(volume.shape));
    return box;
  });
}

const Rooms& Workspace::prepare_rooms() const {
  return requiring(SharedInput::Rooms).rooms.get([&] { return rooms_of(level(), world(), profile().player()); });
}

const Rooms& Workspace::rooms() const {
  shared_->are_rooms_used = true;
  return prepare_rooms();
}

ReachSolver& Workspace::solver(const ReachSetup& setup, const ReachModel* like) const {
  std::deque<ReachSolver>& solvers = requiring(SharedInput::Solver).solvers;
  const std::scoped_lock lock(shared_->solvers_mutex);
  const auto found = std::ranges::find(solvers, setup, &ReachSolver::setup);
  return found != solvers.end() ? *found
                                : solvers.emplace_back(world(), setup.doors, setup.body, bounds(), threads(), like);
}

ReachSolver& Workspace::own_solver(const ReachSetup& setup) {
  const auto found = std::ranges::find(own_solvers_, setup, &ReachSolver::setup);
  if (found != own_solvers_.end()) return *found;
  add_links(level(), own_solvers_.emplace_back(world(), setup.doors, setup.body, bounds(), threads()));
  return own_solvers_.back();
}

std::vector<std::string> add_links(const Level& level, ReachSolver& solver) {
  std::vector<std::string> problems;
  ReachModel& model = solver.model();
  for (const Marker& entrance : level.markers) {
    // A link that has a zone acts on the body by itself.
    if (entrance.kind != MarkerKind::Link || entrance.is_for_bots || !entrance.zone.triangles.empty()) continue;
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
