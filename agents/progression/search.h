// Searches the orders of play on an abstract graph: areas joined by passages, and the progress state that opens them.
//
// An area is a set of components that are all reachable from each other with every door shut. The search at once does
// whatever is harmless and reversible, so it branches only where the player commits to something.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "agents/progression/locks.h"

namespace levelproof {

struct Passage {
  int from = -1;
  int to = -1;
  int action = -1;              // that is done on the way
  std::vector<int> barriers{};  // the doors and triggers that it crosses, in order
  std::vector<int> needs{};     // actions that must be done already, such as taking a key that grants a higher jump
  bool is_proven = true;
};

struct Situation {
  int area = -1;
  ProgressState progress{};

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison that this defaults to.
  friend auto operator<=>(const Situation&, const Situation&) = default;
};

// The passages that do or trip something, in order. The plain moves between them are implied.
using Plan = std::vector<int>;

// Thrown when a search has used up its steps.
struct SearchTooLarge {};

class ProgressionSearch {
 public:
  // Enough for some 20,000 situations on a map of 300 passages.
  static constexpr std::int64_t max_steps = 60'000'000;

  // A situation after everything harmless, and how it came about.
  struct Stage {
    Situation situation;  // its area is the lowest of the region
    Flags region;         // the areas that can be gone to and returned from
    Plan plan;            // from the start of the search
  };

  // No passage leaves a sink, and going there is no part of a play: it is something to touch.
  ProgressionSearch(const Locks& locks, std::vector<Passage> passages, Flags sinks);

  [[nodiscard]] const Locks& locks() const { return locks_; }
  [[nodiscard]] const std::vector<Passage>& passages() const { return passages_; }
  [[nodiscard]] int area_count() const { return static_cast<int>(sinks_.size()); }
  [[nodiscard]] bool is_sink(int area) const { return sinks_[area] != 0; }

  // Nothing if the passage is shut.
  [[nodiscard]] std::optional<ProgressState> after(const Passage& passage, ProgressState progress) const;
  // Whether it can be taken, and changes nothing.
  [[nodiscard]] bool is_move(const Passage& passage, const ProgressState& progress) const;
  // The areas that moves lead to.
  [[nodiscard]] Flags areas_from(const Situation& situation) const;
  // The fewest moves to an area.
  [[nodiscard]] std::optional<std::vector<int>> moves_to(const Situation& from, int area) const;
  // Where the plan ends, if it can be played.
  [[nodiscard]] std::optional<Situation> play(Situation situation, const Plan& plan) const;
  // Leaves out whatever `still_serves` can do without.
  template <typename Test>
  [[nodiscard]] Plan trimmed(const Situation& start, Plan plan, const Test& still_serves) const {
    for (std::size_t i = plan.size(); i-- > 0;) {
      Plan shorter = plan;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
      if (const std::optional<Situation> end = play(start, shorter); end && still_serves(*end))
        plan = std::move(shorter);
    }
    return plan;
  }

  // An upper bound: all that could be done and reached if no more keys were spent, no more triggers were tripped, and
  // the player could be in several areas at once.
  [[nodiscard]] std::pair<ProgressState, Flags> upper_bound(const Situation& from) const;

  // The functions from here on throw SearchTooLarge.

  // A plan, for each wanted area that has one, after which moves lead there. It keeps what it found if it throws.
  void find_plans(const Situation& start, const Flags& wanted, std::vector<std::optional<Plan>>& plans);
  [[nodiscard]] bool can_win(const Situation& from, const Flags& goals);
  // Every stage that a player gets to who never does the `excluded` actions. It stops after `most`.
  [[nodiscard]] std::vector<Stage> stages_from(const Situation& start, const Flags& excluded, std::size_t most);
  void count_steps(std::int64_t steps);

 private:
  [[nodiscard]] Flags spread(int area, const Flags& is_usable, bool forwards) const;
  [[nodiscard]] Stage settled(Situation situation, Plan plan, const Flags& excluded);
  [[nodiscard]] std::vector<Stage> stages_after(const Stage& stage, const Flags& excluded);
  [[nodiscard]] bool trips(const Passage& passage, const ProgressState& progress) const;
  [[nodiscard]] bool is_promising(const Stage& stage, const Flags& wanted, const Flags& is_found);
  template <typename Visit>
  void search(const Situation& start, const Flags& wanted, const Visit& visit);

  const Locks& locks_;
  std::vector<Passage> passages_;
  Flags sinks_;
  std::vector<std::vector<int>> leaving_;  // passages, by area
  std::vector<std::vector<int>> entering_;
  std::vector<int> in_play_;  // the proven passages that lead to no sink
  std::int64_t steps_ = 0;
};

// Numbers the strongly connected components of a directed graph, from 0.
[[nodiscard]] std::vector<int> strong_components_of(int vertex_count, const std::vector<std::pair<int, int>>& edges);

}  // namespace levelproof
