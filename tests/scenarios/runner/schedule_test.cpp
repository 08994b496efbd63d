// Checks that run side by side give the report that they give one after the other.
#include <gmock/gmock.h>

#include <numeric>

#include "core/parallel.h"
#include "generators/generator.h"
#include "reports/report_json.h"
#include "scenarios/check.h"

namespace levelproof {
namespace {

// All but the times, with what report.json leaves to the page.
std::string text_of(Report report) {
  report.timing.clear();
  std::string text = to_json(report);
  for (const Finding& finding : report.findings)
    text += finding.recording < 0 ? "\nno recording" : '\n' + report.recordings.at(finding.recording).name;
  for (const Recording& recording : report.recordings) text += '\n' + recording.name;
  for (const GroundLayer& layer : report.layers.ground) text += '\n' + layer.measure + layer.subject;
  return text;
}

TEST(Schedule, AnyThreadCountGivesTheSameReport) {
  const Profile profile = load_profile({}, {"device.draw_calls=5", "balance.matches=4", "streaming.journey=100"});
  for (const GeneratorRequest& order :
       {GeneratorRequest{"dungeon", "3", Rules({{"rooms", "5"}, {"locks", "1"}}), "cramped-closet"},
        GeneratorRequest{"blocks", "1", Rules({{"size", "48"}, {"cell", "2"}}), "scorpion-gate"}}) {
    const Level level = assemble_level(generate(order).scene, {});
    const Report alone = check(level, profile, {.threads = 1});
    ASSERT_GE(alone.findings.size(), 2);
    EXPECT_EQ(text_of(check(level, profile, {.threads = 4})), text_of(alone));
  }
}

// The first check then finds the ground itself, while another thread prepares the solver.
TEST(Schedule, SoDoesAnyThreadCountWithoutReach) {
  const Level level = assemble_level(generate({"dungeon", "3", Rules({{"rooms", "5"}, {"locks", "1"}})}).scene, {});
  for (const std::vector<std::string>& only : {std::vector<std::string>{"budget"}, {"geometry", "portals", "camera"}})
    EXPECT_EQ(text_of(check(level, {}, {only, {}, 2})), text_of(check(level, {}, {only, {}, 1})));
}

TEST(Schedule, OnManyThreadsACheckOfYourOwnSeesJustThoseBeforeIt) {
  const Level level = assemble_level(generate({"floorplan", "1", {}, "floating-prop"}).scene, {});
  std::vector<std::string> seen;
  std::vector<Check> checks = built_in_checks();
  const auto look = [&](const CheckContext&, Report& report) {
    for (const Finding& finding : report.findings) seen.push_back(finding.code);
    return true;
  };
  checks.insert(checks.begin() + 2, {"own", {}, look});
  const Report report = check(level, load_profile({}, {"device.draw_calls=1"}), {.threads = 4}, checks);
  EXPECT_THAT(seen, testing::ElementsAre("floating-prop"));
  EXPECT_EQ(report.checks.at("budget"), Verdict::Fail);
}

TEST(Schedule, NestedLoopsShareTheirThreadsAndPassOnTheFirstError) {
  std::vector<std::vector<int>> products(5, std::vector<int>(40));
  const auto fill = [&](int row) {
    parallel_for(40, 4, [&](int column) {
      products[row][column] = row * column;
      if (row >= 2 && column >= 7) throw InputError(std::to_string(row * 100 + column));
    });
  };
  EXPECT_THAT([&] { parallel_for(5, 4, fill); }, testing::ThrowsMessage<InputError>(testing::StrEq("207")));
  for (int row = 0; row < 2; ++row)
    EXPECT_EQ(std::accumulate(products[row].begin(), products[row].end(), 0), row * 780);
}

TEST(Schedule, ResultsThatAreMadeInParallelAreTakenInOrder) {
  for (const int threads : {1, 3}) {
    for (const int count : {0, 1, 12, 50}) {
      std::vector<int> taken;
      parallel_for_in_order(
          count, threads, [](int i) { return i; }, [&](int i) { taken.push_back(i); });
      std::vector<int> expected(count);
      std::iota(expected.begin(), expected.end(), 0);
      EXPECT_EQ(taken, expected);
    }
  }
}

}  // namespace
}  // namespace levelproof
