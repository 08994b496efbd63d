// Reports ground that the player can get to, but from which no goal can be reached: `trap`.
#include <fmt/core.h>

#include "agents/reach/dead_ends.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/cause_search.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// The way out is sought this far around the point where the body came in.
constexpr double way_out_range_m = 5;
constexpr std::size_t max_doubts = 10;

// The goals that are reached; the spawns if the level has no goal. Empty if traps cannot be judged.
std::vector<int> homes_of(const Reach& reach) {
  std::vector<int> goals;
  bool has_goal = false;
  for (const Objective& objective : reach.objectives) {
    has_goal = has_goal || (objective.is_goal && (!objective.is_secret || objective.run));
    if (objective.is_goal && objective.run) goals.push_back(objective.node);
  }
  return has_goal ? goals : reach.starts;
}

// Components that are not proven reachable cost the most to clear, and matter only while the level might pass.
bool might_pass(const Reach& reach) {
  const auto& overrides = reach.workspace.profile().severity;
  const auto is_error = [&](const Finding& finding) {
    return (overrides.contains(finding.code) ? overrides.at(finding.code) : finding.severity) == Severity::Error;
  };
  return !reach.details.guessed_spawn && std::ranges::none_of(reach.output.findings, is_error);
}

// A spawn that is cut off is already reported, and is not a trap as well.
std::vector<int> playable_starts(const Reach& reach, const std::vector<int>& homes) {
  const MoveGraph& graph = reach.solver->graph();
  const ComponentSet safe(graph, graph.components_to(homes));
  std::vector<int> starts = reach.first_start();
  std::ranges::copy_if(reach.starts.begin() + 1, reach.starts.end(), std::back_inserter(starts),
                       [&](int s) { return safe.has(s); });
  return starts;
}

// What keeps the body from going back to the last safe ground on its way in.
std::optional<Cause> cause_of_trap(const Reach& reach, const std::vector<int>& starts, const std::vector<int>& homes,
                                   int trap) {
  const MoveGraph& graph = reach.solver->graph();
  const ComponentSet safe(graph, graph.components_to(homes));
  const std::vector<Hop> path = find_path(graph, starts, trap);
  const auto lost = std::ranges::find_if(path, [&](const Hop& hop) { return !safe.has(hop.node); });
  // A link is not an obstacle that can be measured.
  if (lost == path.begin() || lost == path.end() || graph.nodes()[lost->node].target >= 0) return std::nullopt;
  const int brink = (lost - 1)->node;
  Box window;
  for (const int node : {brink, lost->node}) window.add(graph.nodes()[node].feet);
  return find_causes(reach.workspace,
                     {*reach.solver, {lost->node}, {brink}, window.grown(way_out_range_m), reach.progress, true})
      .front();
}

}  // namespace

void check_traps(Reach& reach) {
  const std::vector<int>& homes = reach.homes = homes_of(reach);
  if (homes.empty()) {
    const std::string message = "traps were not sought, because no goal is reached";
    if (might_pass(reach)) {
      reach.output.doubts.push_back({.code = "trap", .message = message, .kind = DoubtKind::Blocked});
    } else {
      reach.output.notes.push_back({NoteKind::LeftOut, message, {"trap", "soft-lock"}});
    }
    return;
  }
  const std::string_view home = homes == reach.starts ? "a spawn" : "a goal";
  const std::vector<int> starts = playable_starts(reach, homes);
  const DeadEnds dead_ends =
      find_dead_ends(*reach.solver, starts, homes, might_pass(reach) ? reach.possible_components : std::vector<int>{});
  reach.trapped_components = dead_ends.trapped_components;

  std::vector<DeadEnd> undecided = dead_ends.undecided;
  for (const DeadEnd& trap : dead_ends.traps) {
    const std::optional<Route> route = reach.solver->travel(starts, trap.node);
    std::optional<Trail> trail = route ? trail_in_play(reach, shortened(reach.controller(), *route, 1)) : std::nullopt;
    if (!trail) {
      undecided.push_back(trap);
      continue;
    }
    const Vec3 position = reach.solver->graph().nodes()[trap.node].feet;
    const std::optional<Cause> cause = cause_of_trap(reach, starts, homes, trap.node);
    // With every door open it would be no trap.
    Finding& finding = reach.add_finding(
        cause && cause->kind == CauseKind::Locked ? "soft-lock" : "trap", reach.severity_from_spawn(), "", position,
        fmt::format("{} can get to {} but never from there to {}: {}", player_body, reach.at(position), home,
                    cause ? cause->description : "a one-way link leads there"));
    finding.cause = cause;
    finding.trail = std::move(*trail);
  }
  if (undecided.size() > max_doubts) std::ranges::stable_sort(undecided, std::greater(), &DeadEnd::area);
  keep_first(undecided, max_doubts, "largest", "possible traps", {"trap", "soft-lock"}, reach.output);
  for (const DeadEnd& dead_end : undecided) {
    const Vec3 position = reach.solver->graph().nodes()[dead_end.node].feet;
    reach.output.doubts.push_back(
        {"trap", "", position,
         fmt::format("{} may be a trap: the way in, or the way on to {}, was neither travelled nor ruled out",
                     reach.at(position), home),
         DoubtKind::Unproven});
  }
}

}  // namespace levelproof
