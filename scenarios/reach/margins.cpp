// Reports targets that the player reaches with less than 3 cm to spare: `marginal`.
#include <fmt/core.h>

#include "agents/reach/nodes.h"
#include "metrics/findings/obstacle.h"
#include "scenarios/reach/stages.h"

namespace levelproof {
namespace {

constexpr int clumsy_rounds = 12;
constexpr double way_round_m = 2;
constexpr int way_round_refinements = 3;

// A body that fails wherever the real one passes by less than the margin. A millimetre of slack lets exactly 3 cm pass.
Body clumsier(Body body) {
  const double loss = margin_m - 2 * height_tolerance_m;
  body.radius += loss / 2;
  body.height += loss;
  if (body.crouch_height > 0) body.crouch_height += loss;
  body.step = std::max(0.0, body.step - loss);
  // A body that can jump loses its 3 cm there, and not once more in each move that follows.
  for (double* extent : {&body.mantle_height, &body.dash_distance, &body.air_jump_height}) {
    if (body.jump_height == 0) *extent = std::max(0.0, *extent - loss);
  }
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

// The clumsier body keeps to the runs of the real one. Runs share their stretches, and so does it.
class Shadow {
 public:
  explicit Shadow(const Reach& reach) : reach_(reach) {}

  bool can_follow(int run) {
    std::optional<BodyState> state;
    for (const int index : reach_.runs->stretches_of(run)) {
      const auto [known, is_new] = ends_.try_emplace(index);
      if (is_new) known->second = follow(index, state);
      state = known->second;
      if (!state) return false;
    }
    return true;
  }

 private:
  // Without a state it begins at the spawn. If it has no room there, no obstacle is to blame, and it is let off.
  [[nodiscard]] std::optional<BodyState> follow(int index, std::optional<BodyState> state) const {
    const Stretch& stretch = (*reach_.runs)[index];
    CharacterController follower(reach_.workspace.world(), reach_.doors(),
                                 clumsier(reach_.runs->controller_of(index).body()));
    if (!state) state = follower.settle(stretch.states.front().feet);
    if (!state || !state->is_alive()) return stretch.end;
    const std::optional<BodyState> end = shadow(follower, *state, stretch.route, stretch.states);
    return end || !state->is_standing() || stretch.route.legs.size() > 1 ? end : go_round(follower, *state, stretch);
  }

  // A taut route squeezes through gaps that are easy to avoid. A small solver shows that for less than a whole one.
  [[nodiscard]] std::optional<BodyState> go_round(CharacterController& follower, const BodyState& start,
                                                  const Stretch& stretch) const {
    const std::optional<BodyState> end = follower.settle(stretch.end.feet);
    if (!end || !end->is_standing() || distance(end->feet, stretch.end.feet) > follower.body().radius)
      return std::nullopt;
    Box window{start.feet, start.feet};
    for (const BodyState& state : stretch.states) window.add(state.feet);
    ReachSolver solver(follower.world(), reach_.doors(), follower.body(), window.grown(way_round_m),
                       reach_.workspace.threads());
    const Target* target = stretch.route.legs.front().ends_at;
    const int from = solver.model().add_pose(start);
    const int to = target != nullptr ? solver.model().add_target(*target) : solver.model().add_pose(*end);
    return solver.ask({{from}, {to}, Question::Extent::AllWanted, way_round_refinements}).any() == Answer::Proven
               ? end
               : std::nullopt;
  }

  const Reach& reach_;
  std::map<int, std::optional<BodyState>> ends_;  // by stretch; nothing where it fell behind
};

std::vector<const Objective*> tight_objectives(const Reach& reach) {
  Shadow clumsy(reach);
  std::vector<const Objective*> tight;
  for (const Objective& objective : reach.objectives) {
    if (objective.run && !objective.is_secret && !clumsy.can_follow(*objective.run)) tight.push_back(&objective);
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
    const TargetResult& result = reach.result_of(*asked[i]);
    // A jump may only just work for a reason that no one size of an obstacle gives, as under a ceiling or off a wall.
    const std::optional<JumpSlack> jump = result.difficulty ? result.difficulty->tightest_jump : std::nullopt;
    if (!obstacle && (!jump || jump->distance >= margin_m)) continue;
    const Vec3 position = obstacle ? obstacle->position : jump->take_off;
    if (std::ranges::any_of(reported, [&](const Vec3& p) { return distance(p, position) < same_obstacle_m; })) continue;
    reported.push_back(position);
    const std::optional<Cause> cause =
        obstacle ? std::optional(cause_of(*obstacle, reach.level(), player_body)) : std::nullopt;
    Finding& finding =
        reach.add_finding("marginal", Severity::Warning, result.name, position,
                          fmt::format("{} is reached with less than 3 cm to spare: {}", reach.name_of_end(*asked[i]),
                                      cause ? cause->description
                                            : fmt::format("the jump from {} to {} only just works", reach.at(position),
                                                          reach.at(jump->landing))));
    finding.cause = cause;
    finding.trail = result.trail;
  }
}

}  // namespace

void check_margins(Reach& reach) {
  check_footings(reach);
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
