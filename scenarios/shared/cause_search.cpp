#include "scenarios/shared/cause_search.h"

#include <fmt/format.h>

#include "agents/character/proxy_body.h"
#include "agents/reach/path_search.h"
#include "core/lists.h"
#include "core/parallel.h"
#include "level/jump.h"
#include "level/positions.h"
#include "metrics/findings/objects.h"
#include "scenarios/shared/plugs.h"

namespace levelproof {
namespace {

// Every limit is tried at one factor before any is tried at the next.
constexpr std::array easing_factors{1.3, 2.0, 3.2, 6.0, 12.0};
// A thinner body needs a finer grid, so an opening below a third of the body's size counts as closed.
constexpr double max_shrinking = 3.2;
constexpr double mildest_extreme = 6;
constexpr double combined_factor = 2;
constexpr int bisections = 4;
constexpr int eased_rounds = 6;
// A route that stays on top of a wall for longer than this did not climb it where it parts the ground.
constexpr double thickest_wall_m = 3;

using States = std::vector<BodyState>;

struct Candidate {
  Obstacle obstacle;
  double factor;     // by which the limit was eased
  bool is_measured;  // the obstacle's size alone explains the blockage
  int beyond;        // the node on which the run comes down behind it, or -1
};

// Easing these limits makes the body smaller.
bool shrinks(Limit limit) { return limit == Limit::Width || limit == Limit::Headroom; }

class CauseSearch {
 public:
  CauseSearch(Workspace& workspace, const Blockage& blockage)
      : workspace_(workspace),
        world_(blockage.solver.model().world()),
        blockage_(blockage),
        model_(blockage.solver.model()),
        body_(model_.body()),
        doors_(blockage.keeps_doors ? model_.controller().world_state() : all_doors_open(workspace.level())),
        known_(model_.graph(), model_.graph().components_from(blockage.starts)),
        is_open_(blockage.any_goal_will_do ? std::vector{true}
                                           : blockage.solver.is_open_to(blockage.starts, blockage.goals)),
        causes_(is_open_.size()) {}

  std::vector<Diagnosis> run() {
    if (!blockage_.keeps_doors && blockage_.easing != Easing::Extreme) try_opening_doors();
    double previous = 1;
    for (const double factor : easing_factors) {
      if (blockage_.easing != (factor < mildest_extreme ? Easing::Extreme : Easing::Mild)) {
        try_easing(previous, factor);
        if (factor == combined_factor && !blockage_.any_goal_will_do) try_easing_all();
        if (factor == max_shrinking && !blockage_.any_goal_will_do && blockage_.stretch == 1) try_removing_plugs();
      }
      previous = factor;
    }
    std::vector<Diagnosis> causes;
    causes.reserve(causes_.size());
    for (int i = 0; i < std::ssize(causes_); ++i) causes.push_back(causes_[i] ? *causes_[i] : last_resort(i));
    return causes;
  }

 private:
  // The questions that have no cause yet. Where the real body could not even fly, only a smaller body helps.
  [[nodiscard]] std::vector<int> unexplained(bool needs_open_air) const {
    std::vector<int> questions;
    for (int i = 0; i < std::ssize(causes_); ++i) {
      if (!causes_[i] && (is_open_[i] || !needs_open_air)) questions.push_back(i);
    }
    return questions;
  }

  // The questions, put to another solver. `asked` gets the question of each wanted node.
  [[nodiscard]] Question question_for(ReachSolver& solver, const std::vector<int>& questions,
                                      std::vector<int>& asked) const {
    if (blockage_.body == player_body) add_links(workspace_.level(), solver);
    Question question{copy_nodes(model_, blockage_.starts, solver.model()),
                      {},
                      blockage_.any_goal_will_do ? Question::Extent::AnyWanted : Question::Extent::AllWanted,
                      eased_rounds};
    std::erase(question.starts, -1);
    for (int i = 0; i < std::ssize(blockage_.goals); ++i) {
      const int of = blockage_.any_goal_will_do ? 0 : i;
      if (!std::ranges::binary_search(questions, of)) continue;
      const int node = copy_nodes(model_, {blockage_.goals[i]}, solver.model()).front();
      if (node < 0) continue;
      question.wanted.push_back(node);
      asked.push_back(of);
    }
    return question;
  }

  // Another body's run for each of the questions; empty where it finds no route.
  [[nodiscard]] std::vector<States> runs_of(const Body& body, const std::vector<int>& questions) const {
    std::vector<States> runs(causes_.size());
    if (questions.empty()) return runs;
    ReachSolver solver(world_, doors_, body, blockage_.window, 1);
    std::vector<int> asked;
    const Question question = question_for(solver, questions, asked);
    const Outcome outcome = solver.ask(question);
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (outcome.answers[i] != Answer::Proven || !runs[asked[i]].empty()) continue;
      const std::optional<Route> route = solver.travel(question.starts, question.wanted[i]);
      if (route) runs[asked[i]] = replay(solver.model().controller(), *route);
    }
    return runs;
  }

  void try_opening_doors() {
    const auto is_shut = [&](int door) { return door >= 0 && !model_.controller().world_state().is_open(door); };
    std::vector<std::pair<int, Box>> doors;
    for (const Mesh& mesh : workspace_.level().meshes) {
      if (is_shut(mesh.door)) doors.emplace_back(mesh.door, bounds_of(mesh.shape));
    }
    if (doors.empty()) return;
    const std::vector<States> runs = runs_of(body_, unexplained(false));
    for (std::size_t i = 0; i < runs.size(); ++i) {
      for (auto state = runs[i].begin(); state != runs[i].end() && !causes_[i]; ++state) {
        const Vec3 feet = in_level(state->feet);
        const Box reach = Box{feet, feet + up(body_.height)}.grown(body_.speed * tick_s);
        const auto door = std::ranges::find_if(doors, [&](const auto& entry) { return entry.second.overlaps(reach); });
        if (door == doors.end()) continue;
        const Vec3 position = horizontal(workspace_.level().markers[door->first].position) + up(feet.y);
        causes_[i] = {cause_of_shut_door(workspace_, door->first, position, blockage_.progress)};
      }
    }
  }

  [[nodiscard]] bool is_worth_trying(Limit limit, double previous, double factor) const {
    // The body came in at its full size, so it could leave the same way.
    if (shrinks(limit)) return factor <= max_shrinking && !blockage_.any_goal_will_do;
    const Body before = with_relaxed_limit(body_, limit, previous);
    if (limit == Limit::Slope) return with_relaxed_limit(body_, limit, factor).max_slope > before.max_slope;
    // The walls of a tile map have no height that their author chose.
    if (limit == Limit::Ledge) return !is_on_top_of_grid(workspace_.level(), up(body_.height));
    if (limit == Limit::Drop) return before.max_drop < world_.bounds().size().y && !blockage_.any_goal_will_do;
    return true;
  }

  void try_easing(double previous, double factor) {
    std::vector<Limit> limits;
    std::ranges::copy_if(all_limits, std::back_inserter(limits),
                         [&](Limit l) { return is_worth_trying(l, previous, factor); });
    std::vector<std::vector<States>> runs(limits.size());
    parallel_for(static_cast<int>(limits.size()), workspace_.threads(), [&](int i) {
      runs[i] = runs_of(with_relaxed_limit(body_, limits[i], factor), unexplained(!shrinks(limits[i])));
    });
    for (const int question : unexplained(false)) {
      std::optional<Candidate> best;
      const auto rank = [](const Candidate& c) {
        return std::pair(!c.is_measured, c.is_measured ? c.obstacle.overrun_ratio() : 0);
      };
      for (std::size_t i = 0; i < limits.size(); ++i) {
        const std::optional<Candidate> candidate =
            candidate_of(limits[i], with_relaxed_limit(body_, limits[i], factor), factor, runs[i][question]);
        if (candidate && (!best || rank(*candidate) < rank(*best))) best = candidate;
      }
      if (!best) continue;
      if (!best->is_measured) best->obstacle = bisected(*best, previous, question);
      explain(question, gap_over(*best, question).value_or(*best));
    }
  }

  // A ledge is the far side of a gap if the body got to its foot by going down from ground about as high as its top.
  [[nodiscard]] std::optional<Candidate> gap_over(const Candidate& ledge, int question) const {
    const Obstacle& obstacle = ledge.obstacle;
    if (obstacle.limit != Limit::Ledge || !obstacle.contacts || blockage_.any_goal_will_do) return std::nullopt;
    const Vec3 rim = obstacle.contacts->front();
    const Body able = with_relaxed_limit(body_, Limit::Gap, max_shrinking);
    const auto is_bank = [&](const Vec3& feet) {
      return rim.y - feet.y <= std::min(highest_ledge(body_), obstacle.measured / 2) &&
             horizontal_distance(feet, rim) <= widest_gap(able, 0);
    };
    const MoveGraph& graph = model_.graph();
    const std::vector<Hop> path =
        find_path(graph, std::span(blockage_.starts).first(1), nearest_pose(graph, known_, obstacle.position));
    if (std::ranges::none_of(path, [&](const Hop& hop) { return is_bank(graph.nodes()[hop.node].feet); }))
      return std::nullopt;
    const std::optional<Candidate> gap =
        candidate_of(Limit::Gap, able, max_shrinking, runs_of(able, {question})[question]);
    const bool is_same_place = gap && gap->is_measured && gap->obstacle.position.y > obstacle.position.y &&
                               (is_same_ground(gap->beyond, ledge.beyond) ||
                                horizontal_distance(gap->obstacle.position, rim) < gap->obstacle.measured);
    return is_same_place ? gap : std::nullopt;
  }

  [[nodiscard]] bool is_same_ground(int node, int other) const {
    return node >= 0 && other >= 0 && model_.graph().component_of(node) == model_.graph().component_of(other);
  }

  // A prop in a passage is likelier to be the fault than a climb or a jump that misses by far and leads round it.
  void try_removing_plugs() {
    std::vector<int> questions;
    for (int i = 0; i < std::ssize(causes_); ++i) {
      const Cause* cause = causes_[i] ? &causes_[i]->cause : nullptr;
      if (cause == nullptr || (cause->beyond && cause->measured > easing_factors.front() * cause->needed))
        questions.push_back(i);
    }
    const std::vector<Plug> plugs =
        questions.empty() ? std::vector<Plug>{} : find_plugs(workspace_.level(), model_, known_, blockage_.window);
    if (plugs.empty()) return;
    ReachSolver solver(world_, doors_, body_, blockage_.window, workspace_.threads());
    std::map<int, const Plug*> bypasses;  // by move
    for (const Plug& plug : plugs) {
      const std::vector<int> ends = copy_nodes(model_, {plug.before, plug.behind}, solver.model());
      if (has(ends, -1)) continue;
      bypasses[static_cast<int>(solver.graph().moves().size())] = &plug;
      solver.add_teleport(ends.front(), ends.back());
    }
    std::vector<int> asked;
    const Question question = question_for(solver, questions, asked);
    const Outcome outcome = solver.ask(question);
    for (std::size_t i = 0; i < asked.size(); ++i) {
      if (outcome.answers[i] != Answer::Proven) continue;
      const std::vector<Hop> path = find_path(solver.graph(), question.starts, question.wanted[i]);
      const auto hop = std::ranges::find_if(path, [&](const Hop& one) { return bypasses.contains(one.move); });
      if (hop != path.end()) blame(asked[i], *bypasses.at(hop->move));
    }
  }

  // What has been measured on the plug itself says more.
  void blame(int question, const Plug& plug) {
    std::optional<Diagnosis>& diagnosis = causes_[question];
    const auto is_of_plug = [&](const std::string& name) { return has(plug.objects, name); };
    if (diagnosis && std::ranges::any_of(diagnosis->cause.objects, is_of_plug)) return;
    diagnosis = {{.kind = CauseKind::Sealed,
                  .position = plug.position,
                  .needed = 2 * body_.radius,
                  .description = fmt::format("the way at {} is blocked by {}",
                                             format_position(workspace_.level().frame, plug.position),
                                             fmt::join(plug.objects, " and ")),
                  .objects = plug.objects},
                 plug.behind};
  }

  [[nodiscard]] std::optional<Candidate> candidate_of(Limit limit, const Body& able, double factor,
                                                      const States& run) const {
    const CharacterController controller(world_, doors_, able);
    std::optional<Candidate> first;
    for (const auto stretch : unproven_stretches(run, model_, known_)) {
      const std::optional<Obstacle> obstacle = measure(limit, controller, stretch, body_);
      if (!obstacle) continue;
      if (is_beside_the_point(*obstacle, run, stretch)) return std::nullopt;
      if (obstacle->margin() < 0) return Candidate{*obstacle, factor, true, landing_of(run, stretch)};
      if (!first) first = {*obstacle, factor, false, landing_of(run, stretch)};
    }
    return first;
  }

  // The first node from the end of the stretch on that is not on the known ground.
  [[nodiscard]] int landing_of(const States& run, std::span<const BodyState> stretch) const {
    for (const BodyState& state : std::span(&stretch.back(), run.data() + run.size())) {
      if (const int node = model_.node_under(state); node >= 0 && !known_.has(node)) return node;
    }
    return -1;
  }

  // A body that jumps high enough gets everywhere over the tops of walls, and a thin one between the bars of a door.
  [[nodiscard]] bool is_beside_the_point(const Obstacle& obstacle, const States& run,
                                         std::span<const BodyState> stretch) const {
    if (blockage_.easing != Easing::Mild || obstacle.margin() >= 0) return false;
    const Level& level = workspace_.level();
    if (blockage_.keeps_doors && obstacle.contacts) {
      const std::vector<std::string> objects = objects_at(level, *obstacle.contacts);
      if (std::ranges::any_of(level.meshes, [&](const Mesh& m) { return m.door >= 0 && has(objects, m.name); }))
        return true;
    }
    if (obstacle.limit != Limit::Ledge || obstacle.medium != nullptr) return false;
    const std::span onward(&stretch.back(), run.data() + run.size());
    const auto is_down = [&](const BodyState& state) {
      return state.is_standing() && state.ground <= obstacle.position.y + body_.step;
    };
    const auto down = std::ranges::find_if(onward, is_down);
    if (down == onward.end() && !is_down(standing_at(run.back().feet, ground_of_goal(run)))) return false;
    const Vec3& feet = (down == onward.end() ? run.back() : *down).feet;
    return blockage_.keeps_doors || horizontal_distance(feet, obstacle.position) > thickest_wall_m;
  }

  // A run may touch its goal before it comes down.
  [[nodiscard]] double ground_of_goal(const States& run) const {
    const std::optional<BodyState> landed = CharacterController(world_, doors_, body_).settle(run.back().feet);
    return landed && landed->is_standing() ? landed->ground : infinity;
  }

  // Where limits act together, as when a ceiling cuts a jump short, bisection finds what the body needs.
  [[nodiscard]] Obstacle bisected(const Candidate& candidate, double fails, int question) const {
    Obstacle obstacle = candidate.obstacle;
    double passes = candidate.factor;
    for (int i = 0; i < bisections; ++i) {
      const double factor = std::sqrt(fails * passes);
      const bool passed = !runs_of(with_relaxed_limit(body_, obstacle.limit, factor), {question})[question].empty();
      (passed ? passes : fails) = factor;
    }
    obstacle.needed =
        shrinks(obstacle.limit) ? obstacle.measured + obstacle.needed * (1 - 1 / passes) : obstacle.measured / passes;
    return obstacle;
  }

  // Handles obstacles of different kinds, one behind the other, and blames the first.
  void try_easing_all() {
    Body able = body_;
    for (const Limit limit : all_limits) {
      if (limit != Limit::Ledge || is_worth_trying(limit, 1, combined_factor))
        able = with_relaxed_limit(able, limit, limit == Limit::Slope ? easing_factors[0] : combined_factor);
    }
    const std::vector<States> runs = runs_of(able, unexplained(false));
    const CharacterController controller(world_, doors_, able);
    for (const int question : unexplained(false)) {
      const std::optional<Candidate> first = first_obstacle_on(runs[question], controller);
      if (first) explain(question, gap_over(*first, question).value_or(*first));
    }
  }

  [[nodiscard]] std::optional<Candidate> first_obstacle_on(const States& run,
                                                           const CharacterController& controller) const {
    for (const auto stretch : unproven_stretches(run, model_, known_)) {
      for (const Limit limit : all_limits) {
        const std::optional<Obstacle> obstacle = measure(limit, controller, stretch, body_);
        if (!obstacle || obstacle->margin() >= 0) continue;
        if (is_beside_the_point(*obstacle, run, stretch)) return std::nullopt;
        return Candidate{*obstacle, combined_factor, true, landing_of(run, stretch)};
      }
    }
    return std::nullopt;
  }

  // No easing got the body there, so all that can be given is the nearest ground that it does get to.
  [[nodiscard]] Diagnosis last_resort(int question) const {
    const Level& level = workspace_.level();
    const Node& wanted = model_.graph().nodes()[blockage_.goals[question]];
    const Vec3& feet = model_.graph().nodes()[nearest_pose(model_.graph(), known_, wanted.feet)].feet;
    const Vec3 goal = in_level(wanted.feet);
    const Vec3 nearest = in_level(feet);
    const std::string& name = blockage_.body;
    const std::string at = format_position(level.frame, nearest);
    Cause cause{.kind = CauseKind::Sealed, .position = nearest, .needed = 2 * body_.radius, .beyond = goal};
    if (!is_open_[question] && wanted.target >= 0 && world_.inside_solid(wanted.feet, doors_)) {
      cause.objects = objects_around(level, goal);
      cause.description =
          fmt::format("it lies inside a solid{}; the nearest that {} gets is {}, {:.2f} m away",
                      cause.objects.empty() ? "" : ", " + cause.objects.front(), name, at, distance(goal, nearest));
      return {cause};
    }
    const double rise = goal.y - nearest.y;
    const double run = horizontal_distance(goal, nearest);
    const double ledge = highest_ledge(body_) / blockage_.stretch;
    const double gap = widest_gap(body_, rise * blockage_.stretch);
    const std::string it = wanted.target >= 0 ? "it" : "the ground at " + format_position(level.frame, goal);
    const Vec3 eyes = up(min_height(body_) / 2);
    const std::optional<SweepHit> wall =
        CharacterController(world_, doors_, {.height = 0.02, .radius = 0.01})
            .first_hit(feet + eyes, wanted.feet + (wanted.target >= 0 ? Vec3{} : eyes) - feet - eyes);
    if (wall) cause.objects = objects_at(level, std::array{in_level(wall->contact.point)});
    const int beyond = wanted.target >= 0 ? -1 : blockage_.goals[question];
    if (beyond >= 0) cause.beyond = middle_of_ground(beyond);
    if (is_open_[question] && rise > std::max(run, ledge)) {
      std::tie(cause.kind, cause.measured, cause.needed) = std::tuple(CauseKind::TooHigh, rise, ledge);
      cause.description =
          fmt::format("{} is {:.2f} m above the nearest ground that {} gets to, at {}", it, rise, name, at);
    } else if (is_open_[question] && run > gap) {
      std::tie(cause.kind, cause.measured, cause.needed) = std::tuple(CauseKind::TooFar, run, gap);
      cause.description =
          fmt::format("{} is {:.2f} m from the nearest ground that {} gets to, at {}", it, run, name, at);
    } else {
      cause.description =
          fmt::format("no opening near the body's size leads {}; the nearest that {} gets is {}, {:.2f} m away",
                      wanted.target >= 0 ? "there" : "to " + it, name, at, distance(goal, nearest));
    }
    if (!cause.objects.empty()) cause.description += fmt::format(", with {} in between", cause.objects.front());
    return {cause, beyond, false};
  }

  void explain(int question, Candidate candidate) {
    Obstacle& obstacle = candidate.obstacle;
    obstacle.position = in_level(obstacle.position);
    if (obstacle.contacts)
      obstacle.contacts = {in_level(obstacle.contacts->front()), in_level(obstacle.contacts->back())};
    for (double* size : {&obstacle.measured, &obstacle.needed}) {
      if (obstacle.limit == Limit::Slope) {
        *size = stretched_slope(*size, 1 / blockage_.stretch);
      } else if (obstacle.limit != Limit::Width && obstacle.limit != Limit::Gap) {
        *size /= blockage_.stretch;
      }
    }
    Cause cause = cause_of(obstacle, workspace_.level(), blockage_.body);
    if (!shrinks(obstacle.limit))
      cause.beyond = middle_of_ground(candidate.beyond >= 0 ? candidate.beyond : blockage_.goals[question]);
    causes_[question] = {cause, candidate.beyond};
  }

  [[nodiscard]] Vec3 middle_of_ground(int node) const {
    return in_level(model_.graph().bounds_of(model_.graph().component_of(node)).centre());
  }
  [[nodiscard]] Vec3 in_level(const Vec3& point) const { return stretched(point, 1 / blockage_.stretch); }

  const Workspace& workspace_;
  const World& world_;
  const Blockage& blockage_;
  const ReachModel& model_;
  const Body& body_;
  // All are open by default: an obstacle is the cause even if a locked door lies behind it, since it may be what keeps
  // the key away.
  WorldState doors_;
  ComponentSet known_;
  std::vector<bool> is_open_;
  std::vector<std::optional<Diagnosis>> causes_;
};

}  // namespace

std::vector<Diagnosis> find_causes(Workspace& workspace, const Blockage& blockage) {
  return CauseSearch(workspace, blockage).run();
}

Cause cause_of_shut_door(const Workspace& workspace, int door, const Vec3& position, const ProgressState& progress) {
  const Level& level = workspace.level();
  const LockReason reason = workspace.locks().why_shut(door, progress);
  return {CauseKind::Locked,
          position,
          0,
          0,
          fmt::format("{} at {} {}", level.markers[door].name, format_position(level.frame, position), reason.text),
          reason.unreached_key,
          {level.markers[door].name}};
}

int nearest_pose(const MoveGraph& graph, const ComponentSet& components, const Vec3& point) {
  int nearest = -1;
  double least = infinity;
  for (const int component : components.components()) {
    graph.for_each_node_of(component, [&](int index) {
      const Node& node = graph.nodes()[index];
      if (node.target >= 0 || length_squared(node.feet - point) >= least) return;
      least = length_squared(node.feet - point);
      nearest = index;
    });
  }
  return nearest;
}

std::vector<int> copy_nodes(const ReachModel& from, const std::vector<int>& nodes, ReachModel& to) {
  std::vector<int> copies;
  for (const int index : nodes) {
    const Node& node = from.graph().nodes()[index];
    if (node.target >= 0) {
      copies.push_back(to.add_target(from.target(node.target)));
      continue;
    }
    if (to.body().radius == from.body().radius && min_height(to.body()) == min_height(from.body())) {
      copies.push_back(to.grid().covers(node.feet) ? to.add_pose(node.state()) : -1);
      continue;
    }
    // A flier may start in mid-air.
    if (from.body().moves == Locomotion::Fly) {
      const Vec3 feet = node.feet + up((from.body().height - to.body().height) / 2);
      copies.push_back(to.grid().covers(feet) ? to.add_pose(standing_at(feet, feet.y)) : -1);
      continue;
    }
    // Settling may lift a body by its step, which for a long-legged one could be another floor.
    Body short_legged = to.body();
    short_legged.step = std::min(short_legged.step, from.body().radius);
    const std::optional<BodyState> state =
        CharacterController(to.world(), to.controller().world_state(), short_legged).settle(node.feet);
    const bool is_same = state && state->is_standing() && distance(state->feet, node.feet) < 2 * from.body().radius;
    copies.push_back(is_same && to.grid().covers(state->feet) ? to.add_pose(*state) : -1);
  }
  return copies;
}

}  // namespace levelproof
