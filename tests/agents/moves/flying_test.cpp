// The player's flight mode: the movement mode, landings, and what flying does to the checks.
#include "agents/moves/flying.h"
#include "agents/moves/landing.h"
#include "reports/report_json.h"
#include "scenarios/camera/camera_check.h"
#include "scenarios/creatures/landings.h"
#include "scenarios/runner/merge.h"
#include "scenarios/shared/flights.h"
#include "tests/support/bullet_referee.h"
#include "tests/support/checking.h"
#include "tests/support/dungeons.h"

namespace levelproof::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Body flier{.flies = true};

Profile flying() {
  Profile profile;
  profile.player() = flier;
  return profile;
}

Input towards(const Vec3& velocity) { return {.velocity = velocity, .fly = true}; }
BodyState in_flight(const Vec3& feet, const Vec3& velocity = {}) {
  return {feet, velocity, feet.y, MovementMode::Flying};
}

BodyState after(CharacterController& controller, BodyState state, const Input& input, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) state = controller.step(state, input);
  return state;
}

bool flies(const Trail& trail) {
  return std::ranges::any_of(
      trail.legs, [](const Trail::Leg& leg) { return std::ranges::any_of(leg.controls, &Trail::Control::fly); });
}

SceneBuilder hall() { return SceneBuilder().room({0, 0, 0}, {30, 12, 8}).spawn({2, 0, 4}); }

TEST(FlyingMode, IsOnlyForABodyThatFlies) {
  const World world(hall().build());
  CharacterController controller(world, {}, {});
  EXPECT_EQ(after(controller, standing_at({2, 0, 4}, 0), towards(up(5)), 60).feet.y, 0);
}

// 5 m/s is reached in ten ticks of 0.5 m/s, which loses 4.5 ticks of travel.
TEST(FlyingMode, KeepsToItsAccelerationAndSpeed) {
  const World world(hall().build());
  CharacterController controller(world, {}, flier);
  const BodyState start = standing_at({2, 0, 4}, 0);
  EXPECT_NEAR(after(controller, start, towards(up(100)), 4).velocity.y, 2, 1e-9);
  const BodyState risen = after(controller, start, towards(up(100)), 60);
  EXPECT_NEAR(risen.feet.y, 5 * (60 - 4.5) / 60, 1e-9);
  const BodyState hanging = after(controller, risen, towards({}), 10);
  EXPECT_EQ(after(controller, hanging, towards({}), 600).feet, hanging.feet);
}

TEST(FlyingMode, SlidesAlongTheCreaseOfAWallAndTheCeiling) {
  const World world(hall().build());
  CharacterController controller(world, {}, flier);
  const BodyState state = after(controller, in_flight({5, 10, 7.5}, {3, 2, 2}), towards({3, 2, 2}), 120);
  EXPECT_NEAR(state.feet.y, 10.2, 1e-4);
  EXPECT_NEAR(state.feet.z, 7.7, 1e-4);
  EXPECT_NEAR(state.feet.x, 11, 0.01);
}

TEST(FlyingMode, DiesInAKillVolumeAndOfAFallFromWhereItStopped) {
  const World world(hall().volume(VolumeKind::Kill, "kill", {10, 4, 0}, {11, 12, 8}).build());
  CharacterController controller(world, {}, flier);
  EXPECT_EQ(after(controller, in_flight({8, 6, 4}), towards({5, 0, 0}), 60).fate, Fate::Killed);
  for (const double height : {7.9, 8.1}) {
    InputDriver driver(controller, standing_at({2, 0, 4}, 0));
    ASSERT_TRUE(fly_to(driver, {3, height, 4}));
    stop_flying(driver);
    EXPECT_EQ(driver.state().is_standing(), height < flier.max_drop);
  }
}

TEST(FlyingMode, NeverEntersASolid) {
  for_each_seed(6, [](Random& random) {
    const Placement placement = Placement::random(random);
    const Level level = cluttered_room(random, 7, 14).build(placement);
    const World world(level);
    const BulletReferee referee(level, placement.offset);
    CharacterController controller(world, {}, flier);
    std::optional<BodyState> state;
    while (!state) state = controller.settle(placement({random.uniform(1, 6), 2, random.uniform(1, 6)}));
    Input input;
    for (int tick = 0; tick < 3000; ++tick) {
      if (random.chance(0.04))
        input = {{random.uniform(-6, 6), random.uniform(-6, 6), random.uniform(-6, 6)}, false, random.chance(0.8)};
      state = controller.step(*state, input);
      ASSERT_LT(referee.depth(capsule_of(flier), state->feet), 0.002) << "tick " << tick;
      ASSERT_FALSE(world.inside_solid(state->feet + up(0.9), {}));
    }
  });
}

// Flies the landing again, and judges it by the positions alone.
std::optional<BodyState> smooth_landing(const Level& level, const BodyState& start) {
  const World world(level);
  CharacterController controller(world, {}, flier);
  const std::optional<Landing> landing = plan_landing(controller, start);
  if (!landing) return std::nullopt;
  const std::vector<BodyState> states = replay(controller, Route::Leg{start, landing->inputs});
  Vec3 velocity = start.velocity;
  for (std::size_t i = 1; i < states.size(); ++i) {
    const Vec3 next = (states[i].feet - states[i - 1].feet) * ticks_per_second;
    EXPECT_LE(distance(next, std::exchange(velocity, next)), flier.air_acceleration * tick_s + 1e-6);
    EXPECT_LE(length(next), flier.speed + 1e-6);
    EXPECT_LE(next.y, 0.01);
  }
  EXPECT_LT(length(velocity), 0.05);
  EXPECT_TRUE(states.back().is_standing());
  EXPECT_EQ(after(controller, states.back(), {}, 30).feet, states.back().feet);
  return states.back();
}

TEST(Landing, GlidesOnAndDownToAFloor) {
  const std::optional<BodyState> end = smooth_landing(hall().build(), in_flight({5, 9, 4}, {5, 0, 0}));
  ASSERT_TRUE(end);
  EXPECT_NEAR(end->feet.y, 0, 1e-3);
  EXPECT_GT(end->feet.x, 6);
}

TEST(Landing, EndsOnTheMiddleOfATread) {
  for_each_seed(12, [](Random& random) {
    const double tread = random.chance(0.5) ? random.uniform(0.25, 0.4) : random.uniform(0.62, 0.9);
    const double riser = random.uniform(0.12, 0.2);
    SceneBuilder scene;
    for (int i = 0; i < 60; ++i) scene.block({i * tread, -1, -9}, {(i + 1) * tread, i * riser, 9});
    const Placement placement = Placement::random(random);
    const Vec3 from{random.uniform(29, 31) * tread, 30 * riser + 3, 0};
    const Vec3 velocity = heading_of(random.uniform(0, 7)) * random.uniform(0, 5);
    const std::optional<BodyState> end = smooth_landing(scene.build(placement), in_flight(placement(from), velocity));
    ASSERT_TRUE(end);
    const double along = dot(end->feet - placement({}), placement({1, 0, 0}) - placement({}));
    EXPECT_NEAR(std::fmod(along, tread), tread / 2, 0.01);
  });
}

TEST(Landing, KeepsItsWholeBaseOnAPillarAndShunsAPost) {
  const auto pillar = [](double width) { return SceneBuilder().block({0, -5, 0}, {width, 0, width}).build(); };
  const std::optional<BodyState> end = smooth_landing(pillar(0.8), in_flight({0.05, 2, 0.75}));
  ASSERT_TRUE(end);
  EXPECT_LE(std::max(std::abs(end->feet.x - 0.4), std::abs(end->feet.z - 0.4)), 0.11);
  EXPECT_FALSE(smooth_landing(pillar(0.4), in_flight({0.2, 2, 0.2})));
}

TEST(Landing, NeedsGroundInRangeThatIsNotTooSteep) {
  const auto slope = [](double angle) {
    const double rise = 20 * std::tan(radians(angle));
    return SceneBuilder().quad({-20, -rise, -20}, {-20, -rise, 20}, {20, rise, 20}, {20, rise, -20}).build();
  };
  EXPECT_TRUE(smooth_landing(slope(40), in_flight(up(2))));
  EXPECT_FALSE(smooth_landing(slope(50), in_flight(up(2))));
  const Level shore = SceneBuilder().block({0, -1, -20}, {20, 0, 20}).build();
  EXPECT_TRUE(smooth_landing(shore, in_flight({-7, 2, 0})));
  EXPECT_FALSE(smooth_landing(shore, in_flight({-8, 2, 0})));
}

TEST(FlyingReach, GetsUpALedgeAndOverAGapThatStopAController) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    const Level ledge = hall().block({20, 0, 0}, {30, 6, 8}).goal({27, 6.5, 4}).build(placement);
    const Level gap =
        hall().volume(VolumeKind::Kill, "kill", {8, -1, -1}, {22, 0.5, 9}).goal({27, 0.5, 4}).build(placement);
    const Level aloft = hall().goal({15, 10, 4}).build(placement);
    for (const Level* level : {&ledge, &gap, &aloft}) {
      EXPECT_THAT(codes_of(audited_check(*level)), ElementsAre("unreachable"));
      const Report report = audited_check(*level, flying());
      EXPECT_TRUE(passes(report));
      EXPECT_THAT(report.findings, IsEmpty());
      EXPECT_TRUE(flies(target_of(report, "goal").trail));
    }
  });
}

TEST(FlyingReach, WalksWhereItCan) {
  EXPECT_FALSE(flies(target_of(audited_check(hall().goal({27, 0.5, 4}).build(), flying()), "goal").trail));
}

TEST(FlyingReach, APitIsNoTrapButTheEndOfAOneWayLinkIs) {
  SceneBuilder scene;
  scene.room({0, -4, 0}, {14, 4, 6}).block({0, -4, 0}, {10, 0, 6}).spawn({1, 0, 3}).goal({5, 0.5, 3});
  EXPECT_THAT(codes_of(audited_check(scene.build())), ElementsAre("trap"));
  EXPECT_TRUE(passes(audited_check(scene.build(), flying())));
  scene.room({20, 0, 0}, {24, 4, 4})
      .marker(MarkerKind::Link, "link_a", {7, 3.5, 3})
      .marker(MarkerKind::Link, "link_b", {22, 0, 2});
  scene.named("link_a").one_way = true;
  scene.named("link_b").far_end = true;
  EXPECT_THAT(codes_of(audited_check(scene.build(), flying())), ElementsAre("trap"));
}

// The only way is a window whose sill is 4 m up.
Level windowed(double width, double height, double thickness, const Placement& placement) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {10, 8, 5}).wall_with_door(5, thickness, 5, 8, 2.2, width, 4 + height);
  return scene.wall_with_door(5, thickness, 5, 4, 2.2, 0, 4).spawn({1, 0, 1}).goal({9, 0.5, 4}).build(placement);
}

TEST(FlyingReach, AWindowMustBeAsLargeAsTheBody) {
  for_each_seed(3, [](Random& random) {
    const Placement placement = Placement::random(random);
    const double thickness = random.chance(0.3) ? 0 : random.uniform(0.1, 0.6);
    const auto report_of = [&](double width, double height) {
      return audited_check(windowed(width, height, thickness, placement), flying());
    };
    EXPECT_TRUE(passes(report_of(0.64, 1.84)));
    EXPECT_TRUE(fails_by(report_of(0.56, 2.5), "unreachable", CauseKind::TooNarrow, 0.56));
    EXPECT_TRUE(fails_by(report_of(1.5, 1.7), "unreachable", CauseKind::TooLow, 1.7));
    EXPECT_TRUE(fails_by(report_of(0, 0), "unreachable", CauseKind::Sealed, 0));
  });
}

TEST(FlyingReach, RisesThroughAHatchOnlyIfItFits) {
  for_each_seed(2, [](Random& random) {
    const Placement placement = Placement::random(random);
    const auto report_of = [&](double width) {
      SceneBuilder scene;
      scene.room({0, 0, 0}, {6, 8, 6}).block({0, 4, 0}, {2, 4.3, 6}).block({2 + width, 4, 0}, {6, 4.3, 6});
      return audited_check(scene.spawn({5, 0, 5}).goal({5, 5, 5}).build(placement), flying());
    };
    EXPECT_TRUE(passes(report_of(0.65)));
    EXPECT_TRUE(fails_by(report_of(0.55), "unreachable", CauseKind::TooNarrow, 0.55));
  });
}

TEST(FlyingReach, FetchesAKeyFromMidAir) {
  SceneBuilder scene = hall().wall_with_door(15, 0.2, 8, 12, 4, 1.5, 2.4).goal({27, 0.5, 4});
  scene.door("door_red", {14.9, 0, 3.25}, {15.1, 2.4, 4.75}).key("key_red", {8, 10, 4});
  EXPECT_EQ(audited_check(scene.build()).verdict, Verdict::Fail);
  const Report report = audited_check(scene.build(), flying());
  EXPECT_TRUE(passes(report));
  EXPECT_TRUE(flies(report.play));
}

TEST(FlyingReach, AnOpenSkyIsAWarningAndAHoleInTheFloorAnError) {
  const auto yard = [](double floor_end) {
    SceneBuilder scene;
    scene.block({0, -1, 0}, {floor_end, 0, 10}).spawn({2, 0, 5}).goal({5, 0.5, 5});
    scene.block({-1, -1, -1}, {11, 3, 0}).block({-1, -1, 10}, {11, 3, 11});
    return scene.block({-1, -1, 0}, {0, 3, 10}).block({10, -1, 0}, {11, 3, 10}).build();
  };
  const Report report = audited_check(yard(10), flying());
  EXPECT_TRUE(passes(report));
  EXPECT_THAT(codes_of(report, Severity::Warning), ElementsAre("fall-out"));
  EXPECT_TRUE(flies(finding_of(report, "fall-out").trail));
  EXPECT_THAT(codes_of(audited_check(yard(8), flying())),
              testing::AllOf(testing::Contains("fall-out"), testing::Each("fall-out")));
}

// A random flight is the truth here: an item is put wherever it gets to.
TEST(FlyingReach, WhereverARandomFlightGetsIsReached) {
  int items = 0;
  int reached = 0;
  for_each_seed(4, [&](Random& random) {
    SceneBuilder scene = cluttered_room(random, 7, 24);
    const World world(scene.build());
    CharacterController controller(world, {}, flier);
    std::optional<BodyState> state;
    while (!state) state = controller.settle({random.uniform(1, 6), 0, random.uniform(1, 6)});
    scene.spawn(state->feet);
    for (int turn = 1; turn <= 400; ++turn) {
      state =
          after(controller, *state, towards({random.uniform(-5, 5), random.uniform(-5, 5), random.uniform(-5, 5)}), 25);
      if (turn % 20 == 0) scene.marker(MarkerKind::Item, "item_" + std::to_string(turn), state->feet + up(0.9));
    }
    Profile profile = flying();
    profile.player().reach = 0;
    const Report report = audited_check(scene.build(Placement::random(random)), profile);
    EXPECT_THAT(codes_of(report), IsEmpty());
    items += static_cast<int>(report.targets.size());
    reached += static_cast<int>(std::ranges::count(report.targets, std::optional(true), &TargetResult::reachable));
  });
  EXPECT_GT(reached, 0.98 * items);
}

TEST(FlyingReach, PassesADungeonAlikeOnAnyThreads) {
  for_each_seed(1, [](Random& random) {
    const Level level = level_of(dungeon_request(random, {{"rooms", "8"}}));
    EXPECT_TRUE(passes(audited_check(level, flying())));
    const auto json_with = [&](int threads) {
      Report report = check(level, flying(), {.only = {"reach", "camera"}, .threads = threads});
      report.timing.clear();
      return to_json(report);
    };
    EXPECT_EQ(json_with(1), json_with(3));
  });
}

Report landings_in(const Level& level, const Profile& profile = flying()) {
  Workspace workspace(level, profile, 2);
  CheckResult result;
  check_landings(workspace, result);
  Report report;
  add_result(level, std::move(result), report);
  return report;
}

Level lake(double width) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {width + 12, 6, 8}).volume(VolumeKind::Kill, "kill", {6, -1, -1}, {6 + width, 0.2, 9});
  return scene.spawn({2, 0, 4}).build();
}

TEST(Landings, ALakeIsAWarningOnlyIfItsMiddleIsOutOfRange) {
  const Report narrow = landings_in(lake(12));
  EXPECT_THAT(narrow.findings, IsEmpty());
  EXPECT_GT(narrow.metrics.at("creatures.player.landings"), 10);
  const Report wide = landings_in(lake(40));
  ASSERT_THAT(codes_of(wide, Severity::Warning), ElementsAre("no-landing"));
  EXPECT_NEAR(wide.findings[0].position.x, 26, 2.5);
  EXPECT_NEAR(wide.findings[0].cause.value().measured, 20, 2.5);
  EXPECT_GT(wide.metrics.at("creatures.player.no_landings"), 0);
  EXPECT_THAT(landings_in(lake(40), {}).metrics, IsEmpty());
}

TEST(Landings, AChasmCountsWhereEdgesAreOpenButTheOutsideNever) {
  SceneBuilder scene;
  scene.block({0, -1, 0}, {8, 0, 8}).spawn({4, 0, 4});
  Profile open = flying();
  open.open_edges = true;
  EXPECT_THAT(landings_in(scene.block({50, -1, 50}, {58, 0, 58}).build(), open).findings, IsEmpty());
  const Level chasm = scene.block({50, -1, 0}, {58, 0, 8}).build();
  EXPECT_THAT(codes_of(landings_in(chasm, open), Severity::Warning), testing::Contains("no-landing"));
  EXPECT_THAT(landings_in(chasm).findings, IsEmpty());
}

TEST(Landings, NameTheSlopeOfARoofThatIsTooSteep) {
  SceneBuilder scene;
  scene.room({0, -60, 0}, {36, 5, 8}).block({0, -1, 0}, {6, 0, 8}).spawn({2, 0, 4});
  const Report report = landings_in(scene.quad({6, 0, 0}, {6, 0, 8}, {36, -52, 8}, {36, -52, 0}).build());
  ASSERT_THAT(codes_of(report, Severity::Warning), ElementsAre("no-landing"));
  EXPECT_EQ(report.findings[0].cause.value().kind, CauseKind::TooSteep);
  EXPECT_NEAR(report.findings[0].cause.value().measured, 60, 0.1);
}

TEST(Landings, NeverFailInADungeon) {
  for_each_seed(1, [](Random& random) {
    const Report report = landings_in(level_of(dungeon_request(random)));
    EXPECT_EQ(report.metrics.at("creatures.player.no_landings"), 0);
    EXPECT_GT(report.metrics.at("creatures.player.landings"), 100);
  });
}

// A critically damped spring overshoots a step in speed by 1 / e^2, and then settles.
TEST(FlyingCamera, LagsOnASpringAndCatchesUp) {
  const World world(SceneBuilder().room({0, 0, 0}, {30, 40, 30}).build());
  CharacterController controller(world, {}, flier);
  CameraRig rig(world, {}, {}, flier);
  const std::vector<BodyState> climb =
      replay(controller, Route::Leg{standing_at({15, 0, 15}, 0), std::vector(240, towards(up(5)))});
  const std::vector<CameraState> frames = simulate_camera(rig, climb);
  const auto lag_at = [&](int tick) { return climb[tick].feet.y + Camera{}.altitude - frames[tick].position.y; };
  EXPECT_GT(lag_at(15), 0.15);
  EXPECT_NEAR(lag_at(240), 0, 0.02);
  const double fastest = std::ranges::max(frames, {}, [](const CameraState& f) { return f.velocity.y; }).velocity.y;
  EXPECT_NEAR(fastest, 5 * (1 + std::exp(-2)), 0.2);
}

TEST(FlyingCamera, FilmsFlightsWithoutEnteringSolids) {
  for_each_seed(1, [](Random& random) {
    Level level = level_of(dungeon_request(random, {{"rooms", "8"}}));
    const Profile profile = flying();
    Workspace workspace(level, profile, 1);
    const Tour tour = make_tour(workspace);
    const std::vector<Overflight> flights = fly_over(workspace, tour);
    EXPECT_EQ(check(level, profile, {.only = {"camera"}}).metrics.at("camera.flights"), flights.size());
    CameraRig rig(workspace.world(), tour.setup.doors, profile.camera, flier);
    std::erase_if(level.meshes, [](const Mesh& mesh) { return mesh.door >= 0; });
    const BulletReferee referee(level, {});
    const double radius = hull_radius_of(profile.camera);
    int frames = 0;
    int hidden = 0;
    for (const Overflight& flight : flights) {
      for (const CameraState& frame : simulate_camera(rig, flight.states)) {
        ASSERT_LT(referee.depth({radius, 2 * radius}, frame.position - up(radius)), 0.01);
        hidden += frame.hidden_ticks > 0 ? 1 : 0;
        ++frames;
      }
    }
    EXPECT_GT(frames, 2000);
    EXPECT_LT(hidden, 0.02 * frames);
  });
}

}  // namespace
}  // namespace levelproof::test
