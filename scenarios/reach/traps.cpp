// Reports ground that the player can get to, but from which no goal can be reached: `trap`. It is a warning where the
// player can die, since games respawn.
#include <fmt/core.h>

#include "agents/reach/dead_ends.h"
#include "core/lists.h"
#include "core/text.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/cause_search.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// The way out is sought this far around the point where the body came in.
constexpr double way_out_range_m = 5;
// Among fine detail the range is halved, until there are no more triangles than this.
constexpr int way_out_triangles = 20'000;
constexpr double min_way_out_range_m = 1;
constexpr std::size_t max_doubts = 10;

// Spawns whose players must all be able to get to one of the same nodes.
struct Party {
  std::vector<int> starts;
  std::vector<int> homes;
  std::string home;  // what a message calls them
};

bool is_error(const Reach& reach, const std::string& code, Severity by_default) {
  const auto& overrides = reach.workspace.profile().severity;
  return (overrides.contains(code) ? overrides.at(code) : by_default) == Severity::Error;
}

// Components that are not proven reachable cost the most to clear, and matter only while the level might pass.
bool might_pass(const Reach& reach) {
  return !reach.details.guessed_spawn && std::ranges::none_of(reach.output.findings, [&](const Finding& finding) {
    return is_error(reach, finding.code, finding.severity);
  });
}

// Whoever gets back to the obstacle before a goal, or to a spawn, could go on once that is removed. The floor of a gap
// is a part of it.
Party party_at_obstacles(const Reach& reach) {
  const MoveGraph& graph = reach.solver->graph();
  const ComponentSet reached(graph, graph.components_from(reach.starts));
  std::vector<int> homes = reach.starts;
  for (const Cause& cause : reach.obstacles_of_goals) {
    homes.push_back(nearest_pose(graph, reached, cause.position));
    if (cause.kind != CauseKind::TooFar) continue;
    const double range = cause.measured / 2 + reach.controller().body().radius;
    const Box gap = Box{cause.position, cause.position}.grown({range, infinity, range});
    reach.solver->model().for_each_node_in(gap, [&](int node) {
      if (reached.has(node)) homes.push_back(node);
    });
  }
  return Party{reach.starts, ComponentSet(graph, homes).components(), "a goal, even if its obstacle is removed"};
}

// The first party is everybody, bound for any home. Each team that has goals of its own follows. A spawn that is cut
// off is already reported, and is not a trap as well.
std::vector<Party> parties_of(const Reach& reach) {
  std::vector<Party> parties{{{}, {}, reach.has_goal() ? "a goal" : "a spawn"}};
  for (std::size_t start = 0; start < reach.starts.size(); ++start) {
    const Spawn& spawn = reach.spawns[start];
    if (!spawn.leads_on || spawn.homes.empty()) continue;
    parties.front().starts.push_back(reach.starts[start]);
    for (const int home : spawn.homes) {
      if (!has(parties.front().homes, home)) parties.front().homes.push_back(home);
    }
    const auto same = std::ranges::find(parties.begin() + 1, parties.end(), spawn.homes, &Party::homes);
    Party& party =
        same != parties.end() ? *same : parties.emplace_back(Party{{}, spawn.homes, "a goal of team " + spawn.team});
    party.starts.push_back(reach.starts[start]);
  }
  if (parties.size() == 1) return {};
  const std::size_t all = parties.front().homes.size();
  parties.erase(
      std::remove_if(parties.begin() + 1, parties.end(), [&](const Party& p) { return p.homes.size() == all; }),
      parties.end());
  return parties;
}

Box window_round(const Reach& reach, const Box& way_in) {
  const auto is_dense = [&](double range) {
    int count = 0;
    return reach.workspace.world().any_triangle_in(way_in.grown({range, infinity, range}), reach.doors(),
                                                   [&](const Triangle&) { return ++count > way_out_triangles; });
  };
  double range = way_out_range_m;
  while (range / 2 >= min_way_out_range_m && is_dense(range)) range /= 2;
  return way_in.grown(range);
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
                     {*reach.solver, {lost->node}, {brink}, window_round(reach, window), reach.progress, true})
      .front()
      .cause;
}

// Returns false if the body does not repeat its way in.
bool report_trap(Reach& reach, const Party& party, const DeadEnd& trap) {
  const std::optional<Route> route = reach.solver->travel(party.starts, trap.node);
  std::optional<Trail> trail = route ? trail_in_play(reach, *route) : std::nullopt;
  if (!trail) return false;
  const Vec3 position = reach.solver->graph().nodes()[trap.node].feet;
  const std::optional<Cause> cause = cause_of_trap(reach, party.starts, party.homes, trap.node);
  const bool is_for_good = trap.can_die == Answer::Impossible;
  // With every door open it would be no trap.
  const bool is_lock = is_for_good && cause && cause->kind == CauseKind::Locked;
  Finding& finding = reach.add_finding(
      is_lock ? "soft-lock" : "trap", is_for_good ? Severity::Error : Severity::Warning, "", position,
      fmt::format("{} can get to {} but never from there to {}{}: {}", player_body, reach.at(position), party.home,
                  trap.can_die == Answer::Proven ? ", except by dying" : "",
                  cause ? cause->description : "a one-way link leads there"));
  finding.cause = cause;
  finding.trail = std::move(*trail);
  if (trap.can_die == Answer::Undecided) {
    reach.output.doubts.push_back(
        {"trap", "", position,
         fmt::format("the trap at {} may have no way out at all: a fatal one was neither travelled nor ruled out",
                     reach.at(position)),
         DoubtKind::Unproven});
  }
  return true;
}

// A place where the player can die is at worst a warning, so no verdict depends on whether it is a trap.
bool is_death_harmless(const Reach& reach) { return !is_error(reach, "trap", Severity::Warning); }

void report_undecided(Reach& reach, const Party& party, std::vector<DeadEnd> undecided) {
  if (undecided.size() > max_doubts) std::ranges::stable_sort(undecided, std::greater(), &DeadEnd::area);
  keep_first(undecided, max_doubts, "largest", "possible traps", {"trap", "soft-lock"}, reach.output);
  for (const DeadEnd& dead_end : undecided) {
    const Vec3 position = reach.solver->graph().nodes()[dead_end.node].feet;
    reach.output.doubts.push_back(
        {"trap", "", position,
         fmt::format("{} may be a trap: the way in, or the way on to {}, was neither travelled nor ruled out",
                     reach.at(position), party.home),
         DoubtKind::Unproven});
  }
}

// With a guessed spawn, it is a guess too that the player must be able to get back there.
void note_traps_from_guess(Reach& reach, const std::vector<DeadEnd>& traps) {
  if (traps.empty()) return;
  const auto place_of = [&](const DeadEnd& trap) { return reach.at(reach.solver->graph().nodes()[trap.node].feet); };
  reach.output.notes.push_back({NoteKind::LeftOut,
                                fmt::format("no way leads back to the guessed spawn from {}; with a spawn and a goal, "
                                            "such places are checked as traps",
                                            first_few(mapped(traps, place_of))),
                                {"trap"}});
}

// It is a doubt only while the verdict might be a pass.
void note_left_out(Reach& reach, const std::string& message, std::vector<std::string> codes) {
  if (might_pass(reach)) {
    reach.output.doubts.push_back({.code = codes.front(), .message = message, .kind = DoubtKind::Blocked});
  } else {
    reach.output.notes.push_back({NoteKind::LeftOut, message, std::move(codes)});
  }
}

void note_not_sought(Reach& reach, std::string_view what, std::vector<std::string> codes) {
  note_left_out(reach, fmt::format("{} were not sought, because no goal is reached", what), std::move(codes));
}

void note_passed_over(Reach& reach, int places) {
  note_left_out(
      reach,
      fmt::format("{} among very fine meshes may hold more traps, which are sought once the level has no error",
                  counted(places, "place")),
      {"trap"});
}

// The solver has every wall broken that can be, so it has lost a goal whose route stands on one.
bool is_goal_lost_by_breaking(const Reach& reach) {
  if (std::ranges::none_of(reach.level().markers, &Marker::is_breakable)) return false;
  const ComponentSet reached(reach.solver->graph(), reach.solver->graph().components_from(reach.starts));
  return std::ranges::any_of(
      reach.objectives, [&](const Objective& goal) { return goal.is_goal && goal.run && !reached.has(goal.node); });
}

}  // namespace

void check_traps(Reach& reach) {
  if (is_goal_lost_by_breaking(reach)) {
    return note_left_out(reach,
                         "no way to a goal is left once every breakable wall is broken, so traps were not sought; add "
                         "a way that stands on none of them",
                         {"trap", "soft-lock"});
  }
  std::vector<Party> parties = parties_of(reach);
  if (parties.empty()) {
    if (reach.obstacles_of_goals.empty()) return note_not_sought(reach, "traps", {"trap", "soft-lock"});
    if (reach.progression) note_not_sought(reach, "soft-locks", {"soft-lock"});
    parties.push_back(party_at_obstacles(reach));
  }
  std::vector<int> examined;
  std::size_t harmless = 0;
  int passed_over = 0;
  for (const Party& party : parties) {
    const bool asks_possible = &party == &parties.front() && might_pass(reach);
    const DeadEnds dead_ends =
        find_dead_ends(*reach.solver, party.starts, party.homes,
                       asks_possible ? reach.possible_components : std::vector<int>{}, examined,
                       {.harmless = is_death_harmless(reach) ? SafeEnding::AtEndsOrInDeath : SafeEnding::AtEnds,
                        .has_failed = !might_pass(reach),
                        .are_traps_errors = is_error(reach, "trap", Severity::Error),
                        .is_glance = reach.details.guessed_spawn.has_value()});
    if (&party == &parties.front()) examined = dead_ends.examined;
    std::ranges::copy(dead_ends.trapped_components, std::back_inserter(reach.trapped_components));
    if (reach.details.guessed_spawn) return note_traps_from_guess(reach, dead_ends.traps);
    passed_over += dead_ends.passed_over;
    std::vector<DeadEnd> undecided = dead_ends.undecided;
    for (const DeadEnd& trap : dead_ends.traps) {
      if (!report_trap(reach, {party.starts, dead_ends.homes, party.home}, trap)) undecided.push_back(trap);
    }
    harmless += std::erase_if(undecided, [&](const DeadEnd& dead_end) {
      return dead_end.can_die == Answer::Proven && is_death_harmless(reach);
    });
    report_undecided(reach, party, std::move(undecided));
  }
  if (might_pass(reach)) harmless += doubt_stranding(reach, is_death_harmless(reach));
  if (passed_over > 0) note_passed_over(reach, passed_over);
  if (harmless > 0) {
    reach.output.notes.push_back({NoteKind::LeftOut,
                                  fmt::format("it was not decided whether dying is the only way out of {}",
                                              counted(static_cast<std::ptrdiff_t>(harmless), "place")),
                                  {"trap"}});
  }
}

}  // namespace levelproof
