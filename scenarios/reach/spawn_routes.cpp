// Decides whether each spawn leads into the game, and reports `unreachable` for one that does not. A spawn must get to
// a goal, and to its own team's if that has one. In a level with no goal, it must get to the main ground.
#include <fmt/core.h>

#include "agents/reach/dead_ends.h"
#include "core/lists.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// The main ground is sought among this many of the largest components.
constexpr std::size_t max_main_grounds_tried = 4;

// The goals that some spawn gets to, and that `is_wanted` accepts.
template <typename IsWanted>
std::vector<Objective> reached_goals(const Reach& reach, const IsWanted& is_wanted) {
  std::vector<Objective> goals;
  for (const Objective& goal : reach.objectives) {
    if (goal.is_goal && reach.result_of(goal).reachable == true && is_wanted(goal)) goals.push_back(goal);
  }
  return goals;
}

bool has_own_goal(const Reach& reach, const Spawn& spawn) {
  return !spawn.team.empty() && std::ranges::any_of(reach.objectives, [&](const Objective& goal) {
    return goal.is_goal && goal.team == spawn.team && reach.is_required(goal);
  });
}

// Whether the component leads to a target or to a spawn elsewhere, or holds several spawns.
bool is_played_on(Reach& reach, int component) {
  Question question{{component}, mapped(reach.objectives, &Objective::node), Question::Extent::AnyWanted};
  const ComponentSet own(reach.solver->graph(), {component});
  std::ranges::copy_if(reach.starts, std::back_inserter(question.wanted), [&](int start) { return !own.has(start); });
  const auto spawns_on_it = std::ranges::count_if(reach.starts, [&](int start) { return own.has(start); });
  return spawns_on_it > 1 || reach.solver->ask(question).any() == Answer::Proven;
}

bool is_reached_by_most(Reach& reach, int component) {
  const auto gets_there = [&](int start) { return reach.solver->ask({{start}, {component}}).any() == Answer::Proven; };
  return 2 * std::ranges::count_if(reach.starts, gets_there) > std::ssize(reach.starts);
}

// The middle of the largest ground. If that leads nowhere, as a floor far below the level does, it is the largest that
// most spawns lead to, if there is one.
int main_ground_of(Reach& reach) {
  const MoveGraph& graph = reach.solver->graph();
  std::vector<std::pair<double, int>> largest;
  for (const int component : graph.components_from(reach.starts)) {
    if (graph.nodes()[component].target < 0) largest.emplace_back(-graph.area_of(component), component);
  }
  std::ranges::sort(largest);
  largest.resize(std::min(largest.size(), max_main_grounds_tried));
  auto found = largest.begin();
  if (!is_played_on(reach, found->second))
    found = std::find_if(found + 1, largest.end(), [&](const auto& e) { return is_reached_by_most(reach, e.second); });
  return graph.middle_of(graph.component_of((found == largest.end() ? largest.front() : *found).second));
}

// The way from a spawn to any of the ends, which is to the first end if none is proven.
Objective way_to_any(Reach& reach, int start, const std::vector<Objective>& ends) {
  Outcome outcome;
  if (reach.progression && ends.front().is_goal) {
    outcome.answers = reach.progression->decide_any(reach.shut_starts[start], mapped(ends, &Objective::shut_node));
  } else {
    outcome = reach.solver->ask({{reach.starts[start]}, mapped(ends, &Objective::node), Question::Extent::AnyWanted});
  }
  const Objective& end = ends[std::ranges::find(outcome.answers, outcome.any()) - outcome.answers.begin()];
  return {.result = reach.spawns[start].result,
          .node = end.node,
          .is_spawn = true,
          .answer = outcome.any(),
          .shut_node = end.shut_node,
          .start = start,
          .end_name = end.is_goal ? reach.result_of(end).name : "the main ground"};
}

// Spawns on one component share their cause, which is costly to find.
void explain(Reach& reach, Objective& way) {
  const ComponentSet here(reach.solver->graph(), {reach.starts[way.start]});
  const auto same = std::ranges::find_if(reach.objectives, [&](const Objective& other) {
    return other.is_spawn && other.cause && other.node == way.node && here.has(reach.starts[other.start]);
  });
  if (same != reach.objectives.end()) {
    way.cause = same->cause;
  } else if (reach.progression &&
             reach.solver->ask({{reach.starts[way.start]}, {way.node}}).any() != Answer::Impossible) {
    way.cause = cause_of_lock(reach, {reach.shut_starts[way.start]}, way);
  } else {
    add_causes(reach, {reach.starts[way.start]}, {&way});
  }
}

void report(Reach& reach, Objective& way, Severity severity, std::string_view remark) {
  const TargetResult& spawn = reach.result_of(way);
  if (way.answer == Answer::Impossible) {
    explain(reach, way);
    const auto same = std::ranges::find_if(reach.output.findings, [&](const Finding& other) {
      return other.code == "unreachable" && other.severity == severity && is_same_obstacle(*other.cause, *way.cause);
    });
    if (same != reach.output.findings.end()) return same->consequences.push_back(spawn.name);
    reach
        .add_finding("unreachable", severity, spawn.name, spawn.position,
                     fmt::format("{} cannot get from {} to {}{}: {}", player_body, spawn.name, way.end_name, remark,
                                 way.cause->description))
        .cause = way.cause;
  } else if (way.answer == Answer::Undecided && severity == Severity::Error) {
    reach.output.doubts.push_back(
        {"unreachable", spawn.name, spawn.position,
         fmt::format("the body found no route from {} to {}, but one could not be ruled out", spawn.name, way.end_name),
         DoubtKind::Unproven});
  }
}

// Players who face each other across a chasm can still fight, and jump in to spawn elsewhere.
bool is_across_a_chasm(Reach& reach, const Objective& way) {
  const int start = reach.starts[way.start];
  return reach.solver->is_open_to({start}, {way.node}).front() && can_die_from(*reach.solver, start) == Answer::Proven;
}

void follow(Reach& reach, int start, const std::vector<Objective>& ends) {
  const bool has_goal = ends.front().is_goal;
  Objective way = way_to_any(reach, start, ends);
  if (way.answer == Answer::Proven && (has_goal || !reach.progression)) run_objective(reach, way);
  const bool is_tolerated = way.answer != Answer::Proven && !has_goal && is_across_a_chasm(reach, way);
  report(reach, way, is_tolerated ? Severity::Warning : Severity::Error, "");
  reach.spawns[start].leads_on = way.answer == Answer::Proven;
  reach.result_of(way).reachable =
      way.answer == Answer::Undecided ? std::nullopt : std::optional(way.answer == Answer::Proven);
  reach.objectives.push_back(std::move(way));
}

void follow_to_goals(Reach& reach, int start) {
  Spawn& spawn = reach.spawns[start];
  const bool has_own = has_own_goal(reach, spawn);
  const std::vector<Objective> goals =
      reached_goals(reach, [&](const Objective& goal) { return !has_own || goal.team == spawn.team; });
  spawn.homes = mapped(goals, &Objective::node);
  spawn.shut_homes = mapped(goals, &Objective::shut_node);
  // A goal that nobody gets to is reported already, and not once more for each spawn.
  const auto is_run_from_here = [&](const Objective& goal) { return goal.run && goal.start == start; };
  if (!goals.empty() && std::ranges::none_of(goals, is_run_from_here)) follow(reach, start, goals);
}

// In capture the flag a team must get to the other's goal too. In a race it need not, and nothing in the names tells
// the two apart. The games that pick spawns from a pool are shooters, whose teams' goals are flags.
void check_rival_goals(Reach& reach) {
  const bool are_flags = reach.level().has_spawn_pool;
  std::vector<std::string> reported;  // teams
  for (int start = 0; start < std::ssize(reach.spawns); ++start) {
    const Spawn& spawn = reach.spawns[start];
    if (!spawn.leads_on || spawn.homes.empty() || !has_own_goal(reach, spawn) || has(reported, spawn.team)) continue;
    const std::vector<Objective> rivals =
        reached_goals(reach, [&](const Objective& goal) { return !goal.team.empty() && goal.team != spawn.team; });
    if (rivals.empty()) continue;
    Objective way = way_to_any(reach, start, rivals);
    if (way.answer == Answer::Proven) continue;
    report(reach, way, are_flags ? Severity::Error : Severity::Warning,
           are_flags ? "" : ", as it must if that is a flag to capture");
    reported.push_back(spawn.team);
  }
}

// With no goal, the player must always be able to get back to a spawn, or to the ground that they all lead to.
void follow_to_main_ground(Reach& reach) {
  std::vector<int> homes = reach.starts;
  std::vector<int> shut_homes = reach.shut_starts;
  if (reach.starts.size() > 1) {
    const int middle = main_ground_of(reach);
    for (int start = 0; start < std::ssize(reach.starts); ++start)
      follow(reach, start, {{.result = -1, .node = middle}});
    homes.push_back(middle);
    const MoveGraph& graph = reach.solver->graph();
    // Shut doors may cut the main ground into pieces, and the player may come down onto any of them.
    for (const Move& move : reach.progression ? graph.moves() : std::vector<Move>{}) {
      if (graph.component_of(move.to) != graph.component_of(middle)) continue;
      const int under = reach.progression->regions().solver().model().node_under(graph.nodes()[move.to].state());
      if (under >= 0) shut_homes.push_back(under);
    }
  }
  for (Spawn& spawn : reach.spawns) {
    spawn.homes = homes;
    spawn.shut_homes = shut_homes;
  }
}

}  // namespace

void check_spawn_routes(Reach& reach) {
  if (!reach.has_goal()) return follow_to_main_ground(reach);
  for (int start = 0; start < std::ssize(reach.starts); ++start) follow_to_goals(reach, start);
  check_rival_goals(reach);
}

}  // namespace levelproof
