// Decides whether the player reaches each goal, item, key, room and spawn, travels there, and reports `unreachable`.
#include <fmt/core.h>

#include "agents/reach/void_range.h"
#include "core/text.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/cause_search.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

void add_objectives(Reach& reach) {
  std::vector<ConvexRegion> secrets;
  for (const Volume& volume : reach.level().volumes) {
    if (volume.kind == VolumeKind::Secret) secrets.emplace_back(volume.shape);
  }
  const auto add = [&](TargetResult result, Target target) {
    const bool is_secret = std::ranges::any_of(
        secrets, [&](const ConvexRegion& s) { return s.contains(result.position, height_tolerance_m); });
    reach.objectives.push_back({.result = static_cast<int>(reach.output.targets.size()),
                                .node = reach.solver->model().add_target(std::move(target)),
                                .is_goal = result.kind == "goal",
                                .is_secret = is_secret,
                                .is_room = result.kind == "room"});
    reach.output.targets.push_back(std::move(result));
  };

  for (const Marker& marker : reach.level().markers) {
    if (marker.kind == MarkerKind::Door || marker.kind == MarkerKind::Link || marker.kind == MarkerKind::Trigger)
      continue;
    const TargetResult result{marker.name, std::string(name_of(marker.kind)), marker.body, marker.position};
    if (marker.body != player_body) {
      reach.output.targets.push_back(result);
    } else if (marker.kind != MarkerKind::Spawn) {
      add(result, Target::of(marker));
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
          Target::of(volumes[i]));
  }
}

void explore(Reach& reach) {
  Question question{reach.first_start(), {}, Question::Extent::Everywhere};
  for (const Objective& objective : reach.objectives) question.wanted.push_back(objective.node);
  if (!reach.workspace.has_open_edges() && !is_void_out_of_range(reach.solver->model())) {
    reach.void_node = reach.solver->model().add_target(Target::the_void());
    question.wanted.push_back(reach.void_node);
  }
  Outcome outcome = reach.solver->ask(question);
  for (std::size_t i = 0; i < reach.objectives.size(); ++i) {
    reach.objectives[i].answer = outcome.answers[i];
    reach.objectives[i].doubtful_point = outcome.doubtful_points[i];
  }

  // A spawn that the first does not lead to opens more ground, with its own falls and traps.
  if (std::ranges::any_of(reach.objectives,
                          [](const Objective& e) { return e.is_spawn && e.answer != Answer::Proven; })) {
    question.starts = reach.starts;
    outcome = reach.solver->ask(question);
  }
  if (reach.void_node >= 0) {
    reach.can_fall_out = outcome.answers.back();
    reach.doubtful_edge = outcome.doubtful_points.back();
  }
  reach.possible_components = outcome.possible;
  reach.is_search_complete = outcome.is_complete;
  if (!outcome.is_complete)
    reach.output.doubts.push_back({.code = "trap",
                                   .message = "the search ran out of steps before it had covered the level",
                                   .kind = DoubtKind::SearchLimit});
}

// Decides the objectives with the progression search, and then switches to the solver whose doors are open.
std::vector<Answer> decide_by_progression(Reach& reach) {
  Progression& progression = *reach.progression;
  const std::vector<int> nodes = mapped(reach.objectives, &Objective::node);
  std::vector<Answer> answers = progression.decide(reach.starts, nodes);
  reach.progress = progression.possible_progress(reach.starts);
  const ReachModel& shut = reach.solver->model();
  reach.solver = &reach.workspace.solver(reach.workspace.setup_of(reach.progress));
  add_links(reach.level(), *reach.solver);
  reach.shut_starts = std::exchange(reach.starts, copy_nodes(shut, reach.starts, reach.solver->model()));
  for (Objective& objective : reach.objectives) {
    objective.shut_node = objective.node;
    const auto start = std::ranges::find(reach.shut_starts, objective.node) - reach.shut_starts.begin();
    objective.node =
        objective.is_spawn ? reach.starts[start] : copy_nodes(shut, {objective.node}, reach.solver->model()).front();
  }
  if (progression.is_too_large())
    reach.output.notes.push_back(
        {NoteKind::LeftOut,
         "there are too many orders in which to spend keys and take one-way passages to try them all"});
  return answers;
}

void travel(Reach& reach, Objective& objective) {
  objective.run = reach.runs->walk(reach.runs->begin(reach.starts.front()), objective.node, reach.doors());
  if (objective.run) {
    reach.result_of(objective).trail = reach.runs->trail_of(*objective.run);
  } else {
    objective.answer = reach.solver->ask({reach.first_start(), {objective.node}}).any() == Answer::Impossible
                           ? Answer::Impossible
                           : Answer::Undecided;
  }
}

void play(Reach& reach, Objective& objective) {
  const int start = reach.shut_starts.front();
  std::optional<Plan> plan = reach.progression->plan_to(start, objective.shut_node);
  const auto goal = std::ranges::find_if(reach.objectives, [&](const Objective& e) {
    return e.is_goal && reach.progression->plan_to(start, e.shut_node);
  });
  if (plan && !objective.is_goal && goal != reach.objectives.end())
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

// An objective that is reachable with the doors open, but by no order of play, gets a lock as its cause.
void answer_objectives(Reach& reach) {
  const std::vector<Answer> in_play = reach.progression ? decide_by_progression(reach) : std::vector<Answer>{};
  explore(reach);
  if (std::ranges::none_of(reach.objectives, [](const Objective& e) { return e.answer == Answer::Proven; }) &&
      !reach.progression)
    return;
  reach.runs = std::make_unique<Runs>(reach.progression ? reach.progression->regions().solver() : *reach.solver,
                                      navmesh_of(reach));
  if (reach.progression)
    reach.playthrough =
        std::make_unique<Playthrough>(reach.workspace, *reach.progression, *reach.runs, reach.details.steps);
  for (std::size_t i = 0; i < reach.objectives.size(); ++i) {
    Objective& objective = reach.objectives[i];
    if (reach.progression && in_play[i] == Answer::Impossible && objective.answer != Answer::Impossible) {
      objective.cause =
          reach.progression
              ->cause_of_failing(reach.progression->start_at(reach.shut_starts.front()), {objective.shut_node})
              .value_or(Cause{CauseKind::Locked, reach.result_of(objective).position, 0, 0,
                              "no order of play opens the way there"});
    }
    if (reach.progression) objective.answer = in_play[i];
    if (objective.answer == Answer::Proven) (reach.progression ? play : travel)(reach, objective);
  }
}

// Team spawns are often rooms that can be left but not entered. That is no error if the game can be played from there.
Severity severity_of_cut_off(const Reach& reach, const Objective& spawn) {
  Question question{{spawn.node}, reach.first_start(), Question::Extent::AnyWanted};
  for (const Objective& objective : reach.objectives) {
    if (objective.is_goal) question.wanted.push_back(objective.node);
  }
  const Answer answer = reach.solver->ask(question).any();
  if (answer == Answer::Undecided) {
    const TargetResult& result = reach.result_of(spawn);
    reach.output.doubts.push_back({"trap", result.name, result.position,
                                   fmt::format("the way on from {} was neither travelled nor ruled out", result.name),
                                   DoubtKind::Unproven});
  }
  return answer == Answer::Impossible ? Severity::Error : Severity::Warning;
}

// A room behind the same obstacle as another objective is counted in that one's finding.
void report_failures(Reach& reach, const std::vector<Objective*>& failed) {
  std::vector<std::pair<const Objective*, int>> blamed;  // with the number of rooms
  for (const Objective* objective : failed) {
    const auto same = std::ranges::find_if(blamed, [&](const auto& entry) {
      const Cause& cause = *entry.first->cause;
      return cause.kind == objective->cause->kind &&
             distance(cause.position, objective->cause->position) < same_obstacle_m;
    });
    if (objective->is_room && same != blamed.end()) {
      ++same->second;
    } else {
      blamed.emplace_back(objective, 0);
    }
  }
  for (const auto& [objective, rooms] : blamed) {
    const TargetResult& result = reach.result_of(*objective);
    const Severity severity = objective->is_spawn ? severity_of_cut_off(reach, *objective) : Severity::Error;
    std::string more = rooms == 0 ? "" : "; it also cuts off " + counted(rooms, "room");
    if (!result.name.empty() && objective->cause->unreached_key == result.name)
      more.insert(0, ", because it lies behind the door that it opens");
    reach
        .add_finding("unreachable", severity, result.name, result.position,
                     fmt::format("{} cannot be reached: {}{}", result.name, objective->cause->description, more))
        .cause = objective->cause;
  }
}

}  // namespace

void run_objectives(Reach& reach) {
  add_objectives(reach);
  if (reach.starts.empty()) return;
  answer_objectives(reach);
  std::vector<Objective*> failed;
  for (Objective& objective : reach.objectives) {
    TargetResult& result = reach.result_of(objective);
    if (objective.answer != Answer::Undecided) result.reachable = objective.answer == Answer::Proven;
    if (objective.is_secret) {
      objective.cause.reset();
      continue;
    }
    if (objective.answer == Answer::Impossible) failed.push_back(&objective);
    if (objective.answer == Answer::Undecided) {
      reach.output.doubts.push_back(
          {"unreachable", result.name, result.position,
           fmt::format("the body found no route to {}, but one{} could not be ruled out", result.name,
                       objective.doubtful_point ? " from " + reach.at(*objective.doubtful_point) : ""),
           DoubtKind::Unproven});
    }
  }
  std::vector<Objective*> unexplained;
  std::ranges::copy_if(failed, std::back_inserter(unexplained),
                       [](const Objective* objective) { return !objective->cause; });
  add_causes(reach, unexplained);
  report_failures(reach, failed);
  if (std::ranges::all_of(reach.objectives, &Objective::is_secret)) {
    reach.output.doubts.push_back(
        {.message = "the level has nothing to reach; name a node `goal` or `item_*`, or give --goal X,Y,Z",
         .kind = DoubtKind::NoTarget});
  }
}

}  // namespace levelproof
