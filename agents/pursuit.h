// The work on one question of a survey.
#pragma once

#include <map>
#include <unordered_set>

#include "agents/survey.h"

namespace levelproof {

class Pursuit {
 public:
  Pursuit(Survey& survey, const Question& question);

  [[nodiscard]] Outcome run();
  // One flood, with no try and no refinement.
  [[nodiscard]] Outcome glance();

 private:
  void begin_round();
  std::map<std::pair<bool, int>, std::vector<int>> flood_to_frontier();
  void explore();
  void admit(std::span<const int> nodes);
  bool try_place(std::vector<int> approaches);
  [[nodiscard]] bool is_settled() const;

  void flood_on();
  [[nodiscard]] Outcome outcome() const;

  [[nodiscard]] std::vector<int> cells_to_split(const Outcome& so_far) const;
  void add_doubtful_cells(const Way& way, double finest, std::vector<int>& cells) const;
  void add_cells_into(int place, double finest, std::vector<int>& cells) const;
  [[nodiscard]] bool has_budget() const;

  [[nodiscard]] bool is_known(int node) const { return known_.contains(graph_.place_of(node)); }
  [[nodiscard]] bool is_wanted(int node) const { return wanted_.contains(graph_.place_of(node)); }

  Survey& survey_;
  Ground& ground_;
  const MoveGraph& graph_;
  Flood& flood_;
  const Question& question_;
  std::int64_t first_step_;
  std::size_t first_cell_;
  int round_ = 0;

  // These hold for one round. Places are the keys, and approaches are indices into the flood's.
  std::unordered_set<int> known_;
  std::unordered_set<int> wanted_;
  std::map<int, std::vector<int>> frontier_;  // approaches straight from known ground
  std::map<int, int> first_approach_;         // to each place that might be reached
  std::size_t next_approach_ = 0;
};

}  // namespace levelproof
