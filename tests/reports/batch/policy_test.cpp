#include "reports/batch/policy.h"

#include <gmock/gmock.h>

#include "level/input_error.h"

namespace levelproof {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* team_settings = R"(
[body.player]
radius = 0.4
[gates]
max_failure_rate = 0.01
[gates.metrics]
"reach.area_m2" = [{ min = 100, max = 900, of = "median" }, { min = 20 }]
budget.worst_triangles = { max = 1e15 }
[diff]
alpha = 0.05
[diff.metrics]
"budget.*" = { worse = "higher", tolerance = 0.02 }
[[waivers]]
cause = "unreachable/too-narrow"
level = 17
reason = "Zoë's \"gate\"\nin C:\\levels"
expires = 2030-01-31
)";

void expect_team_settings(const Policy& policy) {
  EXPECT_EQ(policy.max_failure_rate, 0.01);
  EXPECT_EQ(policy.alpha, 0.05);
  using testing::FieldsAre;
  EXPECT_THAT(policy.gates,
              testing::ElementsAre(FieldsAre("budget.worst_triangles", GateStatistic::Every, -infinity, 1e15),
                                   FieldsAre("reach.area_m2", GateStatistic::Median, 100, 900),
                                   FieldsAre("reach.area_m2", GateStatistic::Every, 20, infinity)));
  EXPECT_THAT(policy.rules, testing::ElementsAre(FieldsAre("budget.*", WorseWhen::Higher, 0.02)));
  EXPECT_THAT(policy.waivers, testing::ElementsAre(FieldsAre("", "", "", "unreachable/too-narrow", "17", "",
                                                             "Zoë's \"gate\"\nin C:\\levels", "2030-01-31")));
}

TEST(Policy, IsReadAndSurvivesBeingStored) {
  const Policy policy = parse_policy("team.toml", team_settings);
  expect_team_settings(policy);
  expect_team_settings(parse_policy("stored", policy_toml(policy)));
}

TEST(Policy, OverridesNeedNoQuotesAndAddUp) {
  const Policy policy = load_policy(
      {}, {"diff.metrics.budget.*.worse=never", "diff.metrics.\"budget.*\".tolerance=.5", "body.player.radius=1",
           "gates.metrics.reach.area_m2={min=3}", "gates.metrics.reach.area_m2.max=4"});
  EXPECT_THAT(policy.rules, testing::ElementsAre(testing::FieldsAre("budget.*", WorseWhen::Never, 0.5)));
  EXPECT_THAT(policy.gates, testing::ElementsAre(testing::FieldsAre("reach.area_m2", GateStatistic::Every, 3, 4)));
}

TEST(Policy, MistakesAreRefusedWithTheirLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"[gates]\nmax_failure = 0.1", "t:2: unknown key 'gates.max_failure'; did you mean 'gates.max_failure_rate'?"},
      {"[gates]\nmax_failure_rate = 5", "t:2: gates.max_failure_rate must be a share from 0 to 1"},
      {"[gates.metrics]\n'a.b' = { mx = 1 }", "did you mean 'gates.metrics.a.b.max'?"},
      {"[gates.metrics]\n'a.b' = 4", "t:2: gates.metrics.a.b must be a table"},
      {"[gates.metrics]\n'a.b' = { min = 2, max = 1 }", "min above its max"},
      {"[gates.metrics]\n'a.b' = { of = 'mean' }", "needs a min or a max"},
      {"[diff]\nalpha = 0", "diff.alpha must be"},
      {"[diff]\ntolerance = nan", "diff.tolerance must be"},
      {"[diff.metrics]\n'a.*.b' = { worse = 'lower' }", "only at the end"},
      {"[diff.metrics]\na = { worse = 'up' }", "one of \"higher\""},
      {"[waivers]\ncode = 'trap'", "[[waivers]]"},
      {"\n[[waivers]]\nreason = 'r'\nexpires = 2030-01-01", "t:2: a waiver needs at least one of"},
      {"[[waivers]]\ncode = 'trap'\nexpires = 2030-01-01", "needs a reason"},
      {"[[waivers]]\ncode = 'trap'\nreason = 'r'", "needs its last day"},
      {"[[waivers]]\ncode = 'trap'\nreason = 'r'\nexpires = '2030-02-30'", "t:4: waivers.expires must be a date"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT([&] { return parse_policy("t", mistake.first); }, ThrowsMessage<InputError>(HasSubstr(mistake.second)));
}

TEST(Policy, AWaiverNeedsEveryFieldToMatchAndHoldsThroughItsLastDay) {
  Policy policy = parse_policy("team.toml", team_settings);
  const LevelFinding gate{.code = "unreachable", .obstacle = "too-narrow"};
  policy.today = "2030-01-31";
  EXPECT_NE(waiver_for(policy, "17", gate), nullptr);
  EXPECT_EQ(waiver_for(policy, "18", gate), nullptr);
  EXPECT_EQ(waiver_for(policy, "17", {.code = "unreachable", .obstacle = "too-low"}), nullptr);
  policy.today = "2030-02-01";
  EXPECT_EQ(waiver_for(policy, "17", gate), nullptr);
}

}  // namespace
}  // namespace levelproof
