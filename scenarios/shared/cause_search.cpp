#include "scenarios/shared/cause_search.h"

#include <fmt/format.h>

#include "agents/character/proxy_body.h"
#include "agents/reach/path_search.h"
#include "core/lists.h"
#include "core/parallel.h"
#include "level/jump.h"
#include "level/positions.h"
#include "metrics/findings/objects.h"
#include "metrics/findings/obstacle_sizes.h"
#include "scenarios/shared/nearest_approach.h"
#include "scenarios/shared/plugs.h"

namespace levelproof {
namespace {

// Every limit is tried at one factor before any is tried at the next.
constexpr std::array easing_factors{1.3, 2.0, 3.2, 6.0, 12.0};
// A thinner body needs a finer grid, so an opening below a third of the body's size counts as closed.
constexpr double max_shrinking = 3.2;
constexpr double combined_factor = 2;
constexpr int bisections = 4;
constexpr int eased_rounds = 6;
constexpr std::int64_t eased_dense_work = 30 * hasty_dense_work;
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
        causes_(is_open_.size()) {
    doors_.moved_crates = model_.controller().world_state().moved_crates;
    for (const Mesh& mesh : workspace.level().meshes) {
      if (mesh.door >= 0 && !model_.controller().world_state().is_open(mesh.door))
        shut_doors_.emplace_back(mesh.door, bounds_of(mesh.shape));
    }
  }

  std::vector<Diagnosis> run() {
    if (!blockage_.keeps_doors) try_opening_doors();
    double previous = 1;
    for (const double factor : easing_factors) {
      if (blockage_.is_mild && factor > max_shrinking) break;
      try_easing(std::exchange(previous, factor), factor);
      if (factor == combined_factor && !blockage_.any_goal_will_do) try_easing_all();
      if (factor == max_shrinking && !blockage_.any_goal_will_do && blockage_.stretch == 1) try_removing_plugs();
    }
    std::vector<Diagnosis> causes;
    causes.reserve(causes_.size());
    for (int i = 0; i < std::ssize(causes_); ++i)
      causes.push_back(causes_[i]
                           ? *causes_[i]
                           : nearest_approach(workspace_.level(), blockage_, known_, blockage_.goals[i], is_open_[i]));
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
    question.max_dense_work = blockage_.any_goal_will_do ? 3 * hasty_dense_work : eased_dense_work;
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

  // The first door that the run passes and that is shut to the real body, and where.
  [[nodiscard]] std::optional<std::pair<int, Vec3>> shut_door_on(std::span<const BodyState> run) const {
    for (const BodyState& state : run) {
      const Vec3 feet = in_level(state.feet);
      const Box reach = Box{feet, feet + up(body_.height)}.grown(body_.speed * tick_s);
      for (const auto& [door, bounds] : shut_doors_) {
        if (bounds.overlaps(reach)) return {{door, horizontal(workspace_.level().markers[door].position) + up(feet.y)}};
      }
    }
    return std::nullopt;
  }

  void try_opening_doors() {
    if (shut_doors_.empty()) return;
    const std::vector<States> runs = runs_of(body_, unexplained(false));
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (const auto door = shut_door_on(runs[i]))
        causes_[i] = {cause_of_shut_door(workspace_, door->first, door->second, blockage_.progress)};
    }
  }

  [[nodiscard]] bool is_worth_trying(Limit limit, double previous, double factor) const {
    // The body came in at its full size, so it could leave the same way.
    if (shrinks(limit)) return factor <= max_shrinking && !blockage_.any_goal_will_do;
    const Body before = with_relaxed_limit(body_, limit, previous);
    if (limit == Limit::Slope) return with_relaxed_limit(body_, limit, factor).max_slope > before.max_slope;
    // The walls of a tile map have no height that their author chose.
    if (limit == Limit::Ledge) return !is_on_top_of_grid(workspace_.level(), up(body_.height));
    if (limit == Limit::Exposure) return !world_.zones().hurts().empty();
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

  // A run touches a target on a one-way platform from below, before it is as high as the platform.
  void raise_to_platform(Obstacle& ledge, int question) const {
    if (!ledge.ends_in_air || blockage_.any_goal_will_do) return;
    const Vec3& goal = model_.graph().nodes()[blockage_.goals[question]].feet;
    const double touched = ledge.position.y + ledge.measured;
    const auto [top, height] = ground_below(model_.controller(), goal + up(height_tolerance_m), touched);
    std::vector<const Triangle*> platforms;
    world_.gather_one_way(segment_bounds(goal, horizontal(goal) + up(touched)), platforms);
    if (!has(platforms, top)) return;
    ledge.measured = height - ledge.position.y;
    ledge.contacts = twice(horizontal(goal) + up(height));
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
    const bool is_same_place = gap && gap->is_measured && gap->obstacle.limit == Limit::Gap &&
                               gap->obstacle.position.y > obstacle.position.y &&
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
    if (questions.empty()) return;
    std::vector<Plug> plugs = find_plugs(workspace_.level(), model_, known_, blockage_.window);
    const auto doubtful = std::stable_partition(plugs.begin(), plugs.end(), std::not_fn(&Plug::may_be_wall));
    try_bypassing({plugs.begin(), doubtful}, questions);
    if (doubtful != plugs.end() && !blockage_.keeps_doors) try_bypassing(plugs, unexplained(false));
  }

  void try_bypassing(std::span<const Plug> plugs, const std::vector<int>& questions) {
    if (plugs.empty() || questions.empty()) return;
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
    std::optional<Candidate> unmeasured;
    for (const auto stretch : unproven_stretches(run, model_, known_)) {
      const std::optional<Obstacle> obstacle = first_obstacle_on(stretch, controller, limit);
      const int landing = landing_of(run, stretch);
      if (obstacle && obstacle->margin() < 0) {
        if (is_beside_the_point(*obstacle, run, stretch)) return std::nullopt;
        return Candidate{*obstacle, factor, true, landing};
      }
      if (shut_door_on(stretch)) continue;
      if (obstacle && !unmeasured && limit != Limit::Slope &&
          (limit != Limit::Width || obstacle->overrun_ratio() * factor > 1))
        unmeasured = {*obstacle, factor, false, landing};
      // What comes after a landing on ground of some size is not the first obstacle.
      const MoveGraph& graph = model_.graph();
      if (unmeasured && landing >= 0 && graph.area_of(graph.component_of(landing)) > notable_area_m2) break;
    }
    return unmeasured;
  }

  // It is of the eased kind unless another stops the body first, as easing one limit can get it past another: with a
  // higher `max_slope` it holds on to higher ledges.
  [[nodiscard]] std::optional<Obstacle> first_obstacle_on(std::span<const BodyState> stretch,
                                                          const CharacterController& controller, Limit eased) const {
    const auto how_far = [&](const Obstacle& one) { return horizontal_distance(one.position, stretch.front().feet); };
    std::optional<Obstacle> first = measure(eased, controller, stretch, body_);
    for (const Limit limit : all_limits) {
      if (limit == eased || (body_.flies && !shrinks(limit))) continue;
      const std::optional<Obstacle> other = measure(limit, controller, stretch, body_);
      if (other && other->margin() < 0 &&
          (!first || first->margin() >= 0 || how_far(*other) < how_far(*first) - thickest_wall_m))
        first = other;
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
    if (!blockage_.is_mild) return false;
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
    for (const int question : unexplained(false)) {
      const std::optional<Candidate> first = candidate_of(all_limits.front(), able, combined_factor, runs[question]);
      if (first && first->is_measured) explain(question, gap_over(*first, question).value_or(*first));
    }
  }

  void explain(int question, Candidate candidate) {
    Obstacle& obstacle = candidate.obstacle;
    if (candidate.is_measured) raise_to_platform(obstacle, question);
    obstacle.position = in_level(obstacle.position);
    if (obstacle.contacts)
      obstacle.contacts = {in_level(obstacle.contacts->front()), in_level(obstacle.contacts->back())};
    for (double* size : {&obstacle.measured, &obstacle.needed}) {
      if (obstacle.limit == Limit::Slope) {
        *size = stretched_slope(*size, 1 / blockage_.stretch);
      } else if (obstacle.limit != Limit::Width && obstacle.limit != Limit::Gap && obstacle.limit != Limit::Exposure) {
        *size /= blockage_.stretch;
      }
    }
    Cause cause = cause_of(obstacle, workspace_.level(), blockage_.body);
    if (!shrinks(obstacle.limit))
      cause.beyond = in_level(
          middle_of_ground(model_.graph(), candidate.beyond >= 0 ? candidate.beyond : blockage_.goals[question]));
    causes_[question] = {cause, candidate.beyond};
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
  std::vector<std::pair<int, Box>> shut_doors_;  // for each mesh, its marker and its bounds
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
          {level.markers[door].name},
          std::nullopt,
          level.markers[door].is_breakable};
}

}  // namespace levelproof
