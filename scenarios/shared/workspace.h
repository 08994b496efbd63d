// What is costly and shared between checks. Each part is built once, when it is first asked for.
// scenarios/runner/schedule.h says which checks use it at the same time.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "agents/progression/locks.h"
#include "agents/reach/solver.h"
#include "scenarios/report.h"
#include "sim/navigation/navmesh.h"
#include "sim/rooms/rooms.h"
#include "sim/visibility/lens.h"

namespace levelproof {

// The ground that the player gets to with every door open that has a key.
struct OpenGround {
  std::vector<GroundPatch> patches;
  std::vector<int> starts;  // nodes of the solver in that setting
  bool is_spawn_guessed;
  std::vector<Vec3> start_feet{};
  std::vector<Vec3> middles{};  // of each place
};

struct Tour;

class Workspace {
 public:
  // `threads` is 0 for every core.
  Workspace(const Level& level, const Profile& profile, int threads);

  [[nodiscard]] const Level& level() const { return level_; }
  [[nodiscard]] const Profile& profile() const { return profile_; }
  [[nodiscard]] int threads() const { return threads_; }
  [[nodiscard]] const Locks& locks() const { return locks_; }
  // The player and the doors once all of the facts hold. No trigger is armed.
  [[nodiscard]] ReachSetup setup_of(const ProgressState& progress) const;
  // Every door that can change is shut, and every trigger is armed.
  [[nodiscard]] WorldState all_shut() const;

  [[nodiscard]] const World& world();
  // Of the world and all markers, which may hang in the air beyond it.
  [[nodiscard]] Box bounds();

  // The level's own, or else inferred.
  [[nodiscard]] const Rooms& rooms();
  // Empty until they have been asked for.
  [[nodiscard]] const std::optional<Rooms>& known_rooms() const { return rooms_; }

  [[nodiscard]] ReachSolver& solver(const ReachSetup& setup);
  // On a very large level it covers only the surroundings of the first `focus` that it is given.
  [[nodiscard]] Navmesh& navmesh(const ReachSetup& setup, const std::vector<Vec3>& focus,
                                 Navmesh::Baking baking = Navmesh::Baking::AtOnce);

  // Once a check has found them.
  std::optional<OpenGround> open_ground;
  std::shared_ptr<const Tour> tour;
  std::vector<std::vector<Pose>> camera_paths;  // the camera at each tick of each leg of the tour
  std::optional<double> lightmap_bytes;

 private:
  const Level& level_;
  const Profile& profile_;
  int threads_;
  Locks locks_;
  std::optional<World> world_;
  std::optional<Box> bounds_;
  std::mutex rooms_mutex_;
  std::optional<Rooms> rooms_;

  std::mutex solvers_mutex_;
  std::vector<std::unique_ptr<ReachSolver>> solvers_;
  std::vector<std::tuple<ReachSetup, Navmesh::Baking, std::unique_ptr<Navmesh>>> navmeshes_;
};

// Two checks may each list a marker.
[[nodiscard]] inline bool is_same_target(const TargetResult& a, const TargetResult& b) {
  return a.name == b.name && a.body == b.body && a.position == b.position;
}

// Lets the solver's body take the level's links. Returns a sentence for each link that cannot be taken.
std::vector<std::string> add_links(const Level& level, ReachSolver& solver);

}  // namespace levelproof
