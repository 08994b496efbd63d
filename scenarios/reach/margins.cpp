// Reports targets that the player reaches with less than 3 cm to spare: `marginal`.
#include <fmt/core.h>

#include "agents/reach/nodes.h"
#include "metrics/findings/obstacle.h"
#include "scenarios/reach/stages.h"

namespace levelproof {
namespace {

constexpr double margin_m = 0.03;
constexpr int clumsy_rounds = 12;

// A body that fails wherever the real one passes by less than the margin. A millimetre of slack lets exactly 3 cm pass.
Body clumsier(Body body) {
  const double loss = margin_m - 2 * height_tolerance_m;
  body.radius += loss / 2;
  body.height += loss;
  if (body.crouch_height > 0) body.crouch_height += loss;
  body.step = std::max(0.0, body.step - loss);
  body.jump_height = std::max(0.0, body.jump_height - loss);
  body.max_drop = std::max(0.0, body.max_drop - loss);
  body.reach = std::max(0.0, body.reach - loss / 2);
  return body;
}

std::optional<Obstacle> tightest_obstacle(const Reach& reach, int run, const ReachModel& clumsy,
                                          const ComponentSet& known) {
  const std::vector<BodyState> states = reach.runs->states_of(run);
  std::optional<Obstacle> tightest;
  for (const auto stretch : unproven_stretches(states, clumsy, known)) {
    for (const Limit limit : {Limit::Width, Limit::Headroom, Limit::Ledge, Limit::Gap, Limit::Drop}) {
      if (reach.controller().body().flies && limit != Limit::Width && limit != Limit::Headroom) continue;
      const std::optional<Obstacle> obstacle = measure(limit, reach.controller(), stretch, reach.controller().body());
      if (obstacle && obstacle->margin() < (tightest ? tightest->margin() : margin_m)) tightest = obstacle;
    }
    if (tightest) break;
  }
  return tightest;
}

// A stretch that begins where the clumsier body cannot stand is tight, unless it begins at the spawn.
bool is_tight(const Reach& reach, int index) {
  const Stretch& stretch = (*reach.runs)[index];
  CharacterController leader = reach.runs->controller_of(index);
  CharacterController follower(leader.world(), reach.doors(), clumsier(leader.body()));
  const std::optional<BodyState> start = follower.settle(stretch.route.legs.front().start.feet);
  if (!start || !start->is_standing()) return (*reach.runs)[stretch.before].before >= 0;
  return !can_follow(follower, *start, leader, stretch.route);
}

// The objectives whose route the clumsier body cannot follow.
std::vector<const Objective*> tight_objectives(const Reach& reach) {
  std::map<int, bool> known;  // by stretch
  const auto is_tight_once = [&](int stretch) {
    if (!known.contains(stretch)) known[stretch] = is_tight(reach, stretch);
    return known[stretch];
  };
  std::vector<const Objective*> tight;
  for (const Objective& objective : reach.objectives) {
    if (objective.run && !objective.is_secret &&
        std::ranges::any_of(reach.runs->stretches_of(*objective.run), is_tight_once))
      tight.push_back(&objective);
  }
  return tight;
}

// The clumsier body may have another, roomier path from the starts. `reported` holds the obstacles of earlier calls.
void report_tight(Reach& reach, ReachSolver& solver, const std::vector<int>& starts,
                  const std::vector<const Objective*>& tight, std::vector<Vec3>& reported) {
  Question question{
      copy_nodes(reach.solver->model(), starts, solver.model()), {}, Question::Extent::AllWanted, clumsy_rounds};
  std::erase(question.starts, -1);
  if (question.starts.empty()) return;
  std::vector<const Objective*> asked;
  for (const Objective* objective : tight) {
    const int node = copy_nodes(reach.solver->model(), {objective->node}, solver.model()).front();
    if (node < 0) continue;
    question.wanted.push_back(node);
    asked.push_back(objective);
  }
  const Outcome outcome = solver.ask(question);
  const ComponentSet known(solver.graph(), solver.graph().components_from(question.starts));

  for (std::size_t i = 0; i < asked.size(); ++i) {
    if (outcome.answers[i] == Answer::Proven) continue;
    const std::optional<Obstacle> obstacle = tightest_obstacle(reach, *asked[i]->run, solver.model(), known);
    if (!obstacle ||
        std::ranges::any_of(reported, [&](const Vec3& p) { return distance(p, obstacle->position) < same_obstacle_m; }))
      continue;
    reported.push_back(obstacle->position);
    const TargetResult& result = reach.result_of(*asked[i]);
    const Cause cause = cause_of(*obstacle, reach.level(), player_body);
    Finding& finding = reach.add_finding(
        "marginal", Severity::Warning, result.name, obstacle->position,
        fmt::format("{} is reached with less than 3 cm to spare: {}", reach.name_of_end(*asked[i]), cause.description));
    finding.cause = cause;
    finding.trail = result.trail;
  }
}

}  // namespace

void check_margins(Reach& reach) {
  std::vector<const Objective*> targets;
  std::vector<const Objective*> ways;  // from spawns
  for (const Objective* objective : tight_objectives(reach))
    (objective->is_spawn ? ways : targets).push_back(objective);
  if (targets.empty() && ways.empty()) return;
  ReachSolver solver(reach.workspace.world(), reach.doors(), clumsier(reach.controller().body()),
                     reach.workspace.bounds(), reach.workspace.threads());
  add_links(reach.level(), solver);
  std::vector<Vec3> reported;
  if (!targets.empty()) report_tight(reach, solver, reach.starts, targets, reported);
  for (const Objective* way : ways) report_tight(reach, solver, {reach.starts[way->start]}, {way}, reported);
}

}  // namespace levelproof
