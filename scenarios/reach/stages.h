// Declares the stages of the `reach` check, and the state that they share. Each stage has a file of its own.
#pragma once

#include "scenarios/progression/playthrough.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

// Two causes that lie this close together are one obstacle.
inline constexpr double same_obstacle_m = 1;

// Something that the player should get to.
struct Objective {
  int result;  // index into CheckResult::targets
  int node;
  bool is_goal = false;
  bool is_spawn = false;
  bool is_secret = false;
  Answer answer = Answer::Undecided;
  std::optional<Vec3> doubtful_point{};
  std::optional<int> run{};
  std::optional<Cause> cause{};
  bool is_room = false;
  int shut_node = -1;  // the same node in the progression's solver, whose doors are shut
};

// The members of the report that only this check fills.
struct ReachDetails {
  std::optional<Vec3> guessed_spawn;
  std::vector<Island> islands;
  std::vector<GroundPatch> ground;
  std::vector<Step> steps;
  std::vector<int> order_of_play;
  Trail play;
};

struct Reach {
  Workspace& workspace;
  CheckResult& output;
  // In a level whose doors change, this is at first the progression's solver, and later one with every door open that
  // can be opened.
  ReachSolver* solver = nullptr;
  ReachDetails details{};
  std::unique_ptr<Progression> progression{};
  mutable std::optional<Navmesh> navmesh{};  // see navmesh_of()
  std::unique_ptr<Runs> runs{};
  std::unique_ptr<Playthrough> playthrough{};
  ProgressState progress{};        // everything that the player can do
  std::vector<int> shut_starts{};  // the starts in the progression's solver
  std::vector<int> homes{};        // the nodes that must stay within reach; empty if traps cannot be judged
  std::vector<int> starts{};       // the nodes of the usable spawns, or of the guessed one
  std::vector<Objective> objectives{};
  int void_node = -1;  // -1 if the world's edges are open, or out of range
  Answer can_fall_out = Answer::Impossible;
  std::optional<Vec3> doubtful_edge{};
  std::vector<int> possible_components{};  // might be reached, but are not proven to be
  std::vector<int> trapped_components{};
  bool is_search_complete = true;

  [[nodiscard]] const Level& level() const { return workspace.level(); }
  [[nodiscard]] CharacterController& controller() const { return solver->model().controller(); }
  [[nodiscard]] const WorldState& doors() const { return controller().world_state(); }
  [[nodiscard]] TargetResult& result_of(const Objective& objective) const { return output.targets[objective.result]; }
  [[nodiscard]] std::vector<int> first_start() const { return {starts.front()}; }
  // A fault that rests on a guessed spawn may not be the level's.
  [[nodiscard]] Severity severity_from_spawn() const {
    return details.guessed_spawn ? Severity::Warning : Severity::Error;
  }

  [[nodiscard]] std::string at(const Vec3& position) const;
  // m from the spawn, including the steps before the target's own trail.
  [[nodiscard]] double whole_length_of(const TargetResult& target) const;
  Finding& add_finding(std::string code, Severity severity, std::string subject, const Vec3& position,
                       std::string message) const;
};

void check_markers(Reach& reach);         // missing-marker, door-without-key
void place_spawns(Reach& reach);          // spawn-blocked, spawn-overlap
void run_objectives(Reach& reach);        // unreachable
void check_traps(Reach& reach);           // trap
void check_soft_locks(Reach& reach);      // soft-lock
void check_falls(Reach& reach);           // fall-out
void check_margins(Reach& reach);         // marginal
void compare_with_navmesh(Reach& reach);  // navmesh-mismatch
void describe_ground(Reach& reach);       // the ground map, the islands and the metrics

// Records the player's route to the goal, and its runs to the findings.
void record_routes(const Reach& reach);

// Sets the cause of each of these unreachable objectives.
void add_causes(Reach& reach, const std::vector<Objective*>& failed);

// Turns a route that assumes open doors into a run that opens them on the way and ends at the same point.
[[nodiscard]] std::optional<Trail> trail_in_play(Reach& reach, const Route& route);
// The player's navmesh, baked around its starts and targets.
[[nodiscard]] Navmesh& navmesh_of(const Reach& reach);

// False inside a solid or a kill volume, where there can be floors too.
[[nodiscard]] bool is_in_open_air(const Reach& reach, int node);

}  // namespace levelproof
