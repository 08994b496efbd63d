#include "app/evolve/agents/decision_tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "level/geometry.h"

namespace levelproof::evolve {
namespace {

// Each branch takes a tenth of the examples of an average label, within these bounds.
constexpr double min_branch_share = 0.1;
constexpr double min_branch = 2;
constexpr double ample_branch = 25;
constexpr double gain_tolerance_bits = 1e-3;
constexpr double rounding = 1e-9;
// No cut is made between values that are this close, for they may differ only by rounding.
constexpr double min_gap = 1e-5;
// Pruning takes a leaf's error rate to be the one that is exceeded with this chance.
constexpr double pruning_confidence = 0.25;
constexpr double pruning_deviations = 0.6744897501960817;  // of a normal variable, for that chance
// A smaller tree is taken even if it is expected to make so many more errors.
constexpr double pruning_slack = 0.1;

using Rows = std::vector<const Example*>;

struct Split {
  int attribute = -1;
  double middle = 0;  // between the values on its two sides
  double gain = 0;    // bits an example
  double ratio = 0;
};

int sum_of(std::span<const int> counts) { return std::accumulate(counts.begin(), counts.end(), 0); }
int errors_of(const std::vector<int>& counts) { return sum_of(counts) - std::ranges::max(counts); }

// The entropy, times the number of examples.
double bits_of(std::span<const int> counts) {
  const double total = sum_of(counts);
  double bits = 0;
  for (const int count : counts) bits += count > 0 ? count * std::log2(total / count) : 0;
  return bits;
}

// The upper end of a binomial interval: exact for no errors, and otherwise normal with a continuity correction.
double expected_errors(const std::vector<int>& counts) {
  const double total = sum_of(counts);
  if (total == 0) return 0;
  if (errors_of(counts) == 0) return total * (1 - std::pow(pruning_confidence, 1 / total));
  const double errors = errors_of(counts) + 0.5;
  const double z = pruning_deviations;
  return total * (errors + z * z / 2 + z * std::sqrt(errors * (1 - errors / total) + z * z / 4)) / (total + z * z);
}

int training_errors(const DecisionTree& tree) {
  return tree.is_leaf() ? errors_of(tree.counts)
                        : training_errors(tree.branches[0]) + training_errors(tree.branches[1]);
}

std::array<Rows, 2> parted(const DecisionTree& tree, const Rows& rows) {
  std::array<Rows, 2> parts;
  for (const Example* row : rows) parts[row->attributes[tree.attribute] > tree.threshold ? 1 : 0].push_back(row);
  return parts;
}

class Learner {
 public:
  Learner(const std::vector<Example>& examples, int labels) : examples_(examples), labels_(labels) {}

  [[nodiscard]] DecisionTree grow(const Rows& rows) const {
    const std::vector<int> counts = counts_of(rows);
    const std::optional<Split> split = errors_of(counts) > 0 ? best_split(rows) : std::nullopt;
    if (!split) return {counts};
    DecisionTree tree{counts, split->attribute, threshold_of(*split)};
    const auto [low, high] = parted(tree, rows);
    tree.branches = {grow(low), grow(high)};
    return training_errors(tree) < errors_of(counts) ? tree : DecisionTree{counts};
  }

  // From the leaves up, a test gives way to a leaf, or to its larger branch, if that is expected to do as well.
  void prune(DecisionTree& tree, const Rows& rows) const {
    tree.counts = counts_of(rows);
    if (tree.is_leaf()) return;
    const auto [low, high] = parted(tree, rows);
    prune(tree.branches[0], low);
    prune(tree.branches[1], high);
    DecisionTree larger = tree.branches[high.size() >= low.size() ? 1 : 0];
    const double as_it_is = errors_on(tree, rows);
    const double as_branch = errors_on(larger, rows);
    if (expected_errors(tree.counts) <= std::min(as_it_is, as_branch) + pruning_slack) {
      tree = {tree.counts};
    } else if (as_branch <= as_it_is + pruning_slack) {
      tree = std::move(larger);
      prune(tree, rows);
    }
  }

 private:
  [[nodiscard]] std::vector<int> counts_of(const Rows& rows) const {
    std::vector<int> counts(labels_);
    for (const Example* row : rows) ++counts[row->label];
    return counts;
  }

  [[nodiscard]] double errors_on(const DecisionTree& tree, const Rows& rows) const {
    if (tree.is_leaf()) return expected_errors(counts_of(rows));
    const auto [low, high] = parted(tree, rows);
    return errors_on(tree.branches[0], low) + errors_on(tree.branches[1], high);
  }

  // The cut with the most gain. It is charged the bits that it takes to name one cut among those that were tried.
  [[nodiscard]] std::optional<Split> split_by(int attribute, Rows rows) const {
    const auto value = [&](const Example* row) { return row->attributes[attribute]; };
    std::ranges::sort(rows, {}, value);
    const auto total = static_cast<int>(rows.size());
    const double least = std::clamp(min_branch_share * total / labels_, min_branch, ample_branch);
    std::vector<int> low(labels_);
    std::vector<int> high = counts_of(rows);
    const double before = bits_of(high);
    double max_gain = 0;
    int best = 0;
    int tried = 0;
    for (int cut = 1; cut < total; ++cut) {
      ++low[rows[cut - 1]->label];
      --high[rows[cut - 1]->label];
      if (value(rows[cut]) - value(rows[cut - 1]) < min_gap || std::min(cut, total - cut) < least) continue;
      ++tried;
      const double gain = before - bits_of(low) - bits_of(high);
      if (gain <= max_gain + rounding) continue;
      max_gain = gain;
      best = cut;
    }
    const double gain = best > 0 ? max_gain - std::log2(tried) : 0;
    if (gain <= rounding) return std::nullopt;
    return Split{attribute, (value(rows[best - 1]) + value(rows[best])) / 2, gain / total,
                 gain / bits_of(std::array{best, total - best})};
  }

  // The best gain ratio among the splits of at least average gain.
  [[nodiscard]] std::optional<Split> best_split(const Rows& rows) const {
    std::vector<Split> splits;
    double sum = 0;
    for (int attribute = 0; attribute < std::ssize(rows.front()->attributes); ++attribute) {
      if (const std::optional<Split> split = split_by(attribute, rows)) sum += splits.emplace_back(*split).gain;
    }
    std::optional<Split> best;
    for (const Split& split : splits) {
      const bool is_above_average = split.gain >= sum / static_cast<double>(splits.size()) - gain_tolerance_bits;
      if (is_above_average && (!best || split.ratio > best->ratio + rounding)) best = split;
    }
    return best;
  }

  // A threshold is always a value that was seen.
  [[nodiscard]] double threshold_of(const Split& split) const {
    double threshold = -infinity;
    for (const Example& example : examples_) {
      const double value = example.attributes[split.attribute];
      if (value <= split.middle + rounding) threshold = std::max(threshold, value);
    }
    return threshold;
  }

  const std::vector<Example>& examples_;
  int labels_;
};

}  // namespace

int DecisionTree::total() const { return sum_of(counts); }

double DecisionTree::chance_of(int label, std::span<const double> attributes) const {
  if (!is_leaf()) return branches[attributes[attribute] > threshold ? 1 : 0].chance_of(label, attributes);
  return (counts[label] + 1.0) / static_cast<double>(total() + counts.size());
}

DecisionTree learn_tree(const std::vector<Example>& examples, int labels) {
  Rows rows;
  rows.reserve(examples.size());
  for (const Example& example : examples) rows.push_back(&example);
  const Learner learner(examples, labels);
  DecisionTree tree = learner.grow(rows);
  learner.prune(tree, rows);
  return tree;
}

}  // namespace levelproof::evolve
