// Decides whether the player reaches each goal, item, key and room from some spawn, and travels there.
#include <fmt/core.h>

#include "agents/reach/nodes.h"
#include "agents/reach/void_range.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// After the body has failed to repeat this many proven routes to a target, each from another spawn, it is undecided.
constexpr int max_starts_tried = 3;

// The results of all teams are the same entries, from `first_result` on.
void add_objectives(Reach& reach, int first_result) {
  int next_result = first_result;
  const auto add_result = [&](const TargetResult& result) {
    if (next_result == std::ssize(reach.output.targets)) reach.output.targets.push_back(result);
    return next_result++;
  };
  std::vector<ConvexRegion> secrets;
  for (const Volume& volume : reach.level().volumes) {
    if (volume.kind == VolumeKind::Secret) secrets.emplace_back(volume.shape);
  }
  const auto add = [&](const TargetResult& result, Target target, const std::string& team) {
    const bool is_secret = std::ranges::any_of(
        secrets, [&](const ConvexRegion& s) { return s.contains(result.position, height_tolerance_m); });
    reach.objectives.push_back({.result = add_result(result),
                                .node = reach.solver->model().add_target(std::move(target)),
                                .is_goal = result.kind == "goal",
                                .is_secret = is_secret,
                                .is_room = result.kind == "room",
                                .team = team});
  };

  for (const Marker& marker : reach.level().markers) {
    if (marker.kind == MarkerKind::Door || marker.kind == MarkerKind::Link || marker.kind == MarkerKind::Trigger)
      continue;
    const TargetResult result{marker.name, std::string(name_of(marker.kind)), marker.body, marker.position};
    if (marker.body != player_body) {
      add_result(result);
    } else if (marker.kind != MarkerKind::Spawn) {
      add(result, Target::of(marker), marker.team);
      reach.objectives.back().marker = static_cast<int>(&marker - reach.level().markers.data());
    }
  }
  const std::vector<Volume>& volumes = reach.level().volumes;
  std::set<int> passages;
  for (std::size_t i = 0; reach.level().room_graph && i < reach.level().room_graph->rooms.size(); ++i) {
    const Room& room = reach.level().room_graph->rooms[i];
    if (room.kind != RoomKind::Chamber) passages.insert(room.volume);
  }
  for (int i = 0; i < std::ssize(volumes); ++i) {
    if (volumes[i].kind == VolumeKind::Room && !passages.contains(i))
      add({volumes[i].name, "room", std::string(player_body), bounds_of(volumes[i].shape).centre()},
          Target::of(volumes[i]), "");
  }
}

void explore(Reach& reach) {
  Question question{reach.starts, {}, Question::Extent::Everywhere};
  for (const Objective& objective : reach.objectives) question.wanted.push_back(objective.node);
  if (!reach.workspace.has_open_edges() && !is_void_out_of_range(reach.solver->model())) {
    reach.void_node = reach.solver->model().add_target(Target::the_void());
    question.wanted.push_back(reach.void_node);
  }
  const Outcome outcome = reach.solver->ask(question);
  for (std::size_t i = 0; i < reach.objectives.size(); ++i) {
    reach.objectives[i].answer = outcome.answers[i];
    reach.objectives[i].doubtful_point = outcome.doubtful_points[i];
  }
  if (reach.void_node >= 0) {
    reach.can_fall_out = outcome.answers.back();
    reach.doubtful_edge = outcome.doubtful_points.back();
  }
  reach.possible_components = outcome.possible;
  reach.is_search_complete = outcome.is_complete;
  if (!outcome.is_complete && !reach.solver->audit().has_failed())
    reach.output.doubts.push_back({.code = "trap",
                                   .message = "the search ran out of steps before it had covered the level",
                                   .kind = DoubtKind::SearchLimit});
}

// Decides the objectives with the progression search, and then switches to the solver whose doors are open.
std::vector<Answer> decide_by_progression(Reach& reach) {
  Progression& progression = *reach.progression;
  const std::vector<int> nodes = mapped(reach.objectives, &Objective::node);
  std::vector<int> targets = nodes;
  std::ranges::copy(reach.forbidden_nodes, std::back_inserter(targets));
  progression.explore(reach.starts, targets);
  std::vector<Answer> answers = progression.decide(reach.starts, nodes);
  reach.progress = progression.possible_progress(reach.starts);
  const ReachModel& shut = reach.solver->model();
  reach.solver = &reach.workspace.solver(reach.workspace.setup_of(reach.progress), &shut);
  add_links(reach.level(), *reach.solver);
  reach.shut_starts = std::exchange(reach.starts, copy_nodes(shut, reach.starts, reach.solver->model()));
  for (Objective& objective : reach.objectives) {
    objective.shut_node = objective.node;
    objective.node = copy_nodes(shut, {objective.node}, reach.solver->model()).front();
  }
  if (progression.is_too_large())
    reach.output.notes.push_back(
        {NoteKind::LeftOut,
         "there are too many orders in which to spend keys and take one-way passages to try them all"});
  return answers;
}

void travel(Reach& reach, Objective& objective) {
  objective.run = reach.runs->walk(reach.runs->begin(reach.starts[objective.start]), objective.node, reach.doors());
  if (objective.run) {
    reach.result_of(objective).trail = reach.runs->trail_of(*objective.run);
    return;
  }
  const std::vector<int> starts = objective.is_spawn ? std::vector{reach.starts[objective.start]} : reach.starts;
  const bool is_ruled_out = reach.solver->ask({starts, {objective.node}}).any() == Answer::Impossible;
  objective.answer = is_ruled_out ? Answer::Impossible : Answer::Undecided;
}

void play(Reach& reach, Objective& objective) {
  const int start = reach.shut_starts[objective.start];
  std::optional<Plan> plan = reach.progression->plan_to(start, objective.shut_node);
  const auto goal = std::ranges::find_if(reach.objectives, [&](const Objective& e) {
    return e.is_goal && reach.progression->plan_to(start, e.shut_node);
  });
  if (plan && !objective.is_goal && !objective.is_spawn && goal != reach.objectives.end())
    plan = reach.progression->branching_from(*reach.progression->plan_to(start, goal->shut_node), *plan, start,
                                             objective.shut_node);
  std::optional<Playthrough::Position> end = plan ? reach.playthrough->play(start, *plan) : std::nullopt;
  if (end) end = reach.playthrough->go_to(*end, objective.shut_node);
  if (!end) {
    objective.answer = Answer::Undecided;
    return;
  }
  objective.run = end->run;
  TargetResult& result = reach.result_of(objective);
  result.trail = reach.runs->trail_of(end->run, end->step_run);
  result.after = end->step;
  const auto is_earlier_goal = [&](const Objective& other) {
    return other.is_goal && other.run && &other != &objective;
  };
  if (!objective.is_goal || end->step < 0 || std::ranges::any_of(reach.objectives, is_earlier_goal)) return;
  reach.details.order_of_play = reach.playthrough->steps_to(end->step);
  reach.details.play = reach.runs->trail_of(end->run);
}

// Runs from the first spawn that is known to lead there.
void run_from_any_start(Reach& reach, Objective& objective) {
  const MoveGraph& graph = reach.solver->graph();
  const auto leads_there = [&](int start) {
    if (reach.progression) return reach.progression->plan_to(reach.shut_starts[start], objective.shut_node).has_value();
    return ComponentSet(graph, graph.components_from(std::array{reach.starts[start]})).has(objective.node);
  };
  int tries = 0;
  for (int start = 0; start < std::ssize(reach.starts) && tries < max_starts_tried; ++start) {
    if (start + 1 < std::ssize(reach.starts) && !leads_there(start)) continue;
    objective.start = start;
    objective.answer = Answer::Proven;
    run_objective(reach, objective);
    if (objective.answer != Answer::Undecided) return;
    ++tries;
  }
}

// An objective that is reachable with the doors open, but by no order of play, gets a lock as its cause.
void answer_objectives(Reach& reach) {
  push_crates(reach);
  add_forbidden_targets(reach);
  const std::vector<Answer> in_play = reach.progression ? decide_by_progression(reach) : std::vector<Answer>{};
  explore(reach);
  if (reach.progression) {
    reach.runs = std::make_unique<Runs>(reach.progression->regions().solver());
    reach.playthrough =
        std::make_unique<Playthrough>(reach.workspace, *reach.progression, *reach.runs, reach.details.steps);
  }
  for (std::size_t i = 0; i < reach.objectives.size(); ++i) {
    Objective& objective = reach.objectives[i];
    if (reach.progression && in_play[i] == Answer::Impossible && objective.answer != Answer::Impossible)
      objective.cause = cause_of_lock(reach, reach.shut_starts, objective);
    if (reach.progression) objective.answer = in_play[i];
    if (objective.answer == Answer::Proven) run_from_any_start(reach, objective);
    if (objective.run) reach.result_of(objective).reachable = true;
  }
}

// Records the answers for the targets that no team got to, and returns those that are ruled out, as the first has them.
std::vector<Objective*> settle_the_rest(const std::vector<Reach*>& teams) {
  Reach& reach = *teams.front();
  std::vector<Objective*> failed;
  for (std::size_t i = 0; i < reach.objectives.size(); ++i) {
    Objective& objective = reach.objectives[i];
    TargetResult& result = reach.result_of(objective);
    const auto unsure = std::ranges::find(teams, Answer::Undecided, [&](Reach* t) { return t->objectives[i].answer; });
    if (result.reachable != true && unsure == teams.end()) result.reachable = false;
    if (objective.is_secret || result.reachable != false) objective.cause.reset();
    if (objective.is_secret || result.reachable == true) continue;
    if (unsure == teams.end()) {
      failed.push_back(&objective);
      continue;
    }
    const std::optional<Vec3>& point = (*unsure)->objectives[i].doubtful_point;
    reach.output.doubts.push_back({"unreachable", result.name, result.position,
                                   fmt::format("the body found no route to {}, but one{} could not be ruled out",
                                               result.name, point ? " from " + reach.at(*point) : ""),
                                   DoubtKind::Unproven});
  }
  return failed;
}

}  // namespace

void run_objective(Reach& reach, Objective& objective) {
  if (!reach.runs) reach.runs = std::make_unique<Runs>(*reach.solver);
  (reach.progression ? play : travel)(reach, objective);
}

void run_objectives(std::span<Reach> teams) {
  const auto first_result = static_cast<int>(teams.front().output.targets.size());
  std::vector<Reach*> started;
  for (Reach& team : teams) {
    add_objectives(team, first_result);
    if (team.starts.empty()) continue;
    answer_objectives(team);
    started.push_back(&team);
  }
  if (started.empty()) return;
  Reach& reach = *started.front();
  std::vector<Objective*> failed = settle_the_rest(started);
  std::vector<Objective*> unexplained;
  std::ranges::copy_if(failed, std::back_inserter(unexplained),
                       [](const Objective* objective) { return !objective->cause; });
  add_causes(reach, reach.starts, unexplained);
  doubt_within_leeway(reach, failed);
  report_root_causes(reach, failed);
  const bool is_alone = started.size() == 1 && reach.starts.size() == 1;
  if (is_alone && std::ranges::all_of(reach.objectives, &Objective::is_secret)) {
    reach.output.doubts.push_back(
        {.message = "the level has nothing to reach; name a node `goal` or `item_*`, or give --goal X,Y,Z",
         .kind = DoubtKind::NoTarget});
  }
}

}  // namespace levelproof
