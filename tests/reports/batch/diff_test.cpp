#include "reports/batch/diff/diff.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <random>

#include "reports/batch/diff/pairing.h"
#include "reports/batch/diff/writers.h"

namespace levelproof {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using Outcomes = std::vector<LevelOutcome>;

constexpr const char* draws = "budget.worst_draw_calls";

// A generator's level, the same for the same seed. Its draw calls spread evenly from 80 to 120.
LevelOutcome level_of(int seed) {
  std::mt19937 random(seed);
  LevelOutcome level{.name = std::to_string(seed),
                     .status = LevelStatus::Passed,
                     .triangles = 1000 - seed % 1000,
                     .level_hash = "hash",
                     .checks = {{"reach", Verdict::Pass}, {"budget", Verdict::Pass}}};
  level.metrics[draws] = 80 + random() % 41;
  for (int i = 0; i < 9; ++i) level.metrics["budget.worst_" + std::to_string(i)] = random() % (2U << i);
  level.metrics["reach.area_m2"] = 500 + random() % 100;
  level.timing["total_s"] = 1 + random() % 100 / 1000.0;
  return level;
}

Outcomes levels_of(int first, int count) {
  Outcomes levels;
  levels.reserve(count);
  for (int seed = first; seed < first + count; ++seed) levels.push_back(level_of(seed));
  return levels;
}

Outcomes scaled(Outcomes levels, const std::string& metric, double factor) {
  for (LevelOutcome& level : levels) level.metrics[metric] = std::round(level.metrics[metric] * factor);
  return levels;
}

LevelFinding& plant(LevelOutcome& level, const std::string& code, const std::string& fingerprint) {
  level.status = LevelStatus::Failed;
  level.checks["reach"] = Verdict::Fail;
  return level.findings.emplace_back(
      LevelFinding{.code = code, .check = "reach", .fingerprint = fingerprint, .message = "here"});
}

// A level without a status of its own and without checks stands for a missing one.
OutcomeSource source_of(const Outcomes& levels, bool is_report = false) {
  OutcomeSource source{.title = "night", .is_report = is_report};
  for (const LevelOutcome& level : levels) source.names.push_back(level.name);
  source.read = [levels](int index) {
    const bool is_missing = levels[index].checks.empty() && levels[index].status == LevelStatus::Inconclusive;
    return is_missing ? std::nullopt : std::optional(levels[index]);
  };
  source.command = [](const std::string& name) { return "check gen:maze:" + name; };
  return source;
}

Comparison compared(const Outcomes& before, const Outcomes& after, const std::string& settings = "",
                    OldRole role = OldRole::Sample) {
  Policy policy = parse_policy("settings", settings);
  policy.today = "2030-06-01";
  return comparison_of(source_of(before), source_of(after), policy, role);
}

MetricChange change_in(const Comparison& comparison, const std::string& name) {
  const auto found = std::ranges::find(comparison.metrics, name, &MetricChange::name);
  return comparison.metrics.at(found - comparison.metrics.begin());
}

TEST(Diff, FindingsAreNewKnownOrMended) {
  Outcomes before = levels_of(1, 5);
  Outcomes after = before;
  plant(before[0], "trap", "a");
  plant(before[1], "trap", "b");
  plant(after[1], "trap", "b");
  plant(before[2], "trap", "first");
  plant(after[2], "trap", "first");
  EXPECT_EQ(compared(before, after).verdict, Verdict::Pass);

  plant(after[3], "fall-out", "c");
  plant(after[4], "fall-out", "d");
  const Comparison comparison = compared(before, after);
  EXPECT_EQ(comparison.verdict, Verdict::Fail);
  EXPECT_THAT(comparison.errors, ElementsAre(2, 2, 0, 0, 1, 0));
  EXPECT_EQ(comparison.causes.at(0).example.command, "check gen:maze:5");
}

TEST(Diff, ANewWarningPassesUntilItBecomesAnError) {
  const Outcomes clean = levels_of(1, 1);
  Outcomes warned = clean;
  plant(warned[0], "marginal", "a").severity = Severity::Warning;
  Outcomes failed = clean;
  plant(failed[0], "marginal", "a");
  EXPECT_EQ(compared(clean, warned).verdict, Verdict::Pass);
  EXPECT_EQ(compared(warned, failed).verdict, Verdict::Fail);
  EXPECT_THAT(compared(warned, failed).warnings, testing::Each(0));
  EXPECT_EQ(compared(failed, warned).verdict, Verdict::Pass);
}

TEST(Diff, ACauseMayMoveWhenItsSeedsLevelChanges) {
  Outcomes before = levels_of(1, 1);
  Outcomes after = before;
  plant(before[0], "unreachable", "a");
  plant(after[0], "unreachable", "b");
  EXPECT_EQ(compared(before, after).verdict, Verdict::Fail);

  after[0].level_hash = "other";
  EXPECT_THAT(compared(before, after).errors, ElementsAre(0, 0, 1, 0, 0, 0));
  EXPECT_EQ(compared(before, after).verdict, Verdict::Pass);
  EXPECT_EQ(comparison_of(source_of(before, true), source_of(after, true), {}, OldRole::Sample).verdict, Verdict::Fail);

  plant(after[0], "unreachable", "c");
  EXPECT_EQ(compared(before, after).verdict, Verdict::Fail);
}

TEST(Diff, AFewLevelsThatCostMoreFailOnlyIfTheyAreEdits) {
  Outcomes before = levels_of(1, 3);
  for (LevelOutcome& level : before) level.sketch.assign(64, 1);
  Outcomes after = scaled(before, draws, 1.2);
  for (LevelOutcome& level : after) level.level_hash = "other";
  EXPECT_EQ(compared(before, after).verdict, Verdict::Fail);
  for (LevelOutcome& level : after) level.sketch.assign(64, 2);
  EXPECT_EQ(compared(before, after).verdict, Verdict::Pass);
}

TEST(Diff, AReportPairsWithItsSeedInABatch) {
  Outcomes batch = levels_of(1, 3);
  plant(batch[1], "trap", "a");
  Outcomes report{batch[1]};
  report[0].name = "gen:maze:2";
  EXPECT_EQ(comparison_of(source_of(batch), source_of(report, true), {}, OldRole::Baseline).paired, 1);
  EXPECT_EQ(comparison_of(source_of(report, true), source_of(batch), {}, OldRole::Baseline).paired, 1);
  report[0].name = "gen:city:2";
  EXPECT_EQ(comparison_of(source_of(batch), source_of(report, true), {}, OldRole::Baseline).verdict,
            Verdict::Inconclusive);
}

TEST(Diff, WhatWasNotCheckedIsNotMendedAndDoesNotPass) {
  Outcomes before = levels_of(1, 2);
  plant(before[0], "trap", "a");
  Outcomes skipped = levels_of(1, 2);
  skipped[0].checks["reach"] = Verdict::NotChecked;
  Outcomes doubted = levels_of(1, 2);
  doubted[0].checks["reach"] = Verdict::Fail;
  doubted[0].doubts.push_back({.code = "trap", .check = "reach"});
  for (const Outcomes& after : {skipped, doubted}) {
    EXPECT_THAT(compared(before, after).errors, ElementsAre(0, 0, 0, 0, 0, 1));
    EXPECT_EQ(compared(before, after).verdict, Verdict::Inconclusive);
  }
}

TEST(Diff, GapsAreInconclusive) {
  const Outcomes whole = levels_of(1, 20);
  Outcomes holed = whole;
  holed[4] = {.name = "5"};
  EXPECT_THAT(compared(whole, holed).problems, ElementsAre("the new batch lacks level 5"));
  EXPECT_THAT(compared(holed, whole).problems, ElementsAre("the old batch lacks level 5"));

  Outcomes unmeasured = whole;
  for (LevelOutcome& level : unmeasured) level.metrics.erase(draws);
  EXPECT_THAT(compared(whole, unmeasured).problems, ElementsAre(HasSubstr(draws)));

  Outcomes skipped = levels_of(21, 20);
  for (LevelOutcome& level : skipped) level.checks["reach"] = Verdict::NotChecked;
  EXPECT_THAT(compared(whole, skipped).problems, ElementsAre(HasSubstr("reach check decided in 0 of 20")));
  EXPECT_THAT(compared(levels_of(1, 3), levels_of(4, 3)).problems, ElementsAre(HasSubstr("no test can show")));
  EXPECT_EQ(compared(whole, {}).verdict, Verdict::Inconclusive);
}

TEST(Diff, ANewCrashFailsAndTwoNightsOfCrashesShowNothing) {
  const Outcomes crashed{{.name = "1", .status = LevelStatus::Crashed, .findings = {{.code = "generator-failed"}}}};
  EXPECT_EQ(compared(levels_of(1, 1), crashed).verdict, Verdict::Fail);
  EXPECT_THAT(compared(crashed, crashed).problems, ElementsAre(HasSubstr("nothing was compared")));
  EXPECT_THAT(compared(crashed, levels_of(1, 1)).errors, ElementsAre(0, 0, 0, 0, 1, 0));
}

TEST(Diff, AWaiverHoldsUntilItExpires) {
  Outcomes after = levels_of(1, 2);
  plant(after[0], "trap", "a");
  const std::string waiver = "[[waivers]]\ncode = 'trap'\nreason = 'a pit'\nexpires = ";
  EXPECT_EQ(compared(levels_of(1, 2), after, waiver + "2030-06-01").verdict, Verdict::Pass);
  const Comparison late = compared(levels_of(1, 2), after, waiver + "2030-05-31");
  EXPECT_EQ(late.verdict, Verdict::Fail);
  EXPECT_THAT(late.notes, Contains("a waiver expired on 2030-05-31: a pit"));
}

TEST(Diff, OnOtherSeedsACauseIsJudgedByItsRateOrByTheBaseline) {
  const Outcomes before = levels_of(1, 1000);
  Outcomes after = levels_of(1001, 1000);
  plant(after[0], "trap", "a");
  EXPECT_EQ(compared(before, after).verdict, Verdict::Pass);
  EXPECT_EQ(compared(before, after, "", OldRole::Baseline).verdict, Verdict::Fail);
  for (int i = 1; i < 20; ++i) plant(after[i], "trap", "a");
  EXPECT_THAT(compared(before, after).regressions,
              Contains(HasSubstr("trap: in 20 of 1000 levels, up from 0 of 1000")));
  EXPECT_EQ(compared(after, before).rates.at(0).kind, ChangeKind::Better);
}

TEST(Diff, FivePercentMoreDrawCallsFailOnTheSameSeeds) {
  for (const int count : {1, 3, 200}) {
    const Outcomes before = levels_of(1, count);
    const Outcomes after = scaled(before, draws, 1.05);
    EXPECT_THAT(compared(before, after).regressions, ElementsAre(HasSubstr(draws)));
    EXPECT_EQ(compared(before, after, "diff.tolerance = 0.02").verdict, Verdict::Fail);
    EXPECT_EQ(compared(before, after, "diff.tolerance = 0.06").verdict, Verdict::Pass);
    EXPECT_EQ(change_in(compared(after, before), draws).kind, ChangeKind::Better);
    EXPECT_EQ(change_in(compared(before, before), draws).kind, ChangeKind::Same);
  }
}

Outcomes dealt_anew(const Outcomes& before, Outcomes after) {
  for (std::size_t i = 0; i < after.size(); ++i) after[i].name = before[i].name;
  return after;
}

TEST(Diff, OneCrateMoreOrLessFailsNoLevelAndNoBatch) {
  for (const int count : {1, 3, 200}) {
    for (const double passes : {1, 3}) {
      Outcomes bare = levels_of(1, count);
      for (LevelOutcome& level : bare)
        level.metrics = {{draws, 2 * passes}, {"budget.worst_triangles", 444}, {"budget.passes", passes}};
      Outcomes crated = bare;
      for (int i = 0; i < count; ++i) {
        crated[i].metrics[draws] += passes;
        crated[i].metrics["budget.worst_triangles"] += 500 * passes;
        if (i > 0 && i < count - 1) continue;
        EXPECT_EQ(compared(bare, crated).verdict, Verdict::Pass);
        EXPECT_EQ(compared(crated, bare).verdict, Verdict::Pass);
        EXPECT_EQ(compared(bare, crated, "diff.tolerance = 0").verdict, Verdict::Fail);
      }
    }
  }
}

TEST(Diff, ASearchThatWaversBothWaysIsNoRiseButHidesNone) {
  Outcomes before = levels_of(1, 100);
  for (LevelOutcome& level : before) level.metrics[draws] = 60;
  Outcomes after = before;
  for (int i = 0; i < 20; ++i) after[i].metrics[draws] += i % 5 - 2;
  after[50].metrics[draws] = 63;
  EXPECT_EQ(compared(before, after).verdict, Verdict::Pass);
  after[50].metrics[draws] = 70;
  EXPECT_EQ(compared(before, after).verdict, Verdict::Fail);
}

TEST(Diff, FivePercentFailEveryLevelInWhichTheyAreMoreThanOneDrawCall) {
  Outcomes before = levels_of(1, 1);
  for (int calls = 30; calls <= 300; ++calls) {
    before[0].metrics[draws] = calls;
    Outcomes after = before;
    after[0].metrics[draws] = std::nearbyint(1.05 * calls);
    EXPECT_EQ(compared(before, after).verdict, Verdict::Fail) << calls;
  }
}

TEST(Diff, OnlyHeadlineCostsFailUnlessARuleNamesAnother) {
  const Outcomes before = levels_of(1, 50);
  const Outcomes after = scaled(before, "budget.worst_8", 2);
  EXPECT_EQ(compared(before, after).verdict, Verdict::Pass);
  EXPECT_EQ(compared(before, after, "diff.metrics.'budget.*'.tolerance = 0.1").verdict, Verdict::Fail);
}

TEST(Diff, OneLevelThatDoublesFailsAmongMany) {
  const Outcomes before = levels_of(1, 500);
  Outcomes after = before;
  after[41].metrics[draws] *= 2;
  EXPECT_THAT(compared(before, after).regressions,
              ElementsAre(HasSubstr("up in 1 and down in 0 of 500 levels, most in 42")));
  // Nor can it hide behind levels that got cheaper.
  after[7].metrics[draws] /= 2;
  EXPECT_EQ(compared(before, after).verdict, Verdict::Fail);
  EXPECT_EQ(compared(before, scaled(after, draws, 0.9)).verdict, Verdict::Fail);
}

TEST(Diff, ARiseInSomeLevelsIsNotWateredDownByTheOthers) {
  const Outcomes before = levels_of(1, 500);
  Outcomes after = before;
  for (int i = 0; i < 50; ++i) after[i].metrics[draws] *= i < 40 ? 1.1 : 0.95;
  EXPECT_THAT(compared(before, after).regressions, ElementsAre(HasSubstr("up in 40 and down in 10 of 500")));
}

TEST(Diff, AtMostTwoOfAHundredBatchesThatAreDealtAnewFail) {
  for (const int count : {20, 50, 500}) {
    const auto batch = [&](int first) {
      Outcomes levels = levels_of(first, count);
      // One level in each batch, on average, has a room with a texture of its own.
      std::mt19937 random(first);
      for (LevelOutcome& level : levels) {
        level.metrics = {{draws, level.metrics[draws]}, {"budget.texture_memory_mb", random() % count == 0 ? 40 : 8}};
      }
      return levels;
    };
    int failures = 0;
    for (int trial = 0; trial < 100; ++trial) {
      const Outcomes before = batch(2 * count * trial);
      failures += compared(before, dealt_anew(before, batch(count * (2 * trial + 1)))).verdict == Verdict::Fail ? 1 : 0;
    }
    EXPECT_LE(failures, 2) << count;
  }
}

TEST(Diff, ALevelWhoseCostTriplesStandsOutAmongThoseThatScatter) {
  const Outcomes before = levels_of(1, 10);
  Outcomes after = before;
  for (int i = 0; i < 4; ++i) after[i].metrics[draws] *= i < 2 ? 1.15 : 0.85;
  EXPECT_EQ(compared(before, after).verdict, Verdict::Pass);
  after[5].metrics[draws] *= 3;
  EXPECT_EQ(compared(before, after).verdict, Verdict::Fail);
}

TEST(Diff, CountsAndMeansAreOfTheSameLevels) {
  Outcomes before = levels_of(1, 40);
  for (LevelOutcome& level : before) level.metrics[draws] = 100;
  Outcomes after = scaled(before, draws, 1.1);
  // A known cause moves in these, and cuts off most of what was to be seen.
  for (int i = 0; i < 10; ++i) {
    plant(before[i], "unreachable", "a");
    plant(after[i], "unreachable", "b");
    after[i].level_hash = "other";
    after[i].metrics[draws] = 5;
  }
  EXPECT_THAT(compared(before, after).regressions,
              ElementsAre(HasSubstr("from 100 to 110 (+10.0%) on average: up in 30 and down in 0 of 30 levels")));
  EXPECT_EQ(change_in(compared(after, before), draws).mean_after, 100);
}

TEST(Diff, ACostWhoseMeanRoseIsNotBetter) {
  Outcomes before = levels_of(1, 40);
  for (LevelOutcome& level : before) level.metrics[draws] = 100;
  Outcomes after = scaled(before, draws, 0.99);
  after[0].metrics[draws] = after[1].metrics[draws] = 130;
  after[2].metrics[draws] = 95;
  EXPECT_EQ(change_in(compared(before, after), draws).kind, ChangeKind::Changed);
}

TEST(Diff, FilesPairByTheEndsOfTheirPaths) {
  const auto partners = [](std::vector<std::string> before, std::vector<std::string> after) {
    return partners_of({.names = std::move(before)}, {.names = std::move(after)});
  };
  EXPECT_THAT(partners({"old/a.glb", "old/b.glb", "c.glb"}, {"/new/b.glb", "x\\a.glb", "./c.glb"}),
              ElementsAre(1, 0, 2));
  EXPECT_THAT(partners({"1/cave/a.glb", "1/town/a.glb"}, {"2/town/a.glb", "2/cave/a.glb"}), ElementsAre(1, 0));
  EXPECT_THAT(partners({"cave/a.glb", "town/a.glb"}, {"town/a.glb"}), ElementsAre(-1, 0));
  EXPECT_THAT(partners({"cave/a.glb", "town/a.glb"}, {"sea/a.glb"}), ElementsAre(-1, -1));
  EXPECT_THAT(partners({"cave/1"}, {"town/1"}), ElementsAre(-1));
}

TEST(Diff, LevelsThatAreDealtAnewPassUnlessTheyAlsoCostMore) {
  const Outcomes before = levels_of(1, 400);
  Outcomes after = levels_of(401, 400);
  EXPECT_EQ(compared(before, scaled(after, draws, 1.05)).verdict, Verdict::Fail);
  EXPECT_EQ(compared(before, scaled(after, draws, 1.05), "diff.tolerance = 0.06").verdict, Verdict::Pass);
  after = dealt_anew(before, after);
  EXPECT_EQ(compared(before, after).verdict, Verdict::Pass);
  EXPECT_THAT(compared(before, scaled(after, draws, 1.05)).regressions, ElementsAre(HasSubstr("; p = ")));
}

TEST(Diff, AtMostFiveOfAHundredPairsOfAnUnchangedGeneratorFail) {
  const auto batch = [](int first) {
    Outcomes levels = levels_of(first, 100);
    std::mt19937 random(first);
    for (LevelOutcome& level : levels) {
      if (random() % 50 == 0) plant(level, "trap", "a");
    }
    return levels;
  };
  std::map<Verdict, int> verdicts;
  for (int pair = 0; pair < 100; ++pair) ++verdicts[compared(batch(200 * pair), batch(200 * pair + 100)).verdict];
  EXPECT_LE(verdicts[Verdict::Fail], 5);
  EXPECT_EQ(verdicts[Verdict::Inconclusive], 0);
}

TEST(Diff, OnlyMetricsWithAWorseDirectionFail) {
  const Outcomes before = levels_of(1, 5);
  const Outcomes after = scaled(before, "reach.area_m2", 0.5);
  EXPECT_EQ(change_in(compared(before, after), "reach.area_m2").kind, ChangeKind::Changed);
  for (const std::string worse : {"lower", "changed"})
    EXPECT_EQ(compared(before, after, "diff.metrics.'reach.*'.worse = '" + worse + "'").verdict, Verdict::Fail);
  EXPECT_EQ(compared(before, after, "diff.metrics.'reach.*'.worse = 'higher'").verdict, Verdict::Pass);
  EXPECT_EQ(compared(before, after, "[diff.metrics]\n'*'.worse = 'changed'\n'reach.area_m2'.worse = 'never'").verdict,
            Verdict::Pass);
}

TEST(Diff, TimesFailOnlyIfARuleNamesThem) {
  const Outcomes before = levels_of(1, 30);
  Outcomes after = before;
  for (LevelOutcome& level : after) level.timing["total_s"] *= 2;
  const Comparison plain = compared(before, after, "diff.metrics.'*'.worse = 'higher'");
  EXPECT_EQ(plain.verdict, Verdict::Pass);
  EXPECT_TRUE(change_in(plain, "timing.total_s").is_noisy);
  const std::string rule = "diff.metrics.'timing.total_s'.worse = 'higher'";
  EXPECT_EQ(compared(before, after, rule).verdict, Verdict::Fail);
  EXPECT_EQ(compared({before[0]}, {after[0]}, rule).verdict, Verdict::Inconclusive);
}

TEST(Diff, EachDeviceHasItsOwnChange) {
  Outcomes before = levels_of(1, 3);
  for (LevelOutcome& level : before)
    level.metrics = {{draws, 100}, {"budget.pc.worst_draw_calls", 100}, {"budget.phone-1.5.worst_draw_calls", 40}};
  const Outcomes after = scaled(before, "budget.phone-1.5.worst_draw_calls", 1.05);
  const Comparison comparison = compared(before, after);
  EXPECT_THAT(comparison.regressions,
              ElementsAre(HasSubstr("budget.phone-1.5.worst_draw_calls went from 40 to 42 (+5.0%)")));
  EXPECT_THAT(diff_terminal(comparison), HasSubstr("Metrics that changed on phone-1.5:"));
  EXPECT_EQ(compared(before, after, "diff.metrics.budget.worst_draw_calls.tolerance = 0.05").verdict, Verdict::Pass);
}

TEST(Diff, GroundThatAMendOpensIsNoRegression) {
  Outcomes before = levels_of(1, 1);
  const Outcomes after = scaled(before, draws, 2);
  plant(before[0], "unreachable", "a");
  EXPECT_EQ(compared(before, after).verdict, Verdict::Pass);
  EXPECT_EQ(change_in(compared(before, after), draws).kind, ChangeKind::Changed);
}

TEST(Diff, PagesKeepTextAsTextAndStaySmall) {
  const Outcomes before = levels_of(1, 2000);
  Outcomes after = before;
  for (LevelOutcome& level : after) plant(level, "trap", "a").message = "<script>|\x1b" + std::string(5000, '&');
  const Comparison comparison = compared(before, after);
  EXPECT_THAT(diff_html(comparison), Not(HasSubstr("<script")));
  EXPECT_THAT(diff_markdown(comparison), HasSubstr("&lt;script&gt;\\|"));
  EXPECT_LT(diff_markdown(comparison).size(), 1U << 19U);
  EXPECT_THAT(diff_terminal(comparison), testing::AllOf(Not(HasSubstr("\x1b")), HasSubstr("and 1988 more")));
  const nlohmann::json json = nlohmann::json::parse(diff_json(comparison));
  EXPECT_EQ(json["errors"]["new"], 2000);
  EXPECT_EQ(json["new"].size(), max_listed_findings);
}

}  // namespace
}  // namespace levelproof
