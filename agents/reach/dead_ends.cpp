#include "agents/reach/dead_ends.h"

namespace levelproof {
namespace {

// After the work of this many hard questions, the rest stay undecided.
constexpr int questions_in_budget = 3;

class DeadEndSearch {
 public:
  DeadEndSearch(ReachSolver& solver, const std::vector<int>& starts, const std::vector<int>& homes)
      : solver_(solver),
        graph_(solver.graph()),
        starts_(starts),
        homes_(homes),
        last_step_(solver.steps() + questions_in_budget * solver.step_budget()) {}

  DeadEnds run(const std::vector<int>& possible) {
    examine_reached();
    const std::vector<int> suspects = with_no_way_home(possible);
    std::vector<int> unsure_way_in;
    if (!suspects.empty()) {
      const Outcome outcome = ask({starts_, suspects});
      for (std::size_t i = 0; i < suspects.size(); ++i) {
        if (outcome.answers[i] == Answer::Undecided) unsure_way_in.push_back(suspects[i]);
      }
      examine_reached();
    }

    DeadEnds found;
    const ComponentSet reached(graph_, graph_.components_from(starts_));
    const ComponentSet safe(graph_, graph_.components_to(homes_));
    for (const std::vector<int>& group : dead_groups_) {
      std::vector<int> entered = ComponentSet(graph_, group).components();
      std::erase_if(entered, [&](int component) { return !reached.has(component) || !is_ground(component); });
      if (entered.empty()) continue;
      found.traps.push_back(describe(entered));
      std::ranges::copy(entered, std::back_inserter(found.trapped_components));
    }
    std::ranges::copy(unsure_way_in, std::back_inserter(unsure_way_out_));
    const ComponentSet unsure(graph_, unsure_way_out_);
    const ComponentSet trapped(graph_, found.trapped_components);
    for (const int component : unsure.components()) {
      if (!safe.has(component) && !trapped.has(component)) found.undecided.push_back(describe({component}));
    }
    return found;
  }

 private:
  [[nodiscard]] bool is_ground(int component) const { return graph_.nodes()[component].target < 0; }

  [[nodiscard]] bool has_budget() const { return solver_.steps() <= last_step_; }

  Outcome ask(const Question& question) {
    if (has_budget()) return solver_.ask(question);
    return {std::vector(question.wanted.size(), Answer::Undecided), {}, {}};
  }

  // Asking about one component can prove a path into others, so this goes on until no reached component is left.
  void examine_reached() {
    for (bool has_asked = true; has_asked;) {
      has_asked = false;
      ComponentSet safe(graph_, graph_.components_to(homes_));
      ComponentSet examined(graph_, examined_);
      for (const int component : graph_.components_from(starts_)) {
        if (!is_ground(component) || safe.has(component) || examined.has(component)) continue;
        examine(component, safe.components());
        has_asked = true;
        safe = ComponentSet(graph_, graph_.components_to(homes_));
        examined = ComponentSet(graph_, examined_);
      }
    }
  }

  void examine(int component, const std::vector<int>& safe) {
    const Outcome outcome = ask({{component}, safe, Question::Extent::AnyWanted});
    examined_.push_back(component);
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

  std::vector<int> with_no_way_home(const std::vector<int>& possible) {
    const ComponentSet reached(graph_, graph_.components_from(starts_));
    std::vector<int> hopeful = graph_.components_to(homes_);
    std::vector<int> suspects;
    const ComponentSet candidates(graph_, possible);
    for (const int component : candidates.components()) {
      if (!is_ground(component) || reached.has(component)) continue;
      (has_budget() && solver_.might_reach(component, hopeful) ? hopeful : suspects).push_back(component);
    }
    return suspects;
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
  const std::vector<int>& homes_;
  std::int64_t last_step_;
  std::vector<int> examined_;
  std::vector<int> unsure_way_out_;
  std::vector<std::vector<int>> dead_groups_;
};

}  // namespace

DeadEnds find_dead_ends(ReachSolver& solver, const std::vector<int>& starts, const std::vector<int>& homes,
                        const std::vector<int>& possible) {
  return DeadEndSearch(solver, starts, homes).run(possible);
}

}  // namespace levelproof
