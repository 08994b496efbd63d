#include "metrics/statistics/statistics.h"

#include <gtest/gtest.h>

#include <cmath>

namespace levelproof::test {
namespace {

// The ends are the shares whose own standard error puts the count just z away.
TEST(Statistics, WilsonsIntervalInvertsTheScoreTest) {
  for (const auto& [wins, trials] : {std::pair{81, 263}, {1, 29}, {120, 200}}) {
    const auto [low, high] = wilson_interval(wins, trials, 0.99);
    for (const double end : {low, high})
      EXPECT_NEAR(std::abs(wins - trials * end) / std::sqrt(trials * end * (1 - end)), 2.575829, 1e-5);
    EXPECT_LT(low, high);
  }
  EXPECT_EQ(wilson_interval(0, 20, 0.99).low, 0);
  EXPECT_EQ(wilson_interval(0, 0, 0.99).high, 1);
}

TEST(Statistics, TheShareForAPowerInvertsTheBinomialTail) {
  EXPECT_NEAR(share_for_power(8, 10, (45 + 10 + 1) / 1024.0), 0.5, 1e-9);
  EXPECT_NEAR(share_for_power(50'001, 100'001, 0.5), 0.5, 1e-6);
  EXPECT_NEAR(share_for_power(10, 10, 0.9), std::pow(0.9, 0.1), 1e-9);
}

TEST(Statistics, BalanceIsOneLessTheMeanGap) {
  EXPECT_DOUBLE_EQ(balance_of({30, 40}), 0.75);
  EXPECT_DOUBLE_EQ(balance_of({1, 1, 2}), 1 - (0 + 0.5 + 0.5) / 3);
  EXPECT_EQ(balance_of({0, 0}), 1);
  EXPECT_EQ(median_of({4, 1, 3, 2}), 2.5);
}

}  // namespace
}  // namespace levelproof::test
