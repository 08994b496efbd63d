// C4.5, against the trees that Weka's J48 makes of the same examples.
#include "app/evolve/agents/decision_tree.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "core/random.h"
#include "core/text.h"

namespace levelproof::evolve {
namespace {

std::vector<std::string> lines_of(const std::string& name) {
  const std::string text = read_bytes(std::filesystem::path(LEVELPROOF_TEST_DATA) / name);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, "\r\n")) {
    if (!line.starts_with('#')) lines.emplace_back(line);
  }
  return lines;
}

// A test is (ATTRIBUTE<=THRESHOLD LOW HIGH), and a leaf EXAMPLES/ERRORS.
std::string text_of(const DecisionTree& tree) {
  if (tree.is_leaf()) return fmt::format("{}/{}", tree.total(), tree.total() - std::ranges::max(tree.counts));
  return fmt::format("({}<={} {} {})", tree.attribute, tree.threshold, text_of(tree.branches[0]),
                     text_of(tree.branches[1]));
}

std::vector<Example> noisy_examples(int seed) {
  Random random(seed);
  std::vector<Example> examples(40 * seed, {std::vector<double>(4)});
  for (auto& [values, label] : examples) {
    for (double& value : values) value = random.below(20);
    label = 2 * values[0] + values[1] - values[2] + random.below(30) > 34 ? 1 : 0;
  }
  return examples;
}

TEST(DecisionTree, OfTheIrisesIsThePublishedOne) {
  std::vector<Example> irises;
  for (const std::string& line : lines_of("iris.txt")) {
    Example& iris = irises.emplace_back();
    for (const std::string_view word : split(line, " ")) iris.attributes.push_back(parse_number(word).value());
    iris.label = static_cast<int>(iris.attributes.back());
    iris.attributes.pop_back();
  }
  const DecisionTree tree = learn_tree(irises, 3);
  EXPECT_EQ(text_of(tree), "(3<=0.6 50/0 (3<=1.7 (2<=4.9 48/1 (3<=1.5 3/0 3/1)) 46/1))");
  EXPECT_DOUBLE_EQ(tree.chance_of(0, irises.front().attributes), 51.0 / 53);
}

TEST(DecisionTree, IsPrunedAsByJ48) {
  const std::vector<std::string> trees = lines_of("j48_trees.txt");
  ASSERT_EQ(trees.size(), 12U);
  for (int seed = 1; seed <= std::ssize(trees); ++seed)
    EXPECT_EQ(text_of(learn_tree(noisy_examples(seed), 2)), trees[seed - 1]) << "seed " << seed;
}

TEST(DecisionTree, DoesNotCutBetweenValuesThatDifferByRounding) {
  std::vector<Example> examples(10, {{0.3}, 0});
  examples.resize(20, {{0.1 + 0.2}, 1});
  EXPECT_EQ(text_of(learn_tree(examples, 2)), "20/10");
}

TEST(DecisionTree, OfNoExamplesHasNoOpinion) { EXPECT_DOUBLE_EQ(learn_tree({}, 2).chance_of(1, {}), 0.5); }

}  // namespace
}  // namespace levelproof::evolve
