#include <fmt/core.h>

#include "metrics/trail.h"
#include "scenarios/reach.h"
#include "scenarios/routes.h"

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
                             .node = reach.survey.ground().add_target(std::move(target)),
                             .is_goal = result.kind == "goal",
                             .is_secret = is_secret});
    reach.report.targets.push_back(std::move(result));
  };
  int of_other_bodies = 0;
  for (const Marker& marker : reach.level().markers) {
    if (marker.kind == MarkerKind::Door || marker.kind == MarkerKind::Link) continue;
    const TargetResult result{marker.name, std::string(name_of(marker.kind)), marker.body, marker.position};
    if (marker.body != player_body) {
      reach.report.targets.push_back(result);
      ++of_other_bodies;
    } else if (marker.kind != MarkerKind::Spawn) {
      add(result, Target::of(marker));
    }
  }
  for (const Volume& room : reach.level().volumes) {
    if (room.kind == VolumeKind::Room)
      add({room.name, "room", std::string(player_body), bounds_of(room.shape).centre()}, Target::of(room));
  }
  if (of_other_bodies > 0) {
    reach.report.notes.push_back(
        fmt::format("spawns and goals of other bodies are not checked: there are {}", of_other_bodies));
  }
}

void explore(Reach& reach) {
  Question question{reach.first_start(), {}, Question::Extent::Everywhere};
  for (const Errand& errand : reach.errands) question.wanted.push_back(errand.node);
  if (!reach.workspace.profile().open_edges) {
    reach.void_node = reach.survey.ground().add_target(Target::the_void());
    question.wanted.push_back(reach.void_node);
  }
  Outcome outcome = reach.survey.ask(question);
  for (std::size_t i = 0; i < reach.errands.size(); ++i) {
    reach.errands[i].answer = outcome.answers[i];
    reach.errands[i].doubtful_spot = outcome.doubtful_spots[i];
  }

  // A spawn that the first does not lead to opens more ground, with its own falls and traps.
  if (std::ranges::any_of(reach.errands, [](const Errand& e) { return e.is_spawn && e.answer != Answer::Proven; })) {
    question.starts = reach.starts;
    outcome = reach.survey.ask(question);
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

void travel(Reach& reach, Errand& errand) {
  errand.route = short_route(reach.survey, navmesh_of(reach), reach.starts.front(), errand.node, 2);
  if (errand.route) {
    reach.result_of(errand).trail = trail_of(reach.walker(), *errand.route);
  } else {
    errand.answer = reach.survey.ask({reach.first_start(), {errand.node}}).any() == Answer::Impossible
                        ? Answer::Impossible
                        : Answer::Undecided;
  }
}

// Team spawns are often rooms that can be left but not entered. That is no error if the game can be played from there.
Severity severity_of_cut_off(const Reach& reach, const Errand& spawn) {
  Question question{{spawn.node}, reach.first_start(), Question::Extent::AnyWanted};
  for (const Errand& errand : reach.errands) {
    if (errand.is_goal) question.wanted.push_back(errand.node);
  }
  const Answer answer = reach.survey.ask(question).any();
  if (answer == Answer::Undecided) {
    const TargetResult& result = reach.result_of(spawn);
    reach.report.doubts.push_back({"trap", result.name, result.position,
                                   fmt::format("the way on from {} was neither travelled nor ruled out", result.name)});
  }
  return answer == Answer::Impossible ? Severity::Error : Severity::Warning;
}

}  // namespace

void run_errands(Reach& reach) {
  add_errands(reach);
  if (reach.starts.empty()) return;
  explore(reach);

  std::vector<Errand*> failed;
  for (Errand& errand : reach.errands) {
    if (errand.answer == Answer::Proven) travel(reach, errand);
    TargetResult& result = reach.result_of(errand);
    if (errand.answer != Answer::Proven && reach.has_keyed_doors) {
      errand.answer = Answer::Undecided;
      continue;
    }
    if (errand.answer != Answer::Undecided) result.reachable = errand.answer == Answer::Proven;
    if (errand.is_secret) continue;
    if (errand.answer == Answer::Impossible) failed.push_back(&errand);
    if (errand.answer == Answer::Undecided) {
      reach.report.doubts.push_back(
          {"unreachable", result.name, result.position,
           fmt::format("the body found no route to {}, but one{} could not be ruled out", result.name,
                       errand.doubtful_spot ? " from " + reach.at(*errand.doubtful_spot) : "")});
    }
  }
  add_causes(reach, failed);
  for (const Errand* errand : failed) {
    const TargetResult& result = reach.result_of(*errand);
    const Severity severity = errand->is_spawn ? severity_of_cut_off(reach, *errand) : Severity::Error;
    reach
        .add_finding("unreachable", severity, result.name, result.position,
                     fmt::format("{} cannot be reached: {}", result.name, errand->cause->description))
        .cause = errand->cause;
  }
  if (std::ranges::all_of(reach.errands, &Errand::is_secret)) {
    reach.report.doubts.push_back(
        {.message = "the level has nothing to reach; name a node `goal` or `item_*`, or give --goal X,Y,Z"});
  }
}

}  // namespace levelproof
