// Checks that a user of the library adds: their queries, their inputs and their results.
#include <gmock/gmock.h>

#include "reports/report_json.h"
#include "scenarios/check.h"
#include "tests/support/two_rooms.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;

// The doorway in the wall from x = 6 to 6.4 has a locked door.
Level locked_rooms() {
  return with_rooms(walled_rooms()
                        .door("door_red", {6.1, 0, 2.3}, {6.3, 2.2, 3.7})
                        .key("key_red", {1, 0.5, 5})
                        .volume(VolumeKind::Kill, "kill_fire", {4, 0, 0.8}, {4.2, 1, 1.2})
                        .build());
}

template <typename Ask>
void ask(const Ask& questions, const std::vector<SharedInput>& inputs = {}) {
  const auto run = [&](const CheckContext& context) {
    questions(context);
    return CheckResult{};
  };
  EXPECT_EQ(check(locked_rooms(), {}, {}, {{"own", {}, run, inputs}}).checks.at("own"), Verdict::Pass);
}

TEST(OwnCheck, ARayStopsAtAWallAndAtAShutDoor) {
  ask([](const CheckContext& context) {
    EXPECT_NEAR(context.cast_ray({2, 1, 1}, {10, 1, 1}).value().x, 6, 1e-3);
    EXPECT_NEAR(context.cast_ray({2, 1, 3}, {10, 1, 3}).value().x, 6.1, 1e-3);
    EXPECT_FALSE(context.cast_ray({2, 1, 3}, {10, 1, 3}, Doors::Unlocked));
    EXPECT_NEAR(context.cast_ray({2, 1, 1}, {3e38, 1, 1}).value().x, 6, 1e-3);
    EXPECT_NEAR(context.cast_ray({-1e9, 1, 1}, {2, 1, 1}).value().x, 0, 1e-3);
  });
}

TEST(OwnCheck, ASweepPassesAKillVolumeAndStopsARadiusBeforeTheWall) {
  ask([](const CheckContext& context) {
    const Collision hit = context.sweep({.radius = 0.4}, {2, 0.01, 1}, {8, 0, 0}).value();
    EXPECT_NEAR(hit.feet.x, 5.6, 2e-3);
    EXPECT_NEAR(hit.point.x, 6, 1e-6);
    EXPECT_NEAR(hit.normal.x, -1, 1e-6);
    EXPECT_FALSE(context.sweep({.radius = 0.69}, {2, 0.01, 3}, {8, 0, 0}, Doors::Unlocked));
    EXPECT_TRUE(context.sweep({.radius = 0.71}, {2, 0.01, 3}, {8, 0, 0}, Doors::Unlocked));
  });
}

TEST(OwnCheck, AReachQueryHasARouteOrRulesOneOut) {
  ask([](const CheckContext& context) {
    const Reachability open = context.reach({}, {2, 0, 3}, {10, 0, 3}, Doors::Unlocked);
    EXPECT_EQ(open.reachable, true);
    // The body touches the goal from up to 0.75 m away.
    EXPECT_THAT(open.trail.length, testing::AllOf(testing::Ge(8 - 0.75), testing::Le(8)));
    EXPECT_EQ(context.reach({}, {2, 0, 3}, {5.9, 1, 1}).reachable, true);
    EXPECT_EQ(context.reach({}, {2, 0, 3}, {10, 0, 3}).reachable, false);
    EXPECT_EQ(context.reach({.radius = 0.8}, {2, 0, 3}, {10, 0, 3}, Doors::Unlocked).reachable, false);
  });
}

TEST(OwnCheck, ABadQueryIsRefused) {
  ask([](const CheckContext& context) {
    EXPECT_THROW(std::ignore = context.cast_ray({}, {infinity, 0, 0}), InputError);
    EXPECT_THROW(std::ignore = context.sweep({.radius = -1}, {2, 0, 3}, {1, 0, 0}), InputError);
    EXPECT_THROW(std::ignore = context.reach({.moves = Locomotion::Fly}, {2, 0, 3}, {3, 0, 3}), InputError);
  });
}

TEST(OwnCheck, ItGetsJustTheInputsThatItDeclares) {
  const auto count = [](const CheckContext& context) {
    EXPECT_TRUE(
        std::ranges::any_of(context.ground(), [](const GroundPatch& p) { return is_reached(p) && p.centre.x > 9; }));
    EXPECT_EQ(context.rooms().rooms.size(), 2);
  };
  ask(count, {SharedInput::Ground, SharedInput::Rooms});
  EXPECT_THAT([&] { ask(count, {SharedInput::Ground}); },
              testing::ThrowsMessage<std::logic_error>(testing::HasSubstr("SharedInput::Rooms")));
}

TEST(OwnCheck, ItsResultJoinsTheReport) {
  std::vector<Check> checks = built_in_checks();
  checks.push_back({"own", {}, [](const CheckContext&) {
                      return CheckResult{.findings = {{.code = "odd", .severity = Severity::Warning, .recording = 0}},
                                         .doubts = {{.message = "unsure", .kind = DoubtKind::Imprecise}},
                                         .notes = {{NoteKind::Truncated, "only some", {"odd"}}},
                                         .recordings = {{.name = "its own"}}};
                    }});
  const Report report = check(locked_rooms(), {}, {.only = {"reach", "own"}}, checks);
  EXPECT_EQ(report.verdict, Verdict::Inconclusive);
  ASSERT_GT(report.recordings.size(), 1);
  EXPECT_EQ(report.recordings.at(report.findings.at(0).recording).name, "its own");
  EXPECT_THAT(report.notes, ElementsAre("only some"));
  EXPECT_THAT(report.layers.checks.back().notes.at(0).codes, ElementsAre("odd"));
  EXPECT_THAT(to_json(report), testing::ContainsRegex(R"("kind": ?"imprecise")"));
}

TEST(OwnCheck, ABuiltInCheckCanBeWrapped) {
  std::vector<Check> checks = built_in_checks();
  std::size_t targets = 0;
  checks.front().run = [&, inner = checks.front().run](const CheckContext& context, Report& report) {
    const bool has_run = inner(context, report);
    targets = report.targets.size();
    return has_run;
  };
  EXPECT_EQ(check(locked_rooms(), {}, {.only = {"reach"}}, checks).verdict, Verdict::Pass);
  EXPECT_EQ(targets, 5);
}

TEST(OwnCheck, VerdictsFollowWhatItDoesToTheReport) {
  const Check first{"first", {}, [](const CheckContext&) {
                      return CheckResult{.findings = {{.code = "odd"}}, .doubts = {{.message = "unsure"}}};
                    }};
  const auto verdicts_after = [&](void (*change)(Report&)) {
    const auto run = [&](const CheckContext&, Report& report) {
      change(report);
      return true;
    };
    const Report report = check(locked_rooms(), {}, {}, {first, {"second", {}, run}});
    return std::vector{report.checks.at("first"), report.checks.at("second")};
  };
  EXPECT_THAT(verdicts_after([](Report& r) { r.findings.clear(); }), ElementsAre(Verdict::Inconclusive, Verdict::Pass));
  EXPECT_THAT(verdicts_after([](Report& r) { r.findings = {{.code = "new"}}, r.doubts.clear(); }),
              ElementsAre(Verdict::Pass, Verdict::Fail));
  EXPECT_THAT(
      verdicts_after([](Report& r) { r.findings[0].severity = Severity::Warning, r.doubts = {{.message = "new"}}; }),
      ElementsAre(Verdict::Pass, Verdict::Inconclusive));
  EXPECT_THROW(std::ignore = check(locked_rooms(), {}, {}, {first, first}), InputError);
  EXPECT_THROW(std::ignore = check(locked_rooms(), {}, {}, {{"idle"}}), InputError);
}

TEST(OwnCheck, ALevelWithAnEndlessLaunchIsRefused) {
  Level level = walled_rooms().volume(VolumeKind::Pad, "pad", {3, 0, 3}, {4, 0.2, 4}).build();
  level.volumes.back().launch.y = infinity;
  EXPECT_THROW(validate(level), InputError);
}

}  // namespace
}  // namespace levelproof::test
