// A real controller has no exact limit: now and then it gets up a little more. An objective that is cut off only by so
// little is undecided.
#include <fmt/core.h>

#include "agents/reach/nodes.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

constexpr double leeway_deg = 2;

double leeway_before(const Body& body, const Objective& objective) {
  if (!objective.cause || objective.cause->kind == CauseKind::Locked) return 0;
  return objective.cause->kind == CauseKind::TooSteep ? std::max(body.leeway, body.slope_leeway) : body.leeway;
}

std::vector<Answer> answers_with(Reach& reach, const std::vector<Objective*>& objectives, double leeway) {
  const ReachModel& model = reach.solver->model();
  Body body = model.body();
  body.air_jump_height = air_jump_height_of(body);
  (body.jump_height > 0 ? body.jump_height : body.step) += leeway;
  body.max_slope += leeway_deg;
  ReachSolver& solver = reach.workspace.own_solver({reach.doors(), body});
  const std::vector<int> starts = copy_nodes(model, reach.starts, solver.model());
  return solver.ask({starts, copy_nodes(model, mapped(objectives, &Objective::node), solver.model())}).answers;
}

}  // namespace

void doubt_within_leeway(Reach& reach, std::vector<Objective*>& failed) {
  const auto doubt = [&](Objective& objective, const std::string& message) {
    TargetResult& result = reach.result_of(objective);
    result.reachable.reset();
    objective.answer = Answer::Undecided;
    reach.output.doubts.push_back({"unreachable", result.name, objective.cause->position,
                                   fmt::format("{} {}", result.name, message), DoubtKind::Imprecise});
    objective.cause.reset();
  };
  std::map<double, std::vector<Objective*>> by_leeway;
  for (Objective* objective : failed)
    by_leeway[leeway_before(reach.controller().body(), *objective)].push_back(objective);
  by_leeway.erase(0);
  bool is_key_in_doubt = false;
  for (const auto& [leeway, objectives] : by_leeway) {
    const std::vector<Answer> answers = answers_with(reach, objectives, leeway);
    for (std::size_t i = 0; i < objectives.size(); ++i) {
      if (answers[i] == Answer::Impossible) continue;
      doubt(*objectives[i], fmt::format("may be cut off, but by less than the leeway of {:.2f} m: {}", leeway,
                                        objectives[i]->cause->description));
      is_key_in_doubt = is_key_in_doubt || reach.result_of(*objectives[i]).kind == "key";
    }
  }
  for (Objective* objective : failed) {
    if (is_key_in_doubt && objective->cause && objective->cause->kind == CauseKind::Locked)
      doubt(*objective, "lies behind a lock, and a key may be cut off");
  }
  std::erase_if(failed, [](const Objective* objective) { return objective->answer == Answer::Undecided; });
}

}  // namespace levelproof
