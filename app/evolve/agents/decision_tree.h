// Learns the taste agent's decision tree by C4.5 for continuous attributes (Quinlan, 1993 and 1996), with the defaults
// of Weka's J48.
#pragma once

#include <span>
#include <vector>

namespace levelproof::evolve {

struct Example {
  std::vector<double> attributes{};
  int label = 0;  // from 0
};

struct DecisionTree {
  std::vector<int> counts{};  // by label, of the examples that came here
  int attribute = -1;
  double threshold = 0;
  std::vector<DecisionTree> branches{};  // none in a leaf; else for values up to the threshold, and above it

  [[nodiscard]] bool is_leaf() const { return branches.empty(); }
  [[nodiscard]] int total() const;
  // The share of its leaf's examples that have the label, with Laplace's correction.
  [[nodiscard]] double chance_of(int label, std::span<const double> attributes) const;
};

// Grows a tree by gain ratio, and prunes it by the estimated errors.
[[nodiscard]] DecisionTree learn_tree(const std::vector<Example>& examples, int labels);

}  // namespace levelproof::evolve
