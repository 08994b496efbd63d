// A game's own controller proves the routes, and the profile gives the bounds.
#include "level/chunk_supply.h"
#include "reports/report_json.h"
#include "reports/text/terminal.h"
#include "tests/support/checking.h"

namespace levelproof::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

// Moves a box among the bounds of the triangles, one axis at a time. It shares no code with our controller, and is a
// little slower, so that no route of ours can pass for one of its own.
class BoxController final : public Controller {
 public:
  static constexpr double speed_share = 0.9;

  BoxController(const Body& body, const Solids& solids) : body_(body) {
    for (const auto& shape : solids) {
      for (const auto& triangle : shape->triangles) {
        Box& bounds = faces_.emplace_back();
        for (const std::uint32_t corner : triangle) bounds.add(shape->vertices[corner]);
      }
    }
  }

  ControllerState step(const ControllerState& state, const Input& input) override {
    Vec3 feet = state.feet;
    if (input.fly && body_.flies) {
      const Vec3 velocity =
          state.velocity + clamp_length(input.velocity - state.velocity, body_.air_acceleration * tick);
      for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) slide(feet, axis, velocity.*axis * tick);
      return {feet, (feet - state.feet) / tick};
    }
    std::uint64_t air_jumps = state.is_on_ground ? 0 : state.memory;
    const bool jumps = input.jump && (state.is_on_ground || static_cast<double>(air_jumps++) < body_.air_jumps);
    const double rise = jumps ? std::sqrt(2 * body_.gravity * body_.jump_height) : state.velocity.y;
    const Vec3 run = clamp_length(horizontal(input.velocity), body_.speed * speed_share);
    const double lift = state.is_on_ground && !jumps ? slide(feet, &Vec3::y, body_.step) : 0;
    slide(feet, &Vec3::x, run.x * tick);
    slide(feet, &Vec3::z, run.z * tick);
    const double wanted = (rise - body_.gravity * tick / 2) * tick - lift;
    const bool is_stopped = slide(feet, &Vec3::y, wanted) != wanted;
    return {feet, run + up(is_stopped ? 0 : rise - body_.gravity * tick), is_stopped && wanted < 0, air_jumps};
  }

 private:
  double slide(Vec3& feet, double Vec3::*axis, double motion) const {
    const Box box = Box{feet, feet + up(body_.height)}.grown({body_.radius, 0, body_.radius});
    Box lane = box.grown(-1e-6);
    lane.min.*axis = -infinity;
    lane.max.*axis = infinity;
    for (const Box& face : faces_) {
      if (!face.overlaps(lane)) continue;
      if (face.min.*axis > box.max.*axis - 1e-6) motion = std::min(motion, face.min.*axis - box.max.*axis);
      if (face.max.*axis < box.min.*axis + 1e-6) motion = std::max(motion, face.max.*axis - box.min.*axis);
    }
    feet.*axis += motion;
    return motion;
  }

  Body body_;
  std::vector<Box> faces_;
};

using BodyChange = std::function<void(Body&)>;

Report check_with_boxes(
    const Level& level, const BodyChange& change = [](Body&) {}, int threads = 1,
    std::vector<std::string> only = {"reach"}) {
  Profile profile;
  profile.player().shape = BodyShape::Box;
  profile.player().air_acceleration = 1000;
  const auto factory = [&](Body body, const Solids& solids) {
    change(body);
    return std::make_unique<BoxController>(body, solids);
  };
  return check(level, profile,
               {.only = std::move(only), .threads = threads, .keeps_routes = true, .controller = factory});
}

std::vector<std::string> doubts_of(const Report& report) {
  std::vector<std::string> messages;
  for (const Doubt& doubt : report.doubts) messages.push_back(doubt.message);
  return messages;
}

SceneBuilder hall(double length = 12) {
  SceneBuilder scene;
  return scene.room({0, 0, 0}, {length, 8, 4}).spawn({1, 0, 2});
}

Level with_ledge(double height) { return hall().block({6, 0, 0}, {12, height, 4}).goal({10, height + 0.5, 2}).build(); }

// The key lies on a ledge, and a second one grants the jump that the goal takes.
Level keep() {
  SceneBuilder scene = hall(24);
  scene.block({3, 0, 0}, {6, 0.8, 1.5}).key("key_red", {4.5, 2.8, 0.5}).wall_with_door(9, 0.2, 4, 8, 2, 1.2, 2.4);
  scene.door("door_red", {8.9, 0, 1.4}, {9.1, 2.4, 2.6}).key("key_boots", {13, 0.5, 3});
  scene.named("key_boots").grants["air_jumps"] = 1;
  return scene.block({18, 0, 0}, {24, 1.6, 4}).goal({22, 2.1, 2}).build();
}

TEST(OwnController, ThatMatchesItsProfileProvesAndRulesOut) {
  EXPECT_TRUE(passes(check_with_boxes(with_ledge(0.9))));
  EXPECT_TRUE(fails_by(check_with_boxes(with_ledge(1.6)), "unreachable", CauseKind::TooHigh, 1.6));
}

TEST(OwnController, ThatIsWeakerLeavesTheWayUndecided) {
  const Report report = check_with_boxes(with_ledge(0.9), [](Body& body) { body.jump_height = 0.4; });
  EXPECT_EQ(report.verdict, Verdict::Inconclusive);
  EXPECT_EQ(target_of(report, "goal").reachable, std::nullopt);
}

TEST(OwnController, ThatIsStrongerOrSmallerHasNothingRuledOut) {
  const Level narrow = hall().wall_with_door(6, 0.2, 4, 8, 2, 0.5, 2.4).goal({10, 0.5, 2}).build();
  EXPECT_EQ(check_with_boxes(narrow).verdict, Verdict::Fail);
  for (const Report& report : {check_with_boxes(with_ledge(1.6), [](Body& body) { body.jump_height = 2; }),
                               check_with_boxes(narrow, [](Body& body) { body.radius = 0.2; })}) {
    EXPECT_EQ(report.verdict, Verdict::Inconclusive);
    EXPECT_THAT(doubts_of(report), Contains(HasSubstr("than the profile allows")));
  }
}

TEST(OwnController, MustItselfGetOutOfAPit) {
  const auto with_pit = [](double depth) {
    SceneBuilder scene;
    scene.room({0, -depth, 0}, {12, 5, 6}).block({0, -depth, 0}, {12, 0, 3});
    return scene.spawn({1, 0, 1.5}).goal({11, 0.5, 1.5}).build();
  };
  for (const double depth : {0.25, 0.5}) {
    EXPECT_TRUE(passes(check_with_boxes(with_pit(depth))));
    const Report report = check_with_boxes(with_pit(depth), [](Body& body) { body.step = body.jump_height = 0.1; });
    EXPECT_EQ(report.verdict, Verdict::Inconclusive) << depth;
  }
  EXPECT_THAT(codes_of(check_with_boxes(with_pit(2))), ElementsAre("trap"));
}

TEST(OwnController, TravelsEveryRouteThroughKeysAndDoors) {
  const Level level = keep();
  const Report report = check_with_boxes(level);
  ASSERT_TRUE(passes(report));
  ASSERT_EQ(report.routes.size(), 3U);
  EXPECT_EQ(report.routes.front().openings.size(), 1U);
  for (const ProvenRoute& route : report.routes) {
    const auto controller_with = [&](bool has_door) {
      Solids solids;
      for (const Mesh& mesh : level.meshes) {
        if (has_door || mesh.door < 0) solids.push_back(std::make_shared<Shape>(mesh.shape));
      }
      return std::make_unique<BoxController>(Body{.air_jumps = 1}, solids);
    };
    std::unique_ptr<Controller> controller = controller_with(true);
    ControllerState state{route.ticks.front().feet, {}, true};
    for (int tick = 0; tick < std::ssize(route.ticks); ++tick) {
      ASSERT_LT(distance(state.feet, route.ticks[tick].feet), 1e-6) << tick;
      if (!route.openings.empty() && route.openings.front().first == tick) controller = controller_with(false);
      const Trail::Control& control = route.ticks[tick].control;
      state = controller->step(state, {{control.x, 0, control.z}, control.jump});
    }
  }
  const Recording& recording = report.recordings.at(0);
  const std::vector<Keyframe>& frames = recording.tracks.at(0).frames;
  double longest = 0;
  for (std::size_t i = 1; i < frames.size(); ++i)
    longest = std::max(longest, length(horizontal(frames[i].position - frames[i - 1].position)));
  EXPECT_NEAR(longest / recording.interval, Body{}.speed * BoxController::speed_share, 1e-3);
}

TEST(OwnController, GivesTheSameReportOnAnyThreads) {
  const auto json_with = [](int threads) {
    Report report = check_with_boxes(keep(), [](Body&) {}, threads, {});
    report.timing.clear();
    return to_json(report);
  };
  EXPECT_EQ(json_with(1), json_with(4));
}

TEST(OwnController, IsKilledAndHurtByTheLevel) {
  const auto across = [](VolumeKind kind, double width, double damage) {
    SceneBuilder scene = hall(24).goal({22, 0.5, 2});
    scene.volume(kind, "hazard", {6, -1, -1}, {6 + width, 0.2, 5}).level().volumes.back().damage = damage;
    return check_with_boxes(scene.build());
  };
  const Report jumped = across(VolumeKind::Kill, 2, 0);
  ASSERT_TRUE(passes(jumped));
  for (const RouteTick& tick : jumped.routes.at(0).ticks)
    EXPECT_TRUE(std::abs(tick.feet.x - 7) > 1.29 || tick.feet.y > 0.19);
  EXPECT_EQ(across(VolumeKind::Kill, 8, 0).verdict, Verdict::Fail);
  EXPECT_EQ(target_of(across(VolumeKind::Hurt, 12, 10), "goal").reachable, true);
  EXPECT_NE(target_of(across(VolumeKind::Hurt, 12, 3000), "goal").reachable, true);
}

TEST(OwnController, DiesOfADropAndFallsOutOfTheWorld) {
  const auto down = [](double depth) {
    SceneBuilder scene;
    scene.room({0, -depth, 0}, {20, 5, 4}).block({0, -depth, 0}, {4, 0, 4});
    return check_with_boxes(scene.spawn({1, 0, 2}).goal({18, 0.5 - depth, 2}).build());
  };
  EXPECT_TRUE(passes(down(7.9)));
  EXPECT_EQ(down(8.2).verdict, Verdict::Fail);
  SceneBuilder open;
  open.block({0, -1, 0}, {8, 0, 4}).spawn({1, 0, 2}).goal({7, 0.5, 2});
  EXPECT_THAT(codes_of(check_with_boxes(open.build())), Contains("fall-out"));
}

TEST(OwnController, IsThrownByPadsAndTakenByTeleporters) {
  SceneBuilder pad = hall().block({6, 0, 0}, {12, 3, 4}).goal({10, 3.5, 2});
  pad.volume(VolumeKind::Pad, "jump_pad", {4, 0, 1}, {5, 0.2, 3}).level().volumes.back().launch = {0, 9, 0};
  EXPECT_TRUE(passes(check_with_boxes(pad.build())));

  SceneBuilder gate = hall().block({6, 0, 0}, {7, 8, 4}).goal({11, 0.5, 2});
  gate.marker(MarkerKind::Link, "in", {4.5, 0, 2}).marker(MarkerKind::Link, "out", {8, 0, 2});
  gate.named("in").zone = box_shape({{4, 0, 1}, {5, 2, 3}});
  gate.named("in").one_way = gate.named("out").far_end = true;
  gate.named("in").id = gate.named("out").id = "1";
  EXPECT_TRUE(passes(check_with_boxes(gate.build())));
}

TEST(OwnController, FliesOnlyIfItCan) {
  Profile profile;
  profile.player().shape = BodyShape::Box;
  profile.player().flies = true;
  for (const bool flies : {true, false}) {
    const auto factory = [&](Body body, const Solids& solids) {
      body.flies = flies;
      return std::make_unique<BoxController>(body, solids);
    };
    const Report report = check(with_ledge(4), profile, {.only = {"reach"}, .controller = factory});
    EXPECT_EQ(report.verdict, flies ? Verdict::Pass : Verdict::Inconclusive) << terminal_summary(report);
  }
}

TEST(OwnController, MakesTheJourneyThroughAStreamedWorld) {
  const auto make = [](std::span<const ChunkKey> keys, int /*threads*/) {
    return std::vector(keys.size(), SceneBuilder().block({0, -1, 0}, {32, 0, 32}).build());
  };
  Level level = SceneBuilder().block({0, -1, 0}, {32, 0, 32}).spawn({16, 0, 16}).build();
  level.chunks = std::make_shared<ChunkSupply>(ChunkSupply{.size = 32, .make = make});
  Profile profile;
  profile.streaming.journey = 100;
  for (const double speed : {5, 0}) {
    const auto factory = [&](Body body, const Solids& solids) {
      body.speed = speed;
      return std::make_unique<BoxController>(body, solids);
    };
    const Report report = check(level, profile, {.only = {"streaming"}, .controller = factory});
    EXPECT_EQ(report.verdict, speed > 0 ? Verdict::Pass : Verdict::Inconclusive) << terminal_summary(report);
  }
}

TEST(OwnController, LeavesUndecidedWhatItIsNotGiven) {
  const std::array<std::function<void(Level&)>, 3> changes{
      [](Level& level) { level.meshes.back().is_one_way = true; },
      [](Level& level) { level.meshes.back().is_pushable = true; },
      [](Level& level) {
        level.meshes.back().mover = 0;
        level.movers.push_back({.name = "lift", .keyframes = {{0, {}}, {2, {0, 1, 0}}, {4, {}}}});
      }};
  for (const auto& change : changes) {
    for (const double ledge : {0.0, 1.6}) {
      SceneBuilder scene = hall().block({8, -1, 0}, {12, ledge, 4}).goal({11, ledge + 0.5, 2});
      change(scene.block({4, 0, 0.2}, {5, 0.4, 1.2}).level());
      const Report report = check_with_boxes(scene.build());
      EXPECT_EQ(report.verdict, Verdict::Inconclusive) << terminal_summary(report);
      EXPECT_EQ(report.doubts.at(0).kind, DoubtKind::Unsupported);
      EXPECT_EQ(target_of(report, "goal").reachable, ledge == 0 ? std::optional(true) : std::nullopt);
    }
  }
  SceneBuilder ladder = hall().block({6, 0, 0}, {12, 3, 4}).goal({10, 3.5, 2});
  const Level level = ladder.volume(VolumeKind::Ladder, "ladder", {5.6, 0, 1}, {6, 3, 3}).build();
  EXPECT_TRUE(passes(audited_check(level)));
  EXPECT_EQ(check_with_boxes(level).verdict, Verdict::Inconclusive);
}

TEST(OwnController, ThatIsBrokenIsRefused) {
  EXPECT_THROW(
      std::ignore = check(with_ledge(0.5), {}, {.controller = [](const Body&, const Solids&) { return nullptr; }}),
      InputError);
  EXPECT_THROW(check_with_boxes(with_ledge(0.5), [](Body& body) { body.gravity = std::nan(""); }), InputError);
}

}  // namespace
}  // namespace levelproof::test
