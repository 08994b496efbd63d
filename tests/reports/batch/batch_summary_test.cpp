#include <gmock/gmock.h>

#include "app/batch/processes/arguments.h"
#include "app/batch/processes/generator_command.h"
#include "app/batch/seeds.h"
#include "core/random.h"
#include "reports/batch/outcome.h"
#include "reports/batch/sketch.h"
#include "reports/batch/summary/distribution.h"

namespace levelproof {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Levels 0 to `count` - 1 pass, and each has its number as the metric `size`.
std::vector<LevelOutcome> passing_levels(int count) {
  std::vector<LevelOutcome> levels(count);
  for (int i = 0; i < count; ++i)
    levels[i] = {.name = std::to_string(i), .status = LevelStatus::Passed, .metrics = {{"size", i}}};
  return levels;
}

BatchSummary summed_up(const std::vector<LevelOutcome>& levels, const Policy& policy = {}) {
  OutcomeSource source{.read = [&](int i) { return std::optional(levels[i]); }};
  for (const LevelOutcome& level : levels) source.names.push_back(level.name);
  return summary_of(source, policy);
}

void give_trap(LevelOutcome& level) {
  level.status = LevelStatus::Failed;
  level.findings = {{.code = "trap"}};
}

TEST(BatchGates, TheFailureRateMayEqualItsLimit) {
  std::vector<LevelOutcome> levels = passing_levels(100);
  give_trap(levels[3]);
  give_trap(levels[50]);
  EXPECT_EQ(summed_up(levels, {.max_failure_rate = 0.02}).verdict, Verdict::Pass);
  EXPECT_EQ(summed_up(levels, {.max_failure_rate = 0.019}).verdict, Verdict::Fail);
}

TEST(BatchGates, UndecidedLevelsCountOnlyIfTheyCouldBreakTheLimit) {
  std::vector<LevelOutcome> levels = passing_levels(100);
  give_trap(levels[3]);
  levels[4].status = LevelStatus::Inconclusive;
  EXPECT_EQ(summed_up(levels, {.max_failure_rate = 0.02}).verdict, Verdict::Pass);
  EXPECT_EQ(summed_up(levels, {.max_failure_rate = 0.01}).verdict, Verdict::Inconclusive);
  EXPECT_EQ(summed_up({}, {.max_failure_rate = 1}).verdict, Verdict::Inconclusive);
}

TEST(BatchGates, AMetricSaysWhereAndByHowMuch) {
  const auto gate = [](const MetricGate& one) { return summed_up(passing_levels(101), {.gates = {one}}).gates.back(); };
  EXPECT_THAT(gate({"size", GateStatistic::Every, 0, 97}).message,
              HasSubstr("3 of 101 levels; 100 has 100, 3 above 97"));
  EXPECT_EQ(gate({"size", GateStatistic::Every, 0, 100}).verdict, Verdict::Pass);
  EXPECT_EQ(gate({"size", GateStatistic::P95, 0, 95}).verdict, Verdict::Pass);
  EXPECT_EQ(gate({"size", GateStatistic::Median, 51, 60}).verdict, Verdict::Fail);
  EXPECT_EQ(gate({"sise", GateStatistic::Mean, 0, 1000}).verdict, Verdict::Inconclusive);
}

TEST(BatchGates, AWaiverHoldsThroughItsLastDay) {
  std::vector<LevelOutcome> levels = passing_levels(2);
  give_trap(levels[0]);
  Policy policy{.waivers = {{.code = "trap", .reason = "known", .expires = "2030-01-31"}}, .today = "2030-01-31"};
  const BatchSummary waived = summed_up(levels, policy);
  EXPECT_EQ(std::tuple(waived.verdict, waived.causes.size(), waived.waived.size()), std::tuple(Verdict::Pass, 0, 1));
  policy.today = "2030-02-01";
  EXPECT_EQ(summed_up(levels, policy).verdict, Verdict::Fail);
  EXPECT_THAT(summed_up(levels, policy).notes, ElementsAre(HasSubstr("expired on 2030-01-31")));
}

TEST(BatchGates, AWaivedCrashOfTheGeneratorHoldsNothingUp) {
  std::vector<LevelOutcome> levels = passing_levels(2);
  levels[0] = {.name = "0", .status = LevelStatus::Crashed, .findings = {{.code = "generator-failed"}}};
  const Policy policy{.waivers = {{.code = "generator-failed", .expires = "2030-01-31"}}, .today = "2030-01-01"};
  EXPECT_EQ(summed_up(levels).verdict, Verdict::Fail);
  EXPECT_EQ(summed_up(levels, policy).verdict, Verdict::Pass);
  EXPECT_EQ(summed_up({levels[0]}, policy).verdict, Verdict::Inconclusive);
}

TEST(BatchDistribution, MatchesFiguresWorkedByHand) {
  const Distribution spread = distribution_of({9, 2, 4, 4, std::nan(""), 4, 5, 5, 7});
  EXPECT_EQ(std::tuple(spread.count, spread.mean, spread.p25, spread.median, spread.p75),
            std::tuple(8, 5, 4, 4.5, 5.5));
  EXPECT_DOUBLE_EQ(spread.deviation, std::sqrt(32.0 / 7));
}

TEST(BatchDistribution, AnOutlierLiesBeyondTheOuterFence) {
  // The quartiles are 25 and 75, so the fence is at 225.
  std::vector<LevelOutcome> levels = passing_levels(101);
  levels[99].metrics["size"] = 225;
  levels[100].metrics["size"] = 275;
  const std::vector<Outlier> outliers = summed_up(levels).outliers;
  ASSERT_EQ(outliers.size(), 1);
  EXPECT_EQ(std::pair(outliers[0].level, outliers[0].distance), std::pair(std::string("100"), 4.0));
}

// 200 crates, of which `moved` are the seed's own and the rest are the same for all.
Sketch sketch_of_crates(int seed, int moved) {
  Level level;
  Random shared(0);
  Random own(seed);
  for (int i = 0; i < 200; ++i) {
    Random& random = i < 200 - moved ? shared : own;
    const Vec3 corner{random.uniform(0, 500), 0, random.uniform(0, 500)};
    level.meshes.push_back({.shape = box_shape({corner, corner + Vec3{1, 1, 1}})});
  }
  return sketch_of(level);
}

TEST(BatchSketch, TellsAMovedCrateFromHalfALevel) {
  std::vector<Sketch> sketches(2);
  for (int seed = 1; seed <= 20; ++seed) sketches.push_back(sketch_of_crates(seed, seed <= 3 ? 1 : 100));
  EXPECT_THAT(near_duplicates_among(sketches), ElementsAre(ElementsAre(2, 3, 4)));
}

TEST(BatchResult, IsReadBackWholeOrNotAtAll) {
  const std::string text =
      outcome_json({.name = "a\"b",
                    .status = LevelStatus::Failed,
                    .sketch = {1, 4000000000},
                    .checks = {{"reach", Verdict::Fail}},
                    .findings = {{.code = "trap", .body = "bat", .consequences = {"b"}, .place = {{1, 2, 3}}}},
                    .metrics = {{"size", 0.1}},
                    .targets = {{"goal", "goal", {4, 5, 6}, true}}});
  const LevelOutcome outcome = read_outcome(text).value_or(LevelOutcome());
  EXPECT_EQ(outcome_json(outcome), text);
  EXPECT_EQ(cause_key(outcome.findings.at(0)), "trap/bat");
  for (std::size_t size = 0; size < text.size() - 2; ++size) EXPECT_FALSE(read_outcome(text.substr(0, size))) << size;
}

TEST(BatchResult, OfTheFirstFormatHasItsFollowersAsConsequences) {
  const LevelOutcome outcome = read_outcome(R"({"format": 1, "name": "1", "status": "failed", "standard_error": "",
    "triangles": 1, "level_hash": "", "sketch": [], "checks": {}, "doubts": [], "metrics": {}, "timing": {}, "findings": [
      {"severity": "error", "code": "unreachable", "subject": "goal", "obstacle": "locked", "follows": true},
      {"severity": "error", "code": "unreachable", "subject": "key", "obstacle": "too-low"}]})")
                                   .value_or(LevelOutcome());
  ASSERT_EQ(outcome.findings.size(), 1);
  EXPECT_EQ(outcome.findings[0].subject, "key");
  EXPECT_THAT(outcome.findings[0].consequences, ElementsAre("goal"));
}

TEST(BatchWords, AreSplitWithoutAShell) {
  EXPECT_THAT(split_command(R"( C:\gen\a.exe  "my file" 'it''s' a\ b "" --x="{seed} \"1\"" $HOME)"),
              ElementsAre(R"(C:\gen\a.exe)", "my file", "its", "a b", "", R"(--x={seed} "1")", "$HOME"));
  EXPECT_THROW(static_cast<void>(split_command("gen 'open")), InputError);
  EXPECT_EQ(filled_in("{{seed}}{out}{x}", {{"seed", "{out}"}, {"out", "o"}}), "{{out}}o{x}");
  EXPECT_EQ(shell_line({"a", "it's", "", "$x"}), R"(a 'it'\''s' '' '$x')");
}

TEST(BatchSeeds, RangesIncludeBothEnds) {
  EXPECT_THAT(seeds_in_list("-1..1, boss ,098..100"), ElementsAre("-1", "0", "1", "boss", "098", "099", "100"));
  EXPECT_THROW(static_cast<void>(seeds_in_list("-9223372036854775808..9223372036854775807")), InputError);
  EXPECT_THAT(ranges_among({"1", "2", "3", "4", "9"}, {0, 1, 2, 3, 4}, 3),
              ElementsAre(ElementsAre(0, 1, 2), ElementsAre(3), ElementsAre(4)));
}

TEST(BatchSeeds, AFailedRangeIsAlwaysCutSmaller) {
  EXPECT_THAT(ranges_to_retry({0, 1, 2, 3, 4}, 2), ElementsAre(ElementsAre(1), ElementsAre(2), ElementsAre(3, 4)));
  EXPECT_THAT(ranges_to_retry({0, 1, 2}, 0), ElementsAre(ElementsAre(0), ElementsAre(1, 2)));
  EXPECT_THAT(ranges_to_retry({0, 1}, 2), ElementsAre(ElementsAre(0), ElementsAre(1)));
}

}  // namespace
}  // namespace levelproof
