#include "agents/reach/dead_ends.h"
#include "agents/reach/ways_home.h"

namespace levelproof {
namespace {

// After the work of this many hard questions, the rest stay undecided.
constexpr int questions_in_budget = 3;
// Where the body can die, a trap is only a warning, and is worth no more refinement than this.
constexpr int harmless_refinements = 4;
// Once the budget is spent, a way to die is still sought this far.
constexpr std::int64_t last_look_steps = 5000;

class DeadEndSearch {
 public:
  DeadEndSearch(ReachSolver& solver, const std::vector<int>& starts, std::vector<int> homes,
                const std::vector<int>& excused, const DeadEndOptions& options)
      : solver_(solver),
        graph_(solver.graph()),
        starts_(starts),
        homes_(std::move(homes)),
        excused_(excused),
        options_(options),
        examined_(excused) {}

  DeadEnds run(std::vector<int> possible) {
    renew_budget();
    std::vector<int> all = graph_.components_from(starts_);
    std::ranges::copy(possible, std::back_inserter(all));
    std::ranges::copy(with_evident_way(solver_.model(), all, homes_), std::back_inserter(homes_));
    examine_reached();
    if (!put_off_.empty() && has_failed()) return results();
    is_hasty_ = options_.has_failed;
    std::erase_if(examined_,
                  [later = ComponentSet(graph_, std::exchange(put_off_, {}))](int c) { return later.has(c); });
    examine_reached();
    const ComponentSet reached(graph_, graph_.components_from(starts_));
    std::erase_if(possible, [&](int component) { return reached.has(component); });
    const std::vector<int> suspects = with_no_way_home(solver_, possible, homes_, options_.harmless);
    if (suspects.empty()) return results();

    renew_budget();
    const Outcome outcome = ask({starts_, suspects});
    examine_reached();
    for (std::size_t i = 0; i < suspects.size(); ++i) {
      if (outcome.answers[i] != Answer::Undecided) continue;
      const std::optional<Outcome> way_home = way_home_from(suspects[i]);
      if (!way_home || way_home->any() != Answer::Proven) unsure_way_out_.push_back(suspects[i]);
    }
    return results();
  }

 private:
  [[nodiscard]] bool is_ground(int component) const { return graph_.nodes()[component].target < 0; }

  void renew_budget() { last_step_ = solver_.steps() + questions_in_budget * solver_.step_budget(); }
  [[nodiscard]] bool has_budget() const { return solver_.steps() <= last_step_; }

  Outcome ask(Question question) {
    if (!has_budget()) return {std::vector(question.wanted.size(), Answer::Undecided), {}, {}};
    if (options_.is_glance) question.max_refinements = 0;
    if (is_hasty_) question.max_dense_work = hasty_dense_work;
    return solver_.ask(question);
  }

  // Whether the verdict is settled. The places that are costly to decide then no longer matter.
  bool has_failed() {
    const auto is_error = [&](const std::vector<int>& group) {
      return options_.harmless == SafeEnding::AtEnds ||
             can_die_from(solver_, group.front(), last_look_steps) == Answer::Impossible;
    };
    return options_.has_failed || (options_.are_traps_errors && std::ranges::any_of(dead_groups_, is_error));
  }

  DeadEnds results() {
    DeadEnds found;
    const ComponentSet reached(graph_, graph_.components_from(starts_));
    const ComponentSet safe(graph_, graph_.components_to(homes_));
    const ComponentSet excused(graph_, excused_);
    std::vector<std::vector<int>> traps;
    for (const std::vector<int>& group : dead_groups_) {
      std::vector<int> entered = ComponentSet(graph_, group).components();
      std::erase_if(entered, [&](int other) { return !reached.has(other) || !is_ground(other) || excused.has(other); });
      std::ranges::copy(entered, std::back_inserter(found.trapped_components));
      if (!entered.empty()) traps.push_back(std::move(entered));
    }
    std::vector<int> unsure = ComponentSet(graph_, unsure_way_out_).components();
    const ComponentSet trapped(graph_, found.trapped_components);
    const auto is_decided = [&](int component) { return safe.has(component) || trapped.has(component); };
    std::erase_if(unsure, is_decided);
    found.passed_over = static_cast<int>(std::ranges::count_if(put_off_, std::not_fn(is_decided)));

    renew_budget();
    for (const std::vector<int>& trap : traps) found.traps.push_back(describe_worst(trap));
    for (const int component : unsure) found.undecided.push_back(describe_worst({component}));
    found.homes = homes_;
    found.examined = examined_;
    std::erase_if(found.examined,
                  [safe = ComponentSet(graph_, graph_.components_to(homes_))](int other) { return safe.has(other); });
    return found;
  }

  // A trap is as bad as the part of it in which the body cannot even die, and is named by that part.
  DeadEnd describe_worst(const std::vector<int>& components) {
    DeadEnd whole = describe(components);
    if (options_.is_glance) return whole;
    whole.can_die = Answer::Proven;
    for (std::vector<int> left = components; !left.empty();) {
      const int node = describe(left).node;
      const Answer answer = can_die_from(solver_, node, has_budget() ? Flood::unlimited : last_look_steps);
      if (answer == Answer::Impossible) return {node, whole.area, whole.bounds, answer};
      if (answer == Answer::Undecided) whole.can_die = answer;
      const ComponentSet before(graph_, graph_.components_to(std::array{node}));
      std::erase_if(left, [&](int component) { return before.has(component); });
    }
    return whole;
  }

  // Asking about one component can prove a path into others, so this goes on until no reached component is left.
  void examine_reached() {
    for (bool has_asked = true; has_asked;) {
      has_asked = false;
      ComponentSet safe(graph_, graph_.components_to(homes_));
      ComponentSet examined(graph_, examined_);
      for (const int component : graph_.components_from(starts_)) {
        if (!is_ground(component) || safe.has(component) || examined.has(component)) continue;
        examine(component);
        has_asked = true;
        safe = ComponentSet(graph_, graph_.components_to(homes_));
        examined = ComponentSet(graph_, examined_);
      }
    }
  }

  // Nothing if it was cut short by haste.
  std::optional<Outcome> way_home_from(int component) {
    Question question{{component}, graph_.components_to(homes_), Question::Extent::AnyWanted};
    const std::int64_t last_work = solver_.model().dense_work() + hasty_dense_work;
    const auto is_cut_short = [&] { return is_hasty_ && solver_.model().dense_work() > last_work; };
    const bool may_be_harmless = options_.harmless != SafeEnding::AtEnds && !options_.is_glance;
    const int full_refinements = question.max_refinements;
    if (may_be_harmless) question.max_refinements = harmless_refinements;
    Outcome outcome = ask(question);
    if (may_be_harmless && outcome.any() == Answer::Undecided && !is_cut_short() &&
        can_die_from(solver_, component, last_look_steps) != Answer::Proven) {
      question.max_refinements = full_refinements;
      outcome = ask(question);
    }
    if (outcome.any() == Answer::Undecided && is_cut_short()) return std::nullopt;
    return outcome;
  }

  void examine(int component) {
    const std::optional<Outcome> way_home = way_home_from(component);
    examined_.push_back(component);
    if (!way_home) return put_off_.push_back(component);
    const Outcome& outcome = *way_home;
    if (outcome.any() == Answer::Proven) return;
    std::vector<int> beyond = graph_.components_from(std::array{component});
    if (outcome.any() == Answer::Undecided) {
      unsure_way_out_.push_back(component);
      // What it gets to and back from shares its fate. What it only gets to may yet be a trap.
      const ComponentSet back(graph_, graph_.components_to(std::array{component}));
      std::ranges::copy_if(beyond, std::back_inserter(examined_), [&](int other) { return back.has(other); });
      return;
    }
    std::ranges::copy(outcome.possible, std::back_inserter(beyond));
    std::erase_if(beyond, [&](int other) { return !is_ground(other); });
    std::ranges::copy(beyond, std::back_inserter(examined_));
    add_dead_group(std::move(beyond));
  }

  // Dead components that lead to the same component are one trap.
  void add_dead_group(std::vector<int> group) {
    const ComponentSet added(graph_, group);
    std::erase_if(dead_groups_, [&](const std::vector<int>& other) {
      if (std::ranges::none_of(other, [&](int component) { return added.has(component); })) return false;
      std::ranges::copy(other, std::back_inserter(group));
      return true;
    });
    dead_groups_.push_back(std::move(group));
  }

  // The body ends up in the components from which it gets to the fewest others. The largest of those is named.
  [[nodiscard]] DeadEnd describe(const std::vector<int>& components) const {
    DeadEnd dead_end{-1, 0, {}};
    std::pair<std::size_t, double> best{};
    for (const int component : components) {
      const double area = graph_.area_of(component);
      dead_end.area += area;
      dead_end.bounds.add(graph_.bounds_of(component));
      const std::pair rank{graph_.components_from(std::array{component}).size(), -area};
      if (dead_end.node < 0 || rank < best) {
        best = rank;
        dead_end.node = graph_.middle_of(component);
      }
    }
    return dead_end;
  }

  ReachSolver& solver_;
  const MoveGraph& graph_;
  const std::vector<int>& starts_;
  std::vector<int> homes_;  // and the components with an evident way to one
  const std::vector<int>& excused_;
  DeadEndOptions options_;
  std::int64_t last_step_ = 0;
  bool is_hasty_ = true;      // each question gets little work among fine detail
  std::vector<int> put_off_;  // the components for which that was too little
  std::vector<int> examined_;
  std::vector<int> unsure_way_out_;
  std::vector<std::vector<int>> dead_groups_;
};

}  // namespace

DeadEnds find_dead_ends(ReachSolver& solver, const std::vector<int>& starts, const std::vector<int>& homes,
                        const std::vector<int>& possible, const std::vector<int>& excused,
                        const DeadEndOptions& options) {
  return DeadEndSearch(solver, starts, homes, excused, options).run(possible);
}

Answer can_die_from(ReachSolver& solver, int node, std::int64_t max_steps) {
  ReachModel& model = solver.model();
  Question question{{node}, {model.death_node()}, Question::Extent::AnyWanted};
  question.max_steps = max_steps;
  if (max_steps != Flood::unlimited) question.max_refinements = 0;
  // A fall out of the world that is proven already need not be sought again.
  const bool has_fallen =
      model.void_target() >= 0 && ComponentSet(model.graph(), model.graph().components_from(question.starts))
                                      .has(model.node_of_target(model.void_target()));
  return has_fallen ? Answer::Proven : solver.ask(question).any();
}

}  // namespace levelproof
