// Learns from the designer's picks which of two maps they would rather have.
#pragma once

#include "app/evolve/agents/decision_tree.h"
#include "app/evolve/generation.h"

namespace levelproof::evolve {

class TasteAgent {
 public:
  // Only what the designer picked is learnt from, never what an agent did.
  explicit TasteAgent(const History& history);

  // The generations in which the designer picked.
  [[nodiscard]] int lessons() const { return lessons_; }
  // Whether it has found any pattern.
  [[nodiscard]] bool is_ready() const { return !tree_.is_leaf(); }
  // The mean chance that each map is preferred to one of the others.
  [[nodiscard]] std::vector<double> preferences(const std::vector<Candidate>& maps) const;
  [[nodiscard]] Picks picks(const std::vector<Candidate>& maps) const;
  // In words, the best supported first.
  [[nodiscard]] std::vector<std::string> rules() const;

 private:
  std::vector<FigureSpec> specs_ = all_figure_specs();
  int lessons_ = 0;
  DecisionTree tree_;
};

// The indices, from the highest score down. Ties keep their order.
[[nodiscard]] std::vector<int> ranking_of(const std::vector<double>& scores);
[[nodiscard]] Picks best_two(const std::vector<double>& scores);

}  // namespace levelproof::evolve
