// A batch's summary in each format, from levels whose outcomes are made up.
#include "reports/batch/summary/writers.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "reports/batch/summary/page_data.h"
#include "reports/batch/summary/words.h"

namespace levelproof {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

LevelOutcome passing_level(int seed) {
  return {.name = std::to_string(seed),
          .status = LevelStatus::Passed,
          .checks = {{"reach", Verdict::Pass}},
          .metrics = {{"rooms", seed % 10}}};
}

LevelOutcome trapping_level(int seed) {
  LevelOutcome level = passing_level(seed);
  level.status = LevelStatus::Failed;
  level.checks["reach"] = Verdict::Fail;
  level.findings = {{.code = "trap", .check = "reach", .message = "a pit"}};
  return level;
}

// Of the seeds from 0.
OutcomeSource source_of(int count, const std::function<std::optional<LevelOutcome>(int)>& read) {
  OutcomeSource source{.title = "made up", .read = read, .command = [](const auto& name) { return "again " + name; }};
  source.names.reserve(count);
  for (int seed = 0; seed < count; ++seed) source.names.push_back(std::to_string(seed));
  return source;
}

std::string junit_of(const LevelOutcome& level, const Policy& policy = {}) {
  const OutcomeSource source = source_of(1, [&](int) { return level; });
  std::ostringstream stream;
  write_batch_junit(stream, summary_of(source, policy), source, policy);
  return stream.str();
}

// Newcombe (1998), "Two-sided confidence intervals for the single proportion": 81 of 263 give 0.2553 to 0.3662.
TEST(SummaryWriters, TheTerminalSaysWhatBrokeHowOftenAndSinceWhen) {
  const auto read = [](int seed) { return seed < 81 ? trapping_level(seed) : passing_level(seed); };
  BatchSummary summary = summary_of(source_of(263, read), {});
  summary.causes.at(0).since = "2030-01-02";
  const std::string text = batch_terminal(summary, {{"0", "kept/0"}});
  EXPECT_THAT(text, testing::StartsWith("error: trap: 81 of 263 levels (30.8%), since 2030-01-02\n"
                                        "  example: 0: a pit\n"
                                        "  command: again 0\n"
                                        "  kept: kept/0/report.html\n"
                                        "gate: failure rate: fail: "));
  EXPECT_THAT(text, EndsWith("263 levels: 182 passed, 81 failed\n"
                             "failure rate: 30.8% (81 of 263; 95% interval 25.5% to 36.6%)\n"
                             "verdict: fail (made up)\n"));
}

TEST(SummaryWriters, ACrashCannotDriveTheTerminal) {
  const LevelOutcome crash{.name = "0",
                           .status = LevelStatus::Crashed,
                           .standard_error = "\x1b[2Jboom\r\n\tat line 3\n",
                           .findings = {{.code = "generator-failed"}}};
  const BatchSummary summary = summary_of(source_of(1, [&](int) { return std::optional(crash); }), {});
  const std::string text = batch_terminal(summary, {{"0", "kept/0"}});
  EXPECT_THAT(text, HasSubstr("    | \\x1b[2Jboom\n    |  at line 3\n"));
  EXPECT_THAT(text, HasSubstr("kept/0/standard-error.txt"));
}

TEST(SummaryWriters, ALongStandardErrorKeepsBothEnds) {
  EXPECT_THAT(error_lines("a\nb\nc\n\nd\ne\n", 5), ElementsAre("a", "b", "c", "d", "e"));
  EXPECT_THAT(error_lines("a\nb\nc\nd\ne\nf", 5), ElementsAre("a", "b", "[2 lines left out]", "e", "f"));
}

TEST(SummaryWriters, OnlyNoneAndAllAreRoundRates) {
  const BatchSummary summary{.levels = 100'000};
  EXPECT_THAT(how_often(summary, {.count = 1}), EndsWith("(0.001%)"));
  EXPECT_THAT(how_often(summary, {.count = 99'999}), EndsWith("(99.999%)"));
  EXPECT_THAT(how_often(summary, {.count = 100'000}), EndsWith("(100%)"));
  EXPECT_THAT(failure_rate_words({.levels = 5, .missing = 5}), HasSubstr("unknown"));
}

TEST(SummaryWriters, MarkdownStaysUnderOneMebibyte) {
  for (const std::size_t length : {10, 150, 20'000}) {
    // Each of these bytes is spelled out in five.
    const std::string text(length, '\x01');
    std::string lines;
    for (int i = 0; i < 20; ++i) lines += text + '\n';
    const CauseGroup cause{text, text, text, 1, 1, {text, 1, text, text, lines, text}, {}, text, text, text};
    const std::vector causes(120, cause);
    BatchSummary summary{.title = text,
                         .gates = std::vector(120, GateResult{text, Verdict::Fail, text}),
                         .causes = causes,
                         .warnings = causes,
                         .undecided = causes,
                         .waived = causes,
                         .problems = std::vector(120, text),
                         .notes = std::vector(120, text)};
    for (int i = 0; i < 120; ++i) {
      summary.checks[text + std::to_string(i)] = {};
      summary.metrics[text + std::to_string(i)] = {};
    }
    const std::string markdown = batch_markdown(summary, {{text, text}});
    EXPECT_LT(markdown.size(), 1U << 20U) << length;
    EXPECT_THAT(markdown, EndsWith(" more, in summary.json.\n"));
  }
}

TEST(SummaryWriters, CsvHasARowForEachValueThatThereIs) {
  const LevelTable table{.names = {"a,b", "=1"}, .metrics = {{"area", {1.5, std::nan("")}}, {"rooms", {3, 4}}}};
  std::ostringstream stream;
  write_batch_csv(stream, table);
  EXPECT_EQ(stream.str(), "level,metric,value\n\"a,b\",area,1.5\n\"a,b\",rooms,3\n'=1,rooms,4\n");
}

TEST(SummaryWriters, JunitFailsOnlyWhatIsNotWaived) {
  const Policy policy{.waivers = {{.code = "trap", .reason = "known", .expires = "2030-01-31"}}, .today = "2030-01-01"};
  LevelOutcome level = trapping_level(0);
  EXPECT_THAT(junit_of(level), HasSubstr(R"(<failure type="trap" message="a pit">command: again 0)"));
  EXPECT_THAT(junit_of(level, policy), HasSubstr(R"(name="levelproof" tests="4" failures="0" errors="0")"));
  EXPECT_THAT(junit_of(level, policy), HasSubstr("waived until 2030-01-31 (known): a pit"));
  level.doubts = {{.code = "undecided", .check = "reach", .message = "a ledge"}};
  EXPECT_THAT(junit_of(level, policy), HasSubstr(R"(<error type="undecided" message="a ledge">)"));
}

TEST(SummaryWriters, JunitIsNotGreenWhereNothingWasChecked) {
  const LevelOutcome level{.name = "0", .checks = {{"reach", Verdict::NotChecked}}};
  EXPECT_THAT(junit_of(level), ContainsRegex(R"(name="0: level" time="0.000">\s*<error )"));
  EXPECT_THAT(junit_of(passing_level(0)), Not(HasSubstr("<error ")));
}

TEST(SummaryWriters, JunitTellsGatesOfOneMetricApart) {
  const Policy policy{.gates = {{.metric = "rooms", .min = 0}, {.metric = "rooms", .min = 1}}};
  const std::string xml = junit_of(passing_level(0), policy);
  EXPECT_THAT(xml, ContainsRegex(R"(gate rooms" time="0.000">\s*<system-out>)"));
  EXPECT_THAT(xml, ContainsRegex(R"x(gate rooms \(2\)" time="0.000">\s*<failure )x"));
}

TEST(SummaryWriters, ThePageSamplesItsDotsButCountsEveryLevel) {
  constexpr int levels = 100'000;
  constexpr int rare_seed = 77'777;
  const auto read = [](int seed) {
    LevelOutcome level = seed == rare_seed ? trapping_level(seed) : passing_level(seed);
    level.metrics["tenths"] = seed % 20 / 10.0;
    return level;
  };
  const BatchSummary summary = summary_of(source_of(levels, read), {});
  const auto data = nlohmann::json::parse(summary_page_data(summary, {}, {}));
  EXPECT_EQ(data["evenRows"], 5000);
  ASSERT_EQ(data["rows"].size(), 5001U);
  EXPECT_EQ(data["rows"][4999]["name"], "99999");
  EXPECT_EQ(data["rows"][5000]["name"], std::to_string(rare_seed));
  EXPECT_EQ(data["metrics"][0]["histogram"]["counts"].get<std::vector<int>>(), std::vector(10, levels / 10));
  EXPECT_EQ(data["metrics"][1]["histogram"]["counts"].get<std::vector<int>>(), std::vector(20, levels / 20));
  EXPECT_THAT(data["metrics"][0]["values"].get<std::vector<double>>(), testing::Contains(3).Times(500));
  EXPECT_LT(batch_html(summary, {}, {}).size(), 150'000U);
}

}  // namespace
}  // namespace levelproof
