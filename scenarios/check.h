// Runs checks on a level, and lets you add checks of your own.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "level/controller.h"
#include "level/level.h"
#include "level/profile.h"
#include "scenarios/report.h"

namespace levelproof {

// What the built-in checks share. It is not part of the public interface.
class Workspace;

// A result that is costly to make, and that checks therefore share. A check that declares one starts when it is there.
enum class SharedInput : std::uint8_t {
  Ground,          // CheckContext::ground()
  Rooms,           // CheckContext::rooms()
  Solver,          // the solver behind `reach`. Each query refines it, so the checks that use it run one at a time.
  SolverIfFlying,  // the same, but only where the player can fly
};

enum class Doors : std::uint8_t {
  AtStart,   // only those that need no key are open
  Unlocked,  // so is every door whose keys the level holds
};

// Where a moving body first touches a solid.
struct Collision {
  Vec3 feet{};
  Vec3 point{};   // on the solid
  Vec3 normal{};  // from the solid towards the body
};

struct Reachability {
  std::optional<bool> reachable{};  // empty if undecided
  Trail trail{};                    // that the body travelled, if it is reachable
};

// What a check works on. Asking it for an input that the check does not declare throws std::logic_error.
struct CheckContext {
  const Level& level;
  const Profile& profile;
  Workspace& workspace;

  // Throws if the run is to stop, as each of the queries below may. Call it in long loops, and let the exception pass.
  void poll_stop() const;

  // The first point on the line that stops sight, if any.
  [[nodiscard]] std::optional<Vec3> cast_ray(const Vec3& from, const Vec3& to, Doors doors = Doors::AtStart) const;
  // Moves the body's upright capsule or box in a straight line. Sliding along a surface or leaving it is no collision.
  [[nodiscard]] std::optional<Collision> sweep(const Body& body, const Vec3& feet, const Vec3& motion,
                                               Doors doors = Doors::AtStart) const;
  // Whether a walking body that spawns at `from` can touch a goal at `to`. It fetches no keys. Call it from one thread
  // at a time.
  [[nodiscard]] Reachability reach(const Body& body, const Vec3& from, const Vec3& to,
                                   Doors doors = Doors::AtStart) const;

  // All the ground that the player can stand on, and whether it gets there with the doors unlocked.
  [[nodiscard]] const std::vector<GroundPatch>& ground() const;
  // The level's own rooms, or else inferred ones.
  [[nodiscard]] const RoomGraph& rooms() const;
};

// What one check found. Its findings' `view` and `recording` are indices into its own lists.
struct CheckResult {
  std::string why_not_checked{};  // empty unless the level gave it nothing to work on
  std::vector<Finding> findings{};
  std::vector<Doubt> doubts{};
  std::vector<Note> notes{};
  std::map<std::string, double> metrics{};
  std::vector<TargetResult> targets{};  // each replaces what an earlier check said of the same target
  std::vector<View> views{};
  std::vector<Recording> recordings{};
  std::vector<GroundLayer> ground_layers{};
  bool follows_player = false;  // it looked where the player goes, so it cannot pass a level with no spawn or target
  std::function<void(Report&)> add_details{};  // fills the members of the report that belong to this check alone
};

// The work of a check, in one of two forms.
// - It returns its result. It may then run on any thread, beside other checks.
// - It reads and changes the report of the checks before it, and returns false if it had nothing to work on. It then
//   runs alone, on the calling thread, and has every input.
struct CheckFunction
    : std::variant<std::function<CheckResult(const CheckContext&)>, std::function<bool(const CheckContext&, Report&)>> {
  using variant::variant;

  // Runs either form at once, and adds what it finds to the report.
  bool operator()(const CheckContext& context, Report& report) const;
};

struct FindingCode {
  std::string code{};
  Severity severity =
      Severity::Error;  // that `explain` shows; each finding has its own, which the profile may override
  std::string meaning{};
  std::string remedy{};
};

struct Check {
  std::string name{};
  std::vector<FindingCode> codes{};
  CheckFunction run{};
  std::vector<SharedInput> inputs{};
  bool suits_side_views = true;  // if not, it is left out of them
};

struct Progress {
  double share = 0;        // of the work that is done, from 0 to 1; it is rough, but never falls
  std::string activity{};  // the checks that are running, such as "reach (traps), balance"
};

struct CheckOptions {
  std::vector<std::string> only{};  // names of checks; empty for all
  std::vector<std::string> skip{};
  int threads = 0;  // 0 for every core; the report does not depend on it
  // Once a stop is requested, `check` soon returns what it has found, with a doubt for each unfinished check.
  std::stop_token stop{};
  std::function<void(const Progress&)> on_progress{};  // called on any of the threads, but never on two at once
  bool keeps_routes = false;                           // fill Report::routes
  bool keeps_links = false;                            // fill Report::links
  ControllerFactory controller{};  // of a game's own controller, which then moves the player in place of ours
};

[[nodiscard]] std::vector<Check> built_in_checks();

// Throws InputError if the level, the profile or the options cannot be used.
[[nodiscard]] Report check(const Level& level, const Profile& profile = {}, const CheckOptions& options = {},
                           const std::vector<Check>& checks = built_in_checks());

}  // namespace levelproof
