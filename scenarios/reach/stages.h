// Declares the stages of the `reach` check, and the state that they share. Each stage has a file of its own.
#pragma once

#include "metrics/findings/fingerprint.h"
#include "scenarios/progression/playthrough.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

// A target that is reached with less to spare is `marginal`.
inline constexpr double margin_m = 0.03;

// Something that the player should get to. That of a spawn is the way from it: its node is where that way ends.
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
  int shut_node = -1;      // the same node in the progression's solver, whose doors are shut
  int start = 0;           // index into Reach::starts of the one that its run is from
  std::string team{};      // of a goal
  std::string end_name{};  // of a spawn's way
  int beyond = -1;         // a node on the far side of its cause, if one is known
  int marker = -1;         // index into Level::markers; -1 for a room or a spawn's way
};

// A spawn that the body stands at, or the guessed one.
struct Spawn {
  int result = -1;  // index into CheckResult::targets
  std::string team{};
  bool leads_on = true;           // false if it is not proven to get to its homes, though another spawn is
  std::vector<int> homes{};       // the nodes of which one must stay within reach; empty if its goal is cut off
  std::vector<int> shut_homes{};  // the same in the progression's solver
};

// The members of the report that only this check fills.
struct ReachDetails {
  std::optional<Vec3> guessed_spawn;
  std::vector<Island> islands;
  std::vector<GroundPatch> ground;
  std::vector<Step> steps;
  std::vector<int> order_of_play;
  Trail play;
  NavmeshLinks links;
};

// A team that has volumes or links of its own plays in a world of its own, and so has a Reach of its own. All other
// spawns share one.
struct Reach {
  Workspace& workspace;
  CheckResult& output;
  ReachDetails& details;
  std::string team{};
  // In a level whose doors change, this is at first the progression's solver, and later one with every door open that
  // can be opened.
  ReachSolver* solver = nullptr;
  std::unique_ptr<Progression> progression{};
  std::unique_ptr<Runs> runs{};
  std::unique_ptr<Playthrough> playthrough{};
  ProgressState progress{};        // everything that the player can do
  std::vector<int> shut_starts{};  // the starts in the progression's solver
  std::vector<int> starts{};       // the nodes of the usable spawns, or of the guessed one
  std::vector<Spawn> spawns{};     // one for each start
  std::vector<Objective> objectives{};
  std::vector<int> forbidden_nodes{};  // one for each forbidden volume, in the solver that it begins with
  int void_node = -1;                  // -1 if the world's edges are open, or out of range
  Answer can_fall_out = Answer::Impossible;
  std::optional<Vec3> doubtful_edge{};
  std::vector<Vec3> fall_exits{};          // where each fall that is reported passes below its floor
  std::vector<int> possible_components{};  // might be reached, but are not proven to be
  std::vector<int> trapped_components{};
  std::vector<Cause> obstacles_of_goals{};  // for each goal that is cut off, its own cause and the root of that
  bool is_search_complete = true;

  [[nodiscard]] const Level& level() const { return workspace.level(); }
  [[nodiscard]] CharacterController& controller() const { return solver->model().controller(); }
  [[nodiscard]] const WorldState& doors() const { return controller().world_state(); }
  [[nodiscard]] TargetResult& result_of(const Objective& objective) const { return output.targets[objective.result]; }
  // A secret counts only if it is reached.
  [[nodiscard]] bool is_required(const Objective& objective) const {
    return !objective.is_secret || result_of(objective).reachable == true;
  }
  [[nodiscard]] bool has_goal() const {
    return std::ranges::any_of(objectives, [&](const Objective& e) { return e.is_goal && is_required(e); });
  }
  // A fault that rests on a guessed spawn may not be the level's.
  [[nodiscard]] Severity severity_from_spawn() const {
    return details.guessed_spawn ? Severity::Warning : Severity::Error;
  }

  [[nodiscard]] std::string at(const Vec3& position) const;
  // What a message calls the end of the objective's run.
  [[nodiscard]] std::string name_of_end(const Objective& objective) const;
  // m from the spawn, including the steps before the target's own trail.
  [[nodiscard]] double whole_length_of(const TargetResult& target) const;
  Finding& add_finding(std::string code, Severity severity, std::string subject, const Vec3& position,
                       std::string message) const;
};

void check_markers(Reach& reach);                    // missing-marker, door-without-key
void place_spawns(std::span<Reach> teams);           // spawn-blocked, spawn-overlap
void run_objectives(std::span<Reach> teams);         // unreachable, of a target
void check_spawn_routes(Reach& reach);               // unreachable, of a spawn
void check_traps(Reach& reach);                      // trap
void check_soft_locks(Reach& reach);                 // soft-lock
void check_falls(Reach& reach);                      // fall-out
void check_forbidden_volumes(Reach& reach);          // out-of-bounds
void check_sequences(Reach& reach);                  // sequence-break, lock-bypassed
void rate_difficulty(Reach& reach);                  // the targets' difficulty
void check_margins(Reach& reach);                    // marginal
void check_footings(Reach& reach);                   // marginal, for a box on a narrow rim
void compare_with_navmesh(Reach& reach);             // navmesh-mismatch
void describe_ground(std::span<const Reach> teams);  // the ground map, the islands and the metrics

// The least slack and the most moves, of all targets and of the goals.
void add_difficulty_metrics(CheckResult& output);

// Adds a target for each forbidden volume to the solver, and keeps their nodes.
void add_forbidden_targets(Reach& reach);

// Doubts each route that stands on a breakable wall which that touch would break.
void doubt_standing_on_breakables(Reach& reach);
// Doubts each mover, and the ground in its way, that the body might get to and finds no way off. Returns how many it
// left only by dying, if it may.
[[nodiscard]] std::size_t doubt_stranding(Reach& reach, bool may_die);
// Comes before the objectives are answered, and may change the solver and the start: soft-lock, of a crate.
void push_crates(Reach& reach);

// Doubts what a game's own controller cannot play, and a run in which it did more than its profile allows.
void doubt_game_controller(Reach& reach);

// Adds the team's off-mesh links to the details.
void find_navmesh_links(const Reach& reach);

// Doubts each hatch and trigger that might hide a soft-lock. The homes are nodes of the progression's solver.
void doubt_unplayed(Reach& reach, const std::vector<int>& shut_homes);

// Records the player's route to the goal, and its runs to the findings. The workspace is the whole check's.
void record_routes(const Reach& reach, Workspace& workspace);

// Travels to a proven objective from its start. It is no longer proven if the body fails.
void run_objective(Reach& reach, Objective& objective);
// Sets the cause of each of these objectives, which the starts do not lead to.
void add_causes(Reach& reach, const std::vector<int>& starts, const std::vector<Objective*>& failed);
// Takes out those that the body's leeway might let it get to, and doubts them.
void doubt_within_leeway(Reach& reach, std::vector<Objective*>& failed);
// Replaces the objective's cause, a lock, if there is an obstacle on another way to it. Returns whether it did.
bool find_way_round_locks(Reach& reach, Objective& objective);
// A node, near the reached ground, of the first island on the way to the given one, which is a component.
[[nodiscard]] int first_island_before(const Reach& reach, const ComponentSet& reached, int island);
// Adds one `unreachable` for each root cause of these objectives.
void report_root_causes(Reach& reach, std::vector<Objective*> failed);
// The cause for an objective that open doors would let the starts get to, but no order of play does.
[[nodiscard]] Cause cause_of_lock(Reach& reach, const std::vector<int>& shut_starts, const Objective& objective);

// Turns a route that assumes open doors into a run that opens them on the way and ends at the same point.
[[nodiscard]] std::optional<Trail> trail_in_play(Reach& reach, const Route& route);

// False inside a solid or a kill volume, where there can be floors too.
[[nodiscard]] bool is_in_open_air(const Reach& reach, int node);

}  // namespace levelproof
