#include "scenarios/shared/cause_search.h"

#include <fmt/core.h>

#include "agents/character/proxy_body.h"
#include "core/parallel.h"
#include "level/jump.h"
#include "level/positions.h"

namespace levelproof {
namespace {

// Every limit is tried at one factor before any is tried at the next.
constexpr std::array easing_factors{1.3, 2.0, 3.2, 6.0, 12.0};
// A thinner body needs a finer grid, so an opening below a third of the body's size counts as closed.
constexpr double max_shrinking = 3.2;
constexpr double combined_factor = 2;
constexpr int bisections = 4;
constexpr int eased_rounds = 6;

using States = std::vector<BodyState>;

struct Candidate {
  Obstacle obstacle;
  double factor;     // by which the limit was eased
  bool is_measured;  // the obstacle's size alone explains the blockage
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
        all_open_(all_doors_open(workspace.level())),
        known_(model_.graph(), model_.graph().components_from(blockage.starts)),
        is_open_(blockage.any_goal_will_do ? std::vector{true}
                                           : blockage.solver.is_open_to(blockage.starts, blockage.goals)),
        causes_(is_open_.size()) {}

  std::vector<Cause> run() {
    try_opening_doors();
    for (std::size_t rung = 0; rung < easing_factors.size(); ++rung) {
      try_easing(rung == 0 ? 1 : easing_factors[rung - 1], easing_factors[rung]);
      if (easing_factors[rung] == combined_factor && !blockage_.any_goal_will_do) try_easing_all();
    }
    std::vector<Cause> causes;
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

  // Another body's run for each of the questions; empty where it finds no route.
  [[nodiscard]] std::vector<States> runs_of(const Body& body, const std::vector<int>& questions) const {
    std::vector<States> runs(causes_.size());
    if (questions.empty()) return runs;
    ReachSolver solver(world_, all_open_, body, blockage_.window, 1);
    if (blockage_.body == player_body) add_links(workspace_.level(), solver);
    Question question{
        copy_nodes(model_, blockage_.starts, solver.model()), {}, Question::Extent::AllWanted, eased_rounds};
    std::erase(question.starts, -1);
    std::vector<int> asked;  // the question of each wanted node
    for (int i = 0; i < std::ssize(blockage_.goals); ++i) {
      const int of = blockage_.any_goal_will_do ? 0 : i;
      if (!std::ranges::binary_search(questions, of)) continue;
      const int node = copy_nodes(model_, {blockage_.goals[i]}, solver.model()).front();
      if (node < 0) continue;
      question.wanted.push_back(node);
      asked.push_back(of);
    }
    if (blockage_.any_goal_will_do) question.extent = Question::Extent::AnyWanted;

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
        causes_[i] = cause_of_shut_door(workspace_, door->first, position, blockage_.progress);
      }
    }
  }

  [[nodiscard]] bool is_worth_trying(Limit limit, double previous, double factor) const {
    // The body came in at its full size, so it could leave the same way.
    if (shrinks(limit)) return factor <= max_shrinking && !blockage_.any_goal_will_do;
    const Body before = with_relaxed_limit(body_, limit, previous);
    if (limit == Limit::Slope) return with_relaxed_limit(body_, limit, factor).max_slope > before.max_slope;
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
      if (best) explain(question, best->is_measured ? best->obstacle : bisected(*best, previous, question));
    }
  }

  [[nodiscard]] std::optional<Candidate> candidate_of(Limit limit, const Body& able, double factor,
                                                      const States& run) const {
    const CharacterController controller(world_, all_open_, able);
    std::optional<Candidate> first;
    for (const auto stretch : unproven_stretches(run, model_, known_)) {
      const std::optional<Obstacle> obstacle = measure(limit, controller, stretch, body_);
      if (obstacle && obstacle->margin() < 0) return Candidate{*obstacle, factor, true};
      if (obstacle && !first) first = {*obstacle, factor, false};
    }
    return first;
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
    for (const Limit limit : all_limits)
      able = with_relaxed_limit(able, limit, limit == Limit::Slope ? easing_factors[0] : combined_factor);
    const std::vector<States> runs = runs_of(able, unexplained(false));
    const CharacterController controller(world_, all_open_, able);
    for (const int question : unexplained(false)) {
      for (const auto stretch : unproven_stretches(runs[question], model_, known_)) {
        for (const Limit limit : all_limits) {
          const std::optional<Obstacle> obstacle = measure(limit, controller, stretch, body_);
          if (obstacle && obstacle->margin() < 0 && !causes_[question]) explain(question, *obstacle);
        }
      }
    }
  }

  // No easing got the body there, so all that can be given is the nearest ground that it does get to.
  [[nodiscard]] Cause last_resort(int question) const {
    const Vec3& in_solver = model_.graph().nodes()[blockage_.goals[question]].feet;
    const Vec3 goal = in_level(in_solver);
    const Vec3 nearest = in_level(nearest_ground(model_.graph(), known_, in_solver));
    const double rise = goal.y - nearest.y;
    const double run = horizontal_distance(goal, nearest);
    const double ledge = highest_ledge(body_) / blockage_.stretch;
    const double gap = widest_gap(body_, rise * blockage_.stretch);
    const std::string& name = blockage_.body;
    const std::string at = format_position(workspace_.level().frame, nearest);
    if (!is_open_[question] && model_.graph().nodes()[blockage_.goals[question]].target >= 0 &&
        world_.inside_solid(in_solver, all_open_)) {
      return {CauseKind::Sealed, nearest, 0, 2 * body_.radius,
              fmt::format("it lies inside a solid; the nearest that {} gets is {}, {:.2f} m away", name, at,
                          distance(goal, nearest))};
    }
    if (is_open_[question] && rise > std::max(run, ledge)) {
      return {CauseKind::TooHigh, nearest, rise, ledge,
              fmt::format("it is {:.2f} m above the nearest ground that {} gets to, at {}", rise, name, at)};
    }
    if (is_open_[question] && run > gap) {
      return {CauseKind::TooFar, nearest, run, gap,
              fmt::format("it is {:.2f} m from the nearest ground that {} gets to, at {}", run, name, at)};
    }
    return {CauseKind::Sealed, nearest, 0, 2 * body_.radius,
            fmt::format("no opening near the body's size leads there; the nearest that {} gets is {}, {:.2f} m away",
                        name, at, distance(goal, nearest))};
  }

  void explain(int question, Obstacle obstacle) {
    obstacle.position = in_level(obstacle.position);
    for (double* size : {&obstacle.measured, &obstacle.needed}) {
      if (obstacle.limit == Limit::Slope) {
        *size = stretched_slope(*size, 1 / blockage_.stretch);
      } else if (obstacle.limit != Limit::Width && obstacle.limit != Limit::Gap) {
        *size /= blockage_.stretch;
      }
    }
    causes_[question] = cause_of(obstacle, workspace_.level().frame, blockage_.body);
  }
  [[nodiscard]] Vec3 in_level(const Vec3& point) const { return stretched(point, 1 / blockage_.stretch); }

  const Workspace& workspace_;
  const World& world_;
  const Blockage& blockage_;
  const ReachModel& model_;
  const Body& body_;
  // An obstacle is the cause even if a locked door lies behind it, since it may be what keeps the key away.
  WorldState all_open_;
  ComponentSet known_;
  std::vector<bool> is_open_;
  std::vector<std::optional<Cause>> causes_;
};

}  // namespace

std::vector<Cause> find_causes(Workspace& workspace, const Blockage& blockage) {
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
          reason.unreached_key};
}

Vec3 nearest_ground(const MoveGraph& graph, const ComponentSet& components, const Vec3& point) {
  Vec3 nearest{infinity, 0, 0};
  for (const int component : components.components()) {
    graph.for_each_node_of(component, [&](int index) {
      const Node& node = graph.nodes()[index];
      if (node.target < 0 && length_squared(node.feet - point) < length_squared(nearest - point)) nearest = node.feet;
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
