// Holds the results that checks share: the collision world, the reach solvers, the reachable ground, the rooms and the
// tour. Each is made when it is first asked for. All but the solvers are read-only from then on.
#pragma once

#include "agents/progression/locks.h"
#include "agents/reach/solver.h"
#include "core/once.h"
#include "scenarios/check.h"
#include "scenarios/shared/progress_meter.h"
#include "sim/rooms/rooms.h"
#include "sim/visibility/lens.h"
#include "sim/visibility/mesh_rays.h"

namespace levelproof {

// The ground that the player gets to with every door open that has a key.
struct ReachableGround {
  std::vector<GroundPatch> patches;
  std::vector<int> starts;  // nodes of the solver for Workspace::unlocked_setup()
  bool is_spawn_guessed;
  std::vector<Vec3> start_feet{};
  std::vector<Vec3> middles{};  // of each connected component
};

struct Tour;

// The camera's pose at each tick of each leg of the tour.
using CameraPaths = std::vector<std::vector<Pose>>;

class Workspace {
 public:
  // It has every input. `threads` is 0 for every core.
  Workspace(const Level& level, const Profile& profile, int threads, StopFlag stop_flag = {},
            ControllerFactory controller = {});
  // For a changed level or profile, with the threads, the stop flag and the controller of the other.
  Workspace(const Level& level, const Profile& profile, const Workspace& other)
      : Workspace(level, profile, other.threads(), other.stop_flag(), other.shared_->controller) {}
  // A view of the same results, for a check that may use only these inputs.
  Workspace(const Workspace& whole, std::vector<SharedInput> inputs)
      : shared_(whole.shared_), inputs_(std::move(inputs)) {}

  [[nodiscard]] const Level& level() const { return shared_->level; }
  [[nodiscard]] const Profile& profile() const { return shared_->profile; }
  [[nodiscard]] int threads() const { return shared_->threads; }
  // Its world polls this. A check that makes another world or workspace passes it on.
  [[nodiscard]] const StopFlag& stop_flag() const { return shared_->stop_flag; }
  // Whether `reach` is to find Report::links.
  [[nodiscard]] bool wants_links() const { return shared_->wants_links; }
  void ask_for_links() const { shared_->wants_links = true; }
  [[nodiscard]] ProgressMeter& progress() const { return shared_->progress; }
  [[nodiscard]] const Locks& locks() const { return shared_->locks; }
  [[nodiscard]] bool has_open_edges() const { return profile().open_edges || level().open_edges; }
  // The player's body and the state of the doors after that progress. No trigger is armed.
  [[nodiscard]] ReachSetup setup_of(const ProgressState& progress) const;
  // The same, once every key that the level holds is taken and its doors are open.
  [[nodiscard]] ReachSetup unlocked_setup() const { return setup_of(locks().all_done()); }
  [[nodiscard]] const WorldState& doors(Doors state) const;
  // Every door that can change is shut, and every trigger is armed.
  [[nodiscard]] WorldState all_shut() const;

  [[nodiscard]] const World& world() const;
  // Whether some volume or link acts on this team alone. world() has none of those.
  [[nodiscard]] bool has_own_world(const std::string& team) const;
  // The workspace of the level as that team finds it. It is this one unless the team has a world of its own.
  [[nodiscard]] Workspace& of_team(const std::string& team);
  // The world of the spawn at which the trail begins.
  [[nodiscard]] const World& world_of(const Trail& trail);
  // Covers the world and all markers, which may hang in the air beyond it.
  [[nodiscard]] Box bounds() const;
  [[nodiscard]] const RayScenes& ray_scenes() const { return shared_->ray_scenes; }
  // The level's own rooms, or else inferred ones.
  [[nodiscard]] const Rooms& rooms() const;
  // Makes the rooms in advance. They do not count as `known_rooms()` until a check asks for them.
  const Rooms& prepare_rooms() const;

  // A new one is made sooner with a model `like` it, which has other doors open.
  [[nodiscard]] ReachSolver& solver(const ReachSetup& setup, const ReachModel* like = nullptr) const;
  // A solver that no other check sees, with the level's links in it.
  [[nodiscard]] ReachSolver& own_solver(const ReachSetup& setup);

  // Frees the shared solvers, once no check runs any more. A stop may have left them half changed.
  void drop_solvers() const { shared_->solvers.clear(); }

  // Use them through reachable_ground(), tour_of(), camera_paths_of() and lightmap_bytes_of(), which know how to make
  // them.
  [[nodiscard]] Once<ReachableGround>& ground() const { return requiring(SharedInput::Ground).ground; }
  [[nodiscard]] Once<Tour>& tour() const { return requiring(SharedInput::Solver).tour; }
  [[nodiscard]] Once<CameraPaths>& camera_paths() const { return requiring(SharedInput::Solver).camera_paths; }
  [[nodiscard]] Once<double>& lightmap_bytes() const { return requiring(SharedInput::Solver).lightmap_bytes; }

  // Null unless some check has needed them.
  [[nodiscard]] const Rooms* known_rooms() const {
    return shared_->are_rooms_used ? shared_->rooms.if_made() : nullptr;
  }
  [[nodiscard]] const ReachableGround* known_ground() const { return shared_->ground.if_made(); }

 private:
  struct Team;
  struct Shared {
    const Level& level;
    Profile profile;  // under the level's own gravity
    int threads;
    StopFlag stop_flag;
    ControllerFactory controller;
    bool wants_links = false;
    ProgressMeter progress{};
    Locks locks{level};
    std::array<Once<WorldState>, 2> doors{};
    Once<World> world{};
    Once<Box> bounds{};
    RayScenes ray_scenes{};
    Once<Rooms> rooms{};
    std::atomic<bool> are_rooms_used = false;
    Once<ReachableGround> ground{};
    Once<Tour> tour{};
    Once<CameraPaths> camera_paths{};
    Once<double> lightmap_bytes{};
    std::mutex solvers_mutex{};
    std::deque<ReachSolver> solvers{};
    std::mutex teams_mutex{};
    std::map<std::string, std::shared_ptr<Team>> teams{};
  };

  [[nodiscard]] Shared& requiring(SharedInput input) const;

  std::shared_ptr<Shared> shared_;
  std::vector<SharedInput> inputs_{SharedInput::Ground, SharedInput::Rooms, SharedInput::Solver};
  std::deque<ReachSolver> own_solvers_;
};

// Each of these is made by the check that knows how, and here if that check has not run.
[[nodiscard]] const ReachableGround& reachable_ground(Workspace& workspace);
[[nodiscard]] const CameraPaths& camera_paths_of(Workspace& workspace);
// The memory that the level's lightmaps would take, or nothing if it has no lights. Nothing is baked.
[[nodiscard]] std::optional<double> lightmap_bytes_of(Workspace& workspace);

// Two checks may each list the same marker as a target.
[[nodiscard]] inline bool is_same_target(const TargetResult& a, const TargetResult& b) {
  return a.name == b.name && a.body == b.body && a.position == b.position;
}

// Lets the solver's body take the level's links. Returns a sentence for each link that cannot be taken.
std::vector<std::string> add_links(const Level& level, ReachSolver& solver);

}  // namespace levelproof
