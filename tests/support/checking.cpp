#include "tests/support/checking.h"

#include <cstdlib>

#include "agents/walker.h"
#include "reports/terminal.h"
#include "tests/support/bullet_referee.h"

namespace levelproof::test {
namespace {

constexpr double deepest_allowed_m = 0.002;

int number_from_environment(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoi(text);
}

void audit(const Level& level, const Body& body, const World& world, const Trail::Leg& leg) {
  const BulletReferee referee(level, leg.points.front());
  Walker walker(world, {}, body);
  BodyState state = standing_at(leg.points.front(), leg.ground);
  for (const Trail::Control& control : leg.controls) {
    state = walker.step(state, {{control.x, 0, control.z}, control.jump});
    ASSERT_LT(referee.depth(capsule_of(body), state.feet), deepest_allowed_m);
  }
  EXPECT_EQ(state.feet, leg.points.back());
}

}  // namespace

void for_each_seed(int usual_count, const std::function<void(Random&)>& test) {
  const int first = number_from_environment("LEVELPROOF_FIRST_SEED", 0);
  for (int seed = first; seed < first + number_from_environment("LEVELPROOF_SEEDS", usual_count); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    test(random);
  }
}

std::vector<std::string> codes_of(const Report& report, Severity severity) {
  std::vector<std::string> codes;
  for (const Finding& finding : report.findings) {
    if (finding.severity == severity) codes.push_back(finding.code);
  }
  return codes;
}

const Finding& finding_of(const Report& report, const std::string& code) {
  const auto found = std::ranges::find(report.findings, code, &Finding::code);
  if (found == report.findings.end()) throw std::runtime_error("no " + code + " in:\n" + terminal_summary(report));
  return *found;
}

const TargetResult& target_of(const Report& report, const std::string& name) {
  return report.targets.at(std::ranges::find(report.targets, name, &TargetResult::name) - report.targets.begin());
}

Report audited_check(const Level& level, const Profile& profile) {
  Report report = check(level, profile, {.threads = 1});
  const World world(level);
  for (const TargetResult& target : report.targets) {
    EXPECT_EQ(target.reachable == true && &target != &report.targets.front(), !target.trail.legs.empty())
        << target.name;
    for (const Trail::Leg& leg : target.trail.legs) audit(level, profile.player(), world, leg);
  }
  for (const Finding& finding : report.findings) {
    for (const Trail::Leg& leg : finding.trail.legs) audit(level, profile.player(), world, leg);
  }
  return report;
}

testing::AssertionResult passes(const Report& report) {
  if (report.verdict == Verdict::Pass) return testing::AssertionSuccess();
  return testing::AssertionFailure() << terminal_summary(report);
}

testing::AssertionResult fails_by(const Report& report, const std::string& code, CauseKind kind, double measured,
                                  double tolerance) {
  if (report.verdict == Verdict::Fail && codes_of(report) == std::vector{code}) {
    const std::optional<Cause>& cause = finding_of(report, code).cause;
    if (cause && cause->kind == kind && std::abs(cause->measured - measured) <= tolerance)
      return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "wanted " << code << ", " << name_of(kind) << " " << measured << "; got\n"
                                     << terminal_summary(report);
}

}  // namespace levelproof::test
