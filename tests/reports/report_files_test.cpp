#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "reports/page/data.h"
#include "reports/text/escape.h"
#include "reports/text/junit.h"
#include "reports/text/priorities.h"
#include "reports/text/summary_markdown.h"
#include "scenarios/check.h"

namespace levelproof {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Finding behind(const Vec3& obstacle) {
  return {.code = "unreachable", .cause = Cause{CauseKind::TooNarrow, obstacle}, .check = "reach"};
}

TEST(Escape, ANameIsNoFormulaInASpreadsheet) {
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text(R"(@a,"b")"), R"("'@a,""b""")");
  EXPECT_EQ(csv_text("a=1"), "a=1");
}

TEST(Escape, WhatXmlForbidsIsSpelledOut) {
  const std::string text = xml_text("a\x01\n\xFF");
  EXPECT_TRUE(std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })) << text;
}

TEST(Escape, TextIsCutBetweenCharacters) { EXPECT_EQ(shortened("aüü", 4), "aü..."); }

TEST(Priorities, ErrorsComeFirstAndOneObstacleIsOneThingToMend) {
  Report report;
  report.layers.checks = {{"reach"}, {"budget"}};
  report.findings = {{.code = "marginal", .severity = Severity::Warning, .check = "reach"},
                     {.code = "over-budget", .check = "budget"},
                     behind({9, 0, 0}),
                     behind({2, 0, 0}),
                     behind({2.1, 0, 0})};
  std::vector<std::vector<int>> groups;
  std::ranges::transform(priorities_of(report), std::back_inserter(groups), &Priority::findings);
  EXPECT_THAT(groups, ElementsAre(ElementsAre(3, 4), ElementsAre(2), ElementsAre(1), ElementsAre(0)));
}

TEST(Priorities, EveryBuiltInCodeHasPlainWords) {
  for (const Check& check : built_in_checks()) {
    for (const FindingCode& code : check.codes) EXPECT_NE(headline_of({.code = code.code}), code.code);
  }
}

TEST(Junit, LevelsOfOneNameGetCasesOfTheirOwn) {
  const JunitSuite suite{"a", {{.name = "reach"}}};
  const std::string xml = junit_xml({suite, {"a (2)", suite.cases}, suite});
  for (const char* name : {R"(name="a: reach")", R"(name="a (2): reach")", R"(name="a (3): reach")"})
    EXPECT_THAT(xml, HasSubstr(name));
}

TEST(Summary, StaysUnderAMebibyteAndSaysWhatItLeavesOut) {
  const std::string text(5000, '&');
  Report report{.level = text};
  report.findings.assign(3000, {.code = text, .message = text});
  report.doubts.assign(3000, {.message = text});
  report.notes.assign(3000, text);
  const std::string markdown = summary_markdown(report);
  EXPECT_LT(markdown.size(), 1U << 20U);
  EXPECT_THAT(markdown, HasSubstr("more, in report.json"));
}

TEST(Page, SaysWhatItLeavesOut) {
  Report report;
  report.findings.assign(2500, behind({}));
  constexpr int side = 500;
  report.ground.reserve(std::size_t{side} * side);
  for (int x = 0; x < side; ++x) {
    for (int z = 0; z < side; ++z) report.ground.push_back({{0.1 * x, 0, 0.1 * z}, 0.1F, GroundState::Reached});
  }
  const nlohmann::json data = nlohmann::json::parse(page_data({}, report));
  EXPECT_EQ(data["findingCount"], 2500);
  EXPECT_THAT(data["omissions"].get<std::vector<std::string>>(),
              ElementsAre(HasSubstr("2000 of 2500 findings"), HasSubstr("coarser")));
  EXPECT_LT(data["ground"]["sizes"]["deltas"].size(), report.ground.size() / 2);
}

}  // namespace
}  // namespace levelproof
