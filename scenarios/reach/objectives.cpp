#include <fmt/core.h>

#include "agents/reach/void_range.h"
#include "core/text.h"
#include "scenarios/player/cause_search.h"
#include "scenarios/reach/stages.h"

namespace levelproof {
namespace {

void add_errands(Reach& reach) {
  std::vector<ConvexRegion> secrets;
  for (const Volume& volume : reach.level().volumes) {
    if (volume.kind == VolumeKind::Secret) secrets.emplace_back(volume.shape);
  }
  const auto add = [&](TargetResult result, Target target) {
    const bool is_secret = std::ranges::any_of(
        secrets, [&](const ConvexRegion& s) { return s.contains(result.position, height_tolerance_m); });
    reach.errands.push_back({.result = static_cast<int>(reach.report.targets.size()),
                             .node = reach.survey->ground().add_target(std::move(target)),
                             .is_goal = result.kind == "goal",
                             .is_secret = is_secret,
                             .is_room = result.kind == "room"});
    reach.report.targets.push_back(std::move(result));
  };

  for (const Marker& marker : reach.level().markers) {
    if (marker.kind == MarkerKind::Door || marker.kind == MarkerKind::Link || marker.kind == MarkerKind::Trigger)
      continue;
    const TargetResult result{marker.name, std::string(name_of(marker.kind)), marker.body, marker.position};
    if (marker.body != player_body) {
      reach.report.targets.push_back(result);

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
  for (const Errand& errand : reach.errands) question.wanted.push_back(errand.node);
  const bool has_open_edges = reach.workspace.profile().open_edges || reach.level().open_edges;
  if (!has_open_edges && !is_void_out_of_range(reach.survey->ground())) {
    reach.void_node = reach.survey->ground().add_target(Target::the_void());
    question.wanted.push_back(reach.void_node);
  }
  Outcome outcome = reach.survey->ask(question);
  for (std::size_t i = 0; i < reach.errands.size(); ++i) {
    reach.errands[i].answer = outcome.answers[i];
    reach.errands[i].doubtful_spot = outcome.doubtful_spots[i];
  }

  // A spawn that the first does not lead to opens more ground, with its own falls and traps.
  if (std::ranges::any_of(reach.errands, [](const Errand& e) { return e.is_spawn && e.answer != Answer::Proven; })) {
    question.starts = reach.starts;
    outcome = reach.survey->ask(question);
  }
  if (reach.void_node >= 0) {
    reach.can_fall_out = outcome.answers.back();
    reach.doubtful_brink = outcome.doubtful_spots.back();
  }
  reach.possible_places = outcome.possible;
  reach.is_search_complete = outcome.is_complete;
  if (!outcome.is_complete)
    reach.report.doubts.push_back(
        {.code = "trap", .message = "the search ran out of steps before it had covered the level"});
}

// Decides the errands by their orders of play, and then moves on to the survey with the doors open.
std::vector<Answer> decide_by_progression(Reach& reach) {
  Progression& progression = *reach.progression;
  std::vector<int> nodes;
  for (const Errand& errand : reach.errands) nodes.push_back(errand.node);
  std::vector<Answer> answers = progression.decide(reach.starts, nodes);
  reach.facts = progression.hoped_facts(reach.starts);
  const Ground& shut = reach.survey->ground();
  reach.survey = &reach.workspace.survey(reach.workspace.setting_of(reach.facts));
  add_links(reach.level(), *reach.survey);
  reach.shut_starts = std::exchange(reach.starts, copy_nodes(shut, reach.starts, reach.survey->ground()));
  for (Errand& errand : reach.errands) {
    errand.shut_node = errand.node;
    const auto start = std::ranges::find(reach.shut_starts, errand.node) - reach.shut_starts.begin();
    errand.node =
        errand.is_spawn ? reach.starts[start] : copy_nodes(shut, {errand.node}, reach.survey->ground()).front();
  }
  if (progression.is_too_large())
    reach.report.notes.emplace_back(
        "there are too many orders in which to spend keys and take one-way passages to try them all");
  return answers;
}

void travel(Reach& reach, Errand& errand) {
  errand.run = reach.runs->walk(reach.runs->begin(reach.starts.front()), errand.node, reach.doors());
  if (errand.run) {
    reach.result_of(errand).trail = reach.runs->trail_of(*errand.run);
  } else {
    errand.answer = reach.survey->ask({reach.first_start(), {errand.node}}).any() == Answer::Impossible
                        ? Answer::Impossible
                        : Answer::Undecided;
  }
}

void play(Reach& reach, Errand& errand) {
  const int start = reach.shut_starts.front();
  std::optional<Plan> plan = reach.progression->plan_to(start, errand.shut_node);
  const auto goal = std::ranges::find_if(
      reach.errands, [&](const Errand& e) { return e.is_goal && reach.progression->plan_to(start, e.shut_node); });
  if (plan && !errand.is_goal && goal != reach.errands.end())
    plan = reach.progression->branching_from(*reach.progression->plan_to(start, goal->shut_node), *plan, start,
                                             errand.shut_node);
  std::optional<Playthrough::Position> end = plan ? reach.playthrough->play(start, *plan) : std::nullopt;
  if (end) end = reach.playthrough->go_to(*end, errand.shut_node);
  if (!end) {
    errand.answer = Answer::Undecided;
    return;
  }
  errand.run = end->run;
  TargetResult& result = reach.result_of(errand);
  result.trail = reach.runs->trail_of(end->run, end->step_run);
  result.after = end->step;
  const auto is_earlier_goal = [&](const Errand& other) { return other.is_goal && other.run && &other != &errand; };
  if (!errand.is_goal || end->step < 0 || std::ranges::any_of(reach.errands, is_earlier_goal)) return;
  reach.report.order_of_play = reach.playthrough->steps_to(end->step);
  reach.report.play = reach.runs->trail_of(end->run);
}

// What fails although the open doors would lead there fails by the order of play.
void answer_errands(Reach& reach) {
  const std::vector<Answer> in_play = reach.progression ? decide_by_progression(reach) : std::vector<Answer>{};
  explore(reach);
  if (std::ranges::none_of(reach.errands, [](const Errand& e) { return e.answer == Answer::Proven; }) &&
      !reach.progression)
    return;
  reach.runs = std::make_unique<Runs>(reach.progression ? reach.progression->atlas().survey() : *reach.survey,
                                      navmesh_of(reach));
  if (reach.progression)
    reach.playthrough =
        std::make_unique<Playthrough>(reach.workspace, *reach.progression, *reach.runs, reach.report.steps);
  for (std::size_t i = 0; i < reach.errands.size(); ++i) {
    Errand& errand = reach.errands[i];
    if (reach.progression && in_play[i] == Answer::Impossible && errand.answer != Answer::Impossible) {
      errand.cause = reach.progression
                         ->cause_of_failing(reach.progression->start_at(reach.shut_starts.front()), {errand.shut_node})
                         .value_or(Cause{CauseKind::Locked, reach.result_of(errand).position, 0, 0,
                                         "no order of play opens the way there"});
    }
    if (reach.progression) errand.answer = in_play[i];
    if (errand.answer == Answer::Proven) (reach.progression ? play : travel)(reach, errand);
  }
}

// Team spawns are often rooms that can be left but not entered. That is no error if the game can be played from there.
Severity severity_of_cut_off(const Reach& reach, const Errand& spawn) {
  Question question{{spawn.node}, reach.first_start(), Question::Extent::AnyWanted};
  for (const Errand& errand : reach.errands) {
    if (errand.is_goal) question.wanted.push_back(errand.node);
  }
  const Answer answer = reach.survey->ask(question).any();
  if (answer == Answer::Undecided) {
    const TargetResult& result = reach.result_of(spawn);
    reach.report.doubts.push_back({"trap", result.name, result.position,
                                   fmt::format("the way on from {} was neither travelled nor ruled out", result.name)});
  }
  return answer == Answer::Impossible ? Severity::Error : Severity::Warning;
}

// A room behind the same obstacle as something else is counted with that, and is no finding of its own.
void report_failures(Reach& reach, const std::vector<Errand*>& failed) {
  std::vector<std::pair<const Errand*, int>> blamed;  // with the number of rooms
  for (const Errand* errand : failed) {
    const auto same = std::ranges::find_if(blamed, [&](const auto& entry) {
      const Cause& cause = *entry.first->cause;
      return cause.kind == errand->cause->kind && distance(cause.position, errand->cause->position) < same_obstacle_m;
    });
    if (errand->is_room && same != blamed.end()) {
      ++same->second;
    } else {
      blamed.emplace_back(errand, 0);
    }
  }
  for (const auto& [errand, rooms] : blamed) {
    const TargetResult& result = reach.result_of(*errand);
    const Severity severity = errand->is_spawn ? severity_of_cut_off(reach, *errand) : Severity::Error;
    std::string more = rooms == 0 ? "" : "; it also cuts off " + counted(rooms, "room");
    if (errand->cause->description.ends_with(fmt::format(", and {} is out of reach", result.name)))
      more.insert(0, ", because it lies behind the door that it opens");
    reach
        .add_finding("unreachable", severity, result.name, result.position,
                     fmt::format("{} cannot be reached: {}{}", result.name, errand->cause->description, more))
        .cause = errand->cause;
  }
}

}  // namespace

void run_errands(Reach& reach) {
  add_errands(reach);
  if (reach.starts.empty()) return;
  answer_errands(reach);
  std::vector<Errand*> failed;
  for (Errand& errand : reach.errands) {
    TargetResult& result = reach.result_of(errand);
    if (errand.answer != Answer::Undecided) result.reachable = errand.answer == Answer::Proven;
    if (errand.is_secret) {
      errand.cause.reset();
      continue;
    }
    if (errand.answer == Answer::Impossible) failed.push_back(&errand);
    if (errand.answer == Answer::Undecided) {
      reach.report.doubts.push_back(
          {"unreachable", result.name, result.position,
           fmt::format("the body found no route to {}, but one{} could not be ruled out", result.name,
                       errand.doubtful_spot ? " from " + reach.at(*errand.doubtful_spot) : "")});
    }
  }
  std::vector<Errand*> unexplained;
  std::ranges::copy_if(failed, std::back_inserter(unexplained), [](const Errand* errand) { return !errand->cause; });
  add_causes(reach, unexplained);
  report_failures(reach, failed);
  if (std::ranges::all_of(reach.errands, &Errand::is_secret)) {
    reach.report.doubts.push_back(
        {.message = "the level has nothing to reach; name a node `goal` or `item_*`, or give --goal X,Y,Z"});
  }
}

}  // namespace levelproof
