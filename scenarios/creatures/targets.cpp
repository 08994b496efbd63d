// Checks that each creature fits at its spawns and can reach its goals.
#include <fmt/core.h>

#include "core/parallel.h"
#include "metrics/findings/fingerprint.h"
#include "metrics/findings/lack_of_room.h"
#include "scenarios/creatures/creature_reach.h"
#include "scenarios/creatures/stages.h"

namespace levelproof {
namespace {

TargetResult& result_of(const Marker& marker, CheckResult& output) {
  const TargetResult own{marker.name, std::string(name_of(marker.kind)), marker.body, marker.position};
  const auto found =
      std::ranges::find_if(output.targets, [&](const TargetResult& other) { return is_same_target(other, own); });
  return found != output.targets.end() ? *found : output.targets.emplace_back(own);
}

bool is_secret(const Level& level, const Marker& marker) {
  return std::ranges::any_of(level.volumes, [&](const Volume& volume) {
    return volume.kind == VolumeKind::Secret &&
           ConvexRegion(volume.shape).contains(marker.position, height_tolerance_m);
  });
}

void report_blocked_spawns(const Level& level, const Species& species, CheckResult& output) {
  const Environment& environment = species.environment;
  for (const Marker* spawn : species.blocked_spawns) {
    const Cause cause = cause_of_blocked_spawn(environment.world, environment.doors, environment.body, spawn->position,
                                               level, species.name);
    result_of(*spawn, output).reachable = false;
    output.findings.push_back({"spawn-blocked", species.is_assumed ? Severity::Warning : Severity::Error, spawn->name,
                               species.name, spawn->position,
                               fmt::format("{} cannot be used: {}", spawn->name, cause.description), cause});
  }
}

// A level may keep creatures of one kind apart, each with a goal of its own, so the other spawns are tried too.
// `answer` is that for the first spawn.
bool is_cut_off(CreatureReach& reach, const Species& species, const Marker& goal, Answer answer, CheckResult& output) {
  for (auto start = species.starts.begin() + 1; start != species.starts.end(); ++start) {
    Answer its = reach.try_nav_grid(*start, goal).answer;
    if (its != Answer::Proven) its = reach.solve(*start, goal).answer;
    if (its == Answer::Undecided) answer = its;
    if (its != Answer::Proven) continue;
    output.notes.push_back({NoteKind::Remark, fmt::format("{} is reached from {}, but not from {}", goal.name,
                                                          start->name, species.starts.front().name)});
    return false;
  }
  if (answer == Answer::Undecided) {
    const std::string text =
        fmt::format("{} found no route to {}, but one could not be ruled out", species.name, goal.name);
    output.doubts.push_back({"unreachable", goal.name, goal.position, text, DoubtKind::Unproven});
  }
  return answer == Answer::Impossible;
}

// Goals share a finding if one obstacle is in the way to both, or if the way to the one would open the way to the
// other. `companions` are the other spawns on the near side of it.
void report_cut_off_goals(CreatureReach& reach, const Species& species, const std::vector<const Marker*>& goals,
                          const std::vector<std::string>& companions, CheckResult& output) {
  if (goals.empty()) return;
  const std::vector<Cause> causes = reach.causes_of_failing(species.starts.front().feet, goals);
  std::vector<Finding> findings;
  for (std::size_t i = 0; i < goals.size(); ++i) {
    const Marker& goal = *goals[i];
    const auto same = std::ranges::find_if(findings, [&](const Finding& finding) {
      return is_same_obstacle(finding.cause.value(), causes[i]) ||
             reach.ask(finding.position, {&goal}) == Answer::Proven;
    });
    if (same != findings.end()) {
      same->consequences.push_back(goal.name);
      continue;
    }
    findings.push_back({"unreachable", species.is_guess() ? Severity::Warning : Severity::Error, goal.name,
                        species.name, goal.position,
                        fmt::format("{} cannot be reached: {}", goal.name, causes[i].description), causes[i]});
  }
  for (Finding& finding : findings) {
    finding.consequences.insert(finding.consequences.end(), companions.begin(), companions.end());
    output.findings.push_back(std::move(finding));
  }
}

}  // namespace

void check_creature_targets(Workspace& workspace, const Population& population, const Species& species,
                            CheckResult& output) {
  const Level& level = workspace.level();
  std::vector<const Marker*> targets;
  for (const Marker& marker : level.markers) {
    if (marker.body != species.name || (marker.kind != MarkerKind::Spawn && marker.kind != MarkerKind::Goal)) continue;
    result_of(marker, output);
    if (std::ranges::find(species.blocked_spawns, &marker) == species.blocked_spawns.end()) targets.push_back(&marker);
  }
  report_blocked_spawns(level, species, output);
  if (species.starts.empty()) {
    for (const Marker* goal : species.goals) {
      output.doubts.push_back(
          {"unreachable", goal->name, goal->position,
           fmt::format("{} has nowhere to start, so no route to {} was sought", species.name, goal->name),
           DoubtKind::Blocked});
    }
    return;
  }

  CreatureReach reach(workspace, population.squad_context_of(species), species.name, workspace.bounds());
  const CreatureStart& first = species.starts.front();
  std::vector<CreatureRoute> routes(targets.size());
  parallel_for(static_cast<int>(targets.size()), workspace.threads(), [&](int i) {
    const bool is_first = targets[i]->kind == MarkerKind::Spawn && targets[i]->position == first.position;
    routes[i] = is_first ? CreatureRoute{Answer::Proven} : reach.try_nav_grid(first, *targets[i]);
  });
  std::vector<const Marker*> cut_off;
  std::vector<std::string> companions;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Marker& target = *targets[i];
    if (routes[i].answer != Answer::Proven) routes[i] = reach.solve(first, target);
    TargetResult& result = result_of(target, output);
    if (routes[i].answer != Answer::Undecided) result.reachable = routes[i].answer == Answer::Proven;
    result.trail = std::move(routes[i].trail);
    if (target.kind == MarkerKind::Goal && routes[i].answer != Answer::Proven && !is_secret(level, target) &&
        is_cut_off(reach, species, target, routes[i].answer, output))
      cut_off.push_back(&target);
    if (target.kind == MarkerKind::Spawn && routes[i].answer == Answer::Proven && target.position != first.position)
      companions.push_back(target.name);
  }
  report_cut_off_goals(reach, species, cut_off, companions, output);
}

}  // namespace levelproof
