#include "metrics/statistics/significance.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

namespace levelproof {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

double midrank(double value, const std::vector<double>& all) {
  return std::ranges::count_if(all, [&](double other) { return other < value; }) +
         (std::ranges::count(all, value) + 1) / 2.0;
}

// Tries every subset of the values, or every one of `size`, and holds its rank sum against that of `seen`.
PValues enumerated(const std::vector<double>& all, unsigned seen, int size = -1) {
  std::vector<double> ranks;
  ranks.reserve(all.size());
  for (const double value : all) ranks.push_back(midrank(value, all));
  const auto sum_of = [&](unsigned subset) {
    double sum = 0;
    for (std::size_t i = 0; i < all.size(); ++i) sum += (subset >> i & 1U) * ranks[i];
    return sum;
  };
  double higher = 0;
  double lower = 0;
  double subsets = 0;
  for (unsigned subset = 0; subset < 1U << all.size(); ++subset) {
    if (size >= 0 && std::popcount(subset) != size) continue;
    ++subsets;
    higher += sum_of(subset) >= sum_of(seen) ? 1 : 0;
    lower += sum_of(subset) <= sum_of(seen) ? 1 : 0;
  }
  return {higher / subsets, lower / subsets};
}

// Darwin's pairs of crossed and self-fertilised maize, in eighths of an inch.
TEST(SignedRankTest, GivesThePublishedChanceForDarwinsMaize) {
  const PValues tails = signed_rank_test({6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75});
  EXPECT_NEAR(tails.higher, 0.0206298828125, 1e-12);
  EXPECT_NEAR(tails.either(), 0.041259765625, 1e-12);
}

TEST(SignedRankTest, AgreesWithEnumerationOverTiesAndLeavesOutZeros) {
  const PValues tails = signed_rank_test({1, 1, 2, 2, 2, 3, 5, 5, 0, 0, -1, -2, -5});
  const PValues truth = enumerated({1, 1, 2, 2, 2, 3, 5, 5, 1, 2, 5}, 0xFFU);
  EXPECT_NEAR(tails.higher, truth.higher, 1e-12);
  EXPECT_NEAR(tails.lower, truth.lower, 1e-12);
  EXPECT_EQ(signed_rank_test({0, 0}).either(), 1);
}

TEST(SignedRankTest, StaysNearTheExactChanceWhereItBeginsToApproximate) {
  std::vector<double> differences(100);
  for (int i = 0; i < 100; ++i) differences[i] = i % 3 == 0 ? -i - 2 : i + 2;
  const double exact = signed_rank_test(differences).higher;
  differences.push_back(1);
  EXPECT_LT(exact, 0.01);
  EXPECT_NEAR(signed_rank_test(differences).higher / exact, 1, 0.15);
}

TEST(RankSumTest, AgreesWithEnumerationOverTies) {
  const PValues tails = rank_sum_test({1, 2, 2, 3, 3, 3, 4, 7, 9}, {3, 4, 7, 7, 8, 9});
  const PValues truth = enumerated({3, 4, 7, 7, 8, 9, 1, 2, 2, 3, 3, 3, 4, 7, 9}, 0x3FU, 6);
  EXPECT_NEAR(tails.higher, truth.higher, 1e-12);
  EXPECT_NEAR(tails.lower, truth.lower, 1e-12);
  EXPECT_EQ(rank_sum_test({4, 4}, {4, 4, 4}).either(), 1);
}

// With 20 and 20 values, the tables give U = 114 as the largest whose one-sided chance is at most 0.01.
TEST(RankSumTest, ApproximatesTheTabledCriticalValue) {
  const auto chance_of = [](int u) {
    std::vector<double> before(20);
    std::iota(before.begin(), before.end(), 1);
    std::vector<double> after;
    for (int i = 0; i < 20; ++i, u -= std::min(u, 20)) after.push_back(std::min(u, 20) + 0.01 * (i + 1));
    return rank_sum_test(before, after).lower;
  };
  EXPECT_NEAR(chance_of(114), 0.01, 0.0005);
}

// The one value that differs is among the 10 with the chance 10 in 1,010. A normal curve would put it near 1e-23.
TEST(RankSumTest, IsNotFooledByOneRareValueInASmallSample) {
  std::vector<double> after(10);
  after[0] = 1;
  EXPECT_NEAR(rank_sum_test(std::vector<double>(1000), after).higher, 10.0 / 1010, 1e-9);
}

TEST(RankSumTest, KeepsItsErrorRateWhereMostValuesAreZero) {
  std::mt19937 random(1);
  const auto sample = [&](int size) {
    std::vector<double> values(size);
    for (double& value : values) value = random() % 10 == 0 ? 1 + random() % 1000 : 0;
    return values;
  };
  int alarms = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    const std::vector<double> before = sample(500);
    alarms += rank_sum_test(before, sample(10)).higher <= 0.001 ? 1 : 0;
  }
  EXPECT_LE(alarms, 20);
}

TEST(FisherTest, GivesTheChancesOfTheLadyTastingTea) {
  EXPECT_NEAR(fisher_test(0, 4, 4, 4).higher, 1.0 / 70, 1e-12);
  EXPECT_NEAR(fisher_test(1, 4, 3, 4).higher, 17.0 / 70, 1e-12);
  EXPECT_NEAR(fisher_test(1, 4, 3, 4).lower, 69.0 / 70, 1e-12);
  EXPECT_EQ(fisher_test(4, 4, 0, 4).higher, 1);
  EXPECT_EQ(fisher_test(0, 4, 0, 9).either(), 1);
}

TEST(FisherTest, HandlesLargeBatches) {
  for (const int levels : {1000, 100'000}) {
    double all_in_one_half = 1;
    for (int i = 0; i < 20; ++i) all_in_one_half *= (levels - i) / (2.0 * levels - i);
    EXPECT_NEAR(fisher_test(0, levels, 20, levels).higher / all_in_one_half, 1, 1e-6);
  }
}

TEST(Holm, MultipliesByTheTestsThatAreLeftAndKeepsTheOrder) {
  EXPECT_THAT(holm_adjusted({0.01, 0.04, 0.03, 0.005, 0.9}),
              Pointwise(DoubleNear(1e-12), {0.04, 0.09, 0.09, 0.025, 0.9}));
  EXPECT_THAT(holm_adjusted({0.6, 0.7}), Pointwise(DoubleNear(0), {1.0, 1.0}));
}

}  // namespace
}  // namespace levelproof
