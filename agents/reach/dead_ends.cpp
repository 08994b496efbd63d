#include "agents/reach/dead_ends.h"

namespace levelproof {
namespace {

// After the work of this many hard questions, the rest stay undecided.
constexpr int questions_in_budget = 3;

class DeadEndSearch {
 public:
  DeadEndSearch(Survey& survey, const std::vector<int>& starts, const std::vector<int>& homes)
      : survey_(survey),
        graph_(survey.graph()),
        starts_(starts),
        homes_(homes),
        last_step_(survey.steps() + questions_in_budget * survey.step_budget()) {}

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
    const PlaceSet reached(graph_, graph_.places_from(starts_));
    const PlaceSet safe(graph_, graph_.places_to(homes_));
    for (const std::vector<int>& group : dead_groups_) {
      std::vector<int> entered = PlaceSet(graph_, group).places();
      std::erase_if(entered, [&](int place) { return !reached.has(place) || !is_ground(place); });
      if (entered.empty()) continue;
      found.traps.push_back(describe(entered));
      std::ranges::copy(entered, std::back_inserter(found.trapped_places));
    }
    std::ranges::copy(unsure_way_in, std::back_inserter(unsure_way_out_));
    const PlaceSet unsure(graph_, unsure_way_out_);
    const PlaceSet trapped(graph_, found.trapped_places);
    for (const int place : unsure.places()) {
      if (!safe.has(place) && !trapped.has(place)) found.undecided.push_back(describe({place}));
    }
    return found;
  }

 private:
  [[nodiscard]] bool is_ground(int place) const { return graph_.nodes()[place].target < 0; }

  [[nodiscard]] bool has_budget() const { return survey_.steps() <= last_step_; }

  Outcome ask(const Question& question) {
    if (has_budget()) return survey_.ask(question);
    return {std::vector(question.wanted.size(), Answer::Undecided), {}, {}};
  }

  // Asking about one place can prove a way into others, so this goes on until no reached place is left.
  void examine_reached() {
    for (bool has_asked = true; has_asked;) {
      has_asked = false;
      PlaceSet safe(graph_, graph_.places_to(homes_));
      PlaceSet examined(graph_, examined_);
      for (const int place : graph_.places_from(starts_)) {
        if (!is_ground(place) || safe.has(place) || examined.has(place)) continue;
        examine(place, safe.places());
        has_asked = true;
        safe = PlaceSet(graph_, graph_.places_to(homes_));
        examined = PlaceSet(graph_, examined_);
      }
    }
  }

  void examine(int place, const std::vector<int>& safe) {
    const Outcome outcome = ask({{place}, safe, Question::Extent::AnyWanted});
    examined_.push_back(place);
    if (outcome.any() == Answer::Proven) return;
    std::vector<int> beyond = graph_.places_from(std::array{place});
    if (outcome.any() == Answer::Undecided) {
      unsure_way_out_.push_back(place);
      // What it gets to and back from shares its fate. What it only gets to may yet be a trap.
      const PlaceSet back(graph_, graph_.places_to(std::array{place}));
      std::ranges::copy_if(beyond, std::back_inserter(examined_), [&](int other) { return back.has(other); });
      return;
    }
    std::ranges::copy(outcome.possible, std::back_inserter(beyond));
    std::erase_if(beyond, [&](int other) { return !is_ground(other); });
    std::ranges::copy(beyond, std::back_inserter(examined_));
    add_dead_group(std::move(beyond));
  }

  // Dead places that lead to the same spot are one trap.
  void add_dead_group(std::vector<int> group) {
    const PlaceSet added(graph_, group);
    std::erase_if(dead_groups_, [&](const std::vector<int>& other) {
      if (std::ranges::none_of(other, [&](int place) { return added.has(place); })) return false;
      std::ranges::copy(other, std::back_inserter(group));
      return true;
    });
    dead_groups_.push_back(std::move(group));
  }

  std::vector<int> with_no_way_home(const std::vector<int>& possible) {
    const PlaceSet reached(graph_, graph_.places_from(starts_));
    std::vector<int> hopeful = graph_.places_to(homes_);
    std::vector<int> suspects;
    const PlaceSet candidates(graph_, possible);
    for (const int place : candidates.places()) {
      if (!is_ground(place) || reached.has(place)) continue;
      (has_budget() && survey_.might_reach(place, hopeful) ? hopeful : suspects).push_back(place);
    }
    return suspects;
  }

  // The body ends up in the places from which it gets to the fewest others. The largest of those is named.
  [[nodiscard]] DeadEnd describe(const std::vector<int>& places) const {
    DeadEnd dead_end{-1, 0, {}};
    std::pair<std::size_t, double> best{};
    for (const int place : places) {
      const double area = graph_.area_of(place);
      dead_end.area += area;
      dead_end.bounds.add(graph_.bounds_of(place));
      const std::pair rank{graph_.places_from(std::array{place}).size(), -area};
      if (dead_end.node < 0 || rank < best) {
        best = rank;
        dead_end.node = graph_.middle_of(place);
      }
    }
    return dead_end;
  }

  Survey& survey_;
  const MoveGraph& graph_;
  const std::vector<int>& starts_;
  const std::vector<int>& homes_;
  std::int64_t last_step_;
  std::vector<int> examined_;
  std::vector<int> unsure_way_out_;
  std::vector<std::vector<int>> dead_groups_;
};

}  // namespace

DeadEnds find_dead_ends(Survey& survey, const std::vector<int>& starts, const std::vector<int>& homes,
                        const std::vector<int>& possible) {
  return DeadEndSearch(survey, starts, homes).run(possible);
}

}  // namespace levelproof
